//! The model's arithmetic, on plain slices. Every [`Kernel`] gives the same bits:
//!
//! - Matrix products are exact in integers, and only they have code for each instruction set.
//! - Floating-point code is written once, and compiled for each instruction set by [`Kernel::vectorized`]. It
//!   fixes the order of every sum, and uses neither fused multiply-add nor the platform's maths library.
//!
//! This module uses only `std`, so that `targets/kernels` can test it on ARM without building tract.

mod attention;
mod dispatch;
mod gelu;
mod lanes;
mod layer_norm;
mod linear;
#[cfg(test)]
mod tests;
mod tile;

pub(crate) use attention::Attention;
pub(crate) use dispatch::Kernel;
pub(crate) use gelu::gelu;
pub(crate) use layer_norm::LayerNorm;
pub(crate) use linear::Linear;
