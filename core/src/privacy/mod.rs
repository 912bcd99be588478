//! The gate that decides what may be stored.
