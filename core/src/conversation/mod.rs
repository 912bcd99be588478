//! Learning preferences, corrections and feedback from conversation.
