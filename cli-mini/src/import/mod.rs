//! Reading existing history: one small reader per format, all feeding one sink.

mod lines;

pub use lines::Lines;
