//! Runs the tests of the model's kernels and the centroid search's on an emulated CPU; see `test.sh`.

#![cfg(test)]

#[path = "../../../core/src/embed/dot.rs"]
mod dot;
#[path = "../../../embed-onnx/src/kernels/mod.rs"]
mod kernels;

/// Without this, a failure to detect a CPU's features would pass by testing only the portable kernel.
#[test]
fn the_expected_kernel_is_chosen() {
    let expected = std::env::var("EXPECTED_KERNEL").expect("test.sh sets EXPECTED_KERNEL");
    assert_eq!(kernels::Kernel::fastest().name(), expected);
}
