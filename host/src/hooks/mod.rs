//! Recording what a coding agent or a shell reports as it happens. Neither loads the model.

mod claude_code;
mod repository;
mod shell;

pub use shell::ShellCommand;
