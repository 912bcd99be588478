//! Erasing events and all that came of them.
