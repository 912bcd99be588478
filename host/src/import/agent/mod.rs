//! Coding agents' sessions as events, whether read from a transcript or reported live by a hook.
//!
//! Both go through [`Scope`], which gives each event an id made of what both can see. So a session
//! that was hooked and then imported counts once, and so does a transcript imported again.
//!
//! | Event | Its id comes from |
//! |---|---|
//! | session start | the session's id |
//! | prompt | the prompt's id and its text; failing that, the session, the text and its count of repeats |
//! | tool call, and its edits and commit | the call's id |
//! | task start and end | the session and the to-do's text or number |

pub(super) mod chatgpt;
pub mod claude_code;
mod claude_history;
pub mod claude_prompt;
mod claude_queue;
pub(super) mod codex;
pub(super) mod openclaw;
mod openclaw_envelope;
mod scope;
mod speaker;
mod tool_input;
mod transcript;

pub use scope::{PromptKey, Scope};
pub use speaker::{Marks, Speaker};
pub use tool_input::forgets;
