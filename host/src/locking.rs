//! Locks that outlast a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// redb's panics on a damaged store become errors, so one must not bar later calls.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
