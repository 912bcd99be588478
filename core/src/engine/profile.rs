//! The call that gives the work profile.
