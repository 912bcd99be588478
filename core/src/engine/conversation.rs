//! The calls that learn from conversation and build the prompt block.
