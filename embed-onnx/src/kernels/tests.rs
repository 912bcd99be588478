//! Each kernel against the portable one, bit for bit, and the portable one against the plain formulas.

use std::f64::consts::PI;

use super::*;

/// Lengths below, at and above the sizes of a tile and a register.
const TOKEN_COUNTS: [usize; 8] = [1, 2, 3, 4, 5, 16, 17, 33];

/// A linear congruential generator: these tests are also built without any dependency.
struct Random(u32);

impl Random {
    fn next(&mut self) -> u16 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (self.0 >> 16) as u16
    }

    fn floats(&mut self, count: usize, bound: f32) -> Vec<f32> {
        (0..count).map(|_| (f32::from(self.next()) / 32768.0 - 1.0) * bound).collect()
    }

    fn weights(&mut self, count: usize) -> Vec<u8> {
        (0..count).map(|_| ((self.next() % 129) as u8).wrapping_sub(64)).collect()
    }
}

/// Runs `apply` on a copy of `start` with every kernel, and returns the result on which they agree.
fn agreed(start: &[f32], apply: impl Fn(Kernel, &mut [f32])) -> Vec<f32> {
    let run = |kernel| {
        let mut values = start.to_vec();
        apply(kernel, &mut values);
        values
    };
    let portable = run(Kernel::PORTABLE);
    for kernel in Kernel::available().skip(1) {
        let difference = run(kernel).iter().zip(&portable).position(|(a, b)| a.to_bits() != b.to_bits());
        assert_eq!(difference, None, "{} differs from the portable kernel", kernel.name());
    }
    portable
}

fn apply_linear(weights: &[u8], [scales, bias]: [&[f32]; 2], input: &[f32], tokens: usize) -> Vec<f32> {
    agreed(&vec![f32::NAN; tokens * scales.len()], |kernel, output| {
        Linear::new(kernel, weights.to_vec(), scales.into(), bias.into()).unwrap().apply(input, output);
    })
}

#[track_caller]
fn assert_near(found: f32, expected: f64, tolerance: f64) {
    assert!((f64::from(found) - expected).abs() <= tolerance, "{found} isn't {expected} ± {tolerance}");
}

#[test]
fn a_linear_layer_is_exact_on_inputs_that_are_levels() {
    let mut random = Random(1);
    for (depth, width) in [(16, 64), (384, 128), (1536, 64)] {
        let weights = random.weights(depth * width);
        let (scales, bias) = (vec![0.5; width], vec![3.0; width]);
        for tokens in TOKEN_COUNTS {
            // From −120 to 134: a step of 1 around a middle of 7.
            let mut input: Vec<_> = (0..tokens * depth).map(|_| f32::from(random.next() % 255) - 120.0).collect();
            input.chunks_mut(depth).for_each(|row| row[..2].copy_from_slice(&[-120.0, 134.0]));
            for (at, found) in apply_linear(&weights, [&scales, &bias], &input, tokens).into_iter().enumerate() {
                let column = weights[at % width..].iter().step_by(width);
                let products = input[at / width * depth..].iter().zip(column);
                let sum: i32 = products.map(|(value, weight)| *value as i32 * i32::from(weight.cast_signed())).sum();
                assert_eq!(found, sum as f32 * 0.5 + 3.0, "output {at} of {tokens} × {depth} × {width}");
            }
        }
    }
}

#[test]
fn the_largest_products_neither_saturate_nor_overflow() {
    const DEPTH: usize = 1536;
    // Four of 32 are the most that fit in 16 bits.
    for weight in [-64_i8, -33, -32, 32, 33, 64] {
        let weights = vec![weight.cast_unsigned(); DEPTH * 64];
        for value in [-127.0, 127.0] {
            let mut input = vec![value; DEPTH];
            input[0] = -value;
            let output = apply_linear(&weights, [&[1.0; 64], &[0.0; 64]], &input, 1);
            assert_eq!(output, [value * f32::from(weight) * (DEPTH - 2) as f32; 64]);
        }
    }
}

#[test]
fn a_linear_layer_takes_rows_with_little_or_no_range() {
    for (value, first) in [(0.0, 0.0), (5.0, 5.0), (5.0, 5.0_f32.next_up()), (0.0, 1e-40)] {
        let mut input = [value; 16];
        input[0] = first;
        assert_near(apply_linear(&[2; 16 * 64], [&[1.0; 64], &[0.0; 64]], &input, 1)[0], f64::from(value) * 32.0, 1e-4);
    }
}

#[test]
fn layers_that_the_kernels_would_get_wrong_are_refused() {
    let linear = |weights, width| Linear::new(Kernel::fastest(), weights, vec![1.0; width], vec![0.0; width]).err();
    assert_eq!(linear(vec![64; 16 * 64], 64), None);
    assert_eq!(linear(vec![65; 16 * 64], 64), Some("a weight lies beyond ±64"));
    assert_eq!(linear(vec![128; 16 * 64], 64), Some("a weight lies beyond ±64"));
    for (length, width) in [(0, 64), (64, 0), (12 * 64, 64), (16 * 48, 48)] {
        assert_eq!(linear(vec![0; length], width), Some("a weight matrix has an unsupported shape"));
    }
    assert!(LayerNorm::new(vec![1.0; 20], vec![0.0; 20], 0.0).is_err());
    assert!(Attention::new(128, 8.0).is_err());
}

#[test]
fn gelu_follows_the_normal_distribution() {
    // Φ(x) = ½ + φ(x) · (x + x³/3 + x⁵/(3·5) + …)
    let normal_cdf = |x: f64| {
        let terms = (1..200).scan(x, |term, n| Some(std::mem::replace(term, *term * x * x / f64::from(2 * n + 1))));
        0.5 + (-x * x / 2.0).exp() / (2.0 * PI).sqrt() * terms.sum::<f64>()
    };
    let input = Random(2).floats(1001, 7.0);
    for (found, x) in agreed(&input, gelu).into_iter().zip(input) {
        assert_near(found, f64::from(x) * normal_cdf(x.into()), 5e-6);
    }
    assert_eq!(agreed(&[-1e9, 0.0, 1e9], gelu), [0.0, 0.0, 1e9]);
}

#[test]
fn layer_norm_follows_its_formula() {
    let mut random = Random(3);
    let (gain, bias) = (random.floats(384, 2.0), random.floats(384, 1.0));
    let input: Vec<_> = random.floats(3 * 384, 10.0).iter().map(|value| value + 4.0).collect();
    let norm = LayerNorm::new(gain.clone(), bias.clone(), 0.25).unwrap();
    let output = agreed(&input, |kernel, rows| norm.apply(kernel, rows));
    for (row, found) in input.chunks(384).zip(output.chunks(384)) {
        let mean = row.iter().map(|x| f64::from(*x)).sum::<f64>() / 384.0;
        let variance = row.iter().map(|x| (f64::from(*x) - mean).powi(2)).sum::<f64>() / 384.0;
        for at in 0..384 {
            let normalized = (f64::from(row[at]) - mean) / (variance + 0.25).sqrt();
            assert_near(found[at], normalized * f64::from(gain[at]) + f64::from(bias[at]), 1e-5);
        }
    }
}

#[test]
fn attention_follows_its_formula() {
    const WIDTH: usize = 64;
    let mut random = Random(4);
    let attention = Attention::new(WIDTH, 32_f32.sqrt()).unwrap();
    // The larger bound gives scores whose exponentials would overflow.
    for (tokens, bound) in TOKEN_COUNTS.into_iter().flat_map(|tokens| [(tokens, 2.0), (tokens, 12.0)]) {
        let [queries, keys, values] = [bound, bound, 1.0].map(|bound| random.floats(tokens * WIDTH, bound));
        let output = agreed(&values, |kernel, output| attention.apply(kernel, [&queries, &keys, &values], output));
        for (at, found) in output.into_iter().enumerate() {
            let (token, column) = (at / WIDTH, at % WIDTH);
            let (mut weighted, mut total) = (0.0, 0.0);
            for other in 0..tokens {
                let head = (column / 32 * 32..).take(32);
                let score: f64 = head.map(|i| f64::from(queries[token * WIDTH + i] * keys[other * WIDTH + i])).sum();
                let share = (score / 32_f64.sqrt()).exp();
                weighted += share * f64::from(values[other * WIDTH + column]);
                total += share;
            }
            assert_near(found, weighted / total, 1e-4);
        }
    }
}

/// If this changes on purpose, so do the vectors: raise the embedder's revision.
#[test]
fn a_whole_layer_gives_the_same_bits_on_every_architecture() {
    const TOKENS: usize = 19;
    const WIDTH: usize = 128;
    let mut random = Random(5);
    let input = random.floats(TOKENS * WIDTH, 3.0);
    let [queries, keys, values] = [(); 3].map(|()| {
        let weights = random.weights(WIDTH * WIDTH);
        apply_linear(&weights, [&random.floats(WIDTH, 0.005), &random.floats(WIDTH, 1.0)], &input, TOKENS)
    });
    let attention = Attention::new(WIDTH, 32_f32.sqrt()).unwrap();
    let norm = LayerNorm::new(random.floats(WIDTH, 2.0), random.floats(WIDTH, 1.0), 1e-12).unwrap();
    let output = agreed(&input, |kernel, output| {
        attention.apply(kernel, [&queries, &keys, &values], output);
        norm.apply(kernel, output);
        gelu(kernel, output);
    });
    let checksum = output.iter().fold(0_u32, |sum, value| sum.wrapping_mul(31).wrapping_add(value.to_bits()));
    assert_eq!(checksum, 1_480_895_013);
}
