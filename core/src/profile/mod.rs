//! The work profile: how the person works, in eight dimensions.
