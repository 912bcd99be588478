//! A dense layer with int8 weights, whose inputs are quantized token by token.

use std::ops::DerefMut;

use super::{
    Kernel,
    lanes::{ROUNDER, largest, smallest},
    tile::{self, COLUMNS, DEPTH_STEP, Excess, MAX_LEVEL, MAX_ROWS, MAX_WEIGHT},
};

/// `input · (weights · scales) + bias`, with the weights kept in a buffer of type `W`.
pub(crate) struct Linear<W> {
    kernel: Kernel,
    packed: W,
    /// For each strip of columns, the weights that `kernel` can't take.
    excess: Vec<Vec<Excess>>,
    depth: usize,
    scales: Vec<f32>,
    bias: Vec<f32>,
    column_sums: Vec<i32>,
}

/// How one token's levels stand for its values: `value ≈ middle + step · level`.
#[derive(Clone, Copy)]
struct Grid {
    middle: f32,
    step: f32,
}

impl<W: DerefMut<Target = [u8]>> Linear<W> {
    /// Takes signed bytes with one row an input, and one scale and one bias an output.
    pub fn new(kernel: Kernel, mut weights: W, scales: Vec<f32>, bias: Vec<f32>) -> Result<Self, &'static str> {
        let width = scales.len();
        let whole_tiles = width.is_multiple_of(COLUMNS) && weights.len().is_multiple_of(width * DEPTH_STEP);
        if weights.is_empty() || bias.len() != width || !whole_tiles {
            return Err("a weight matrix has an unsupported shape");
        }
        if weights.iter().fold(0, |largest, weight| weight.cast_signed().unsigned_abs().max(largest)) > MAX_WEIGHT {
            return Err("a weight lies beyond ±64");
        }
        let mut column_sums = vec![0; width];
        for row in weights.chunks_exact(width) {
            for (sum, weight) in column_sums.iter_mut().zip(row) {
                *sum += i32::from(weight.cast_signed());
            }
        }
        let excess = if kernel.needs_shaving() { tile::shave(&mut weights, width) } else { Vec::new() };
        tile::pack(&mut weights, width);
        Ok(Self { kernel, depth: weights.len() / width, packed: weights, excess, scales, bias, column_sums })
    }

    /// The number of outputs a token.
    pub fn width(&self) -> usize {
        self.scales.len()
    }

    /// Both slices have one row a token.
    pub fn apply(&self, input: &[f32], output: &mut [f32]) {
        let (kernel, depth, width, zero) = (self.kernel, self.depth, self.width(), self.kernel.zero_level());
        let mut levels = vec![0; input.len()];
        let mut grids = Vec::with_capacity(input.len() / depth);
        let mut sums = [[0; COLUMNS]; MAX_ROWS];
        kernel.vectorized(
            #[inline(always)]
            || {
                for (values, levels) in input.chunks_exact(depth).zip(levels.chunks_exact_mut(depth)) {
                    grids.push(quantize(values, zero, levels));
                }
                // Columns outermost: the weights come from memory once, and the few levels stay in cache.
                for (strip, weights) in self.packed.chunks_exact(COLUMNS * depth).enumerate() {
                    let bands = levels.chunks(MAX_ROWS * depth).zip(grids.chunks(MAX_ROWS));
                    for ((levels, grids), output) in bands.zip(output.chunks_mut(MAX_ROWS * width)) {
                        kernel.multiply(levels, weights, &mut sums[..grids.len()]);
                        for Excess { input, column, weight } in self.excess.get(strip).map_or(&[][..], Vec::as_slice) {
                            for (row, sums) in sums.iter_mut().enumerate() {
                                let level = levels.get(row * depth + *input as usize).copied().unwrap_or(0);
                                sums[usize::from(*column) % COLUMNS] += i32::from(level) * i32::from(*weight);
                            }
                        }
                        for (row, (sums, grid)) in sums.iter().zip(grids).enumerate() {
                            output[row * width..].as_chunks_mut().0[strip] = self.dequantize(strip, sums, *grid, zero);
                        }
                    }
                }
            },
        );
    }

    /// `(step · Σ level · weight + middle · Σ weight) · scale + bias` for one strip of columns.
    #[inline(always)]
    fn dequantize(&self, strip: usize, sums: &[i32; COLUMNS], grid: Grid, zero: u8) -> [f32; COLUMNS] {
        let column_sums = &self.column_sums.as_chunks::<COLUMNS>().0[strip];
        let scales = &self.scales.as_chunks::<COLUMNS>().0[strip];
        let mut output = self.bias.as_chunks::<COLUMNS>().0[strip];
        for column in 0..COLUMNS {
            let sum = sums[column] - i32::from(zero) * column_sums[column];
            output[column] += (grid.step * sum as f32 + grid.middle * column_sums[column] as f32) * scales[column];
        }
        output
    }
}

/// Spreads a token's values over the levels −127 to 127. The ONNX graph has one range for the whole text, which
/// the outliers of its two marker tokens stretch; a range a token is closer to the unquantized model.
#[inline(always)]
fn quantize(values: &[f32], zero: u8, levels: &mut [u8]) -> Grid {
    let (low, high) = (smallest(values), largest(values));
    let middle = (low + high) / 2.0;
    // Measured from the rounded middle, so that no level passes the limit.
    let reach = (high - middle).max(middle - low).max(1e-20);
    let levels_a_unit = f32::from(MAX_LEVEL) / reach;
    for (level, value) in levels.iter_mut().zip(values) {
        *level = (((value - middle) * levels_a_unit + ROUNDER).to_bits() as u8).wrapping_add(zero);
    }
    Grid { middle, step: reach / f32::from(MAX_LEVEL) }
}
