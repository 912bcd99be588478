//! Groups acts into jobs.
