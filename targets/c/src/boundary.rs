//! What crosses between C and Rust: pointers that may be null, text that may not be UTF-8, and no panic.

use std::{
    ffi::{CStr, CString, c_char},
    panic::{self, AssertUnwindSafe},
};

use habitude_host::{Error, ErrorKind};

use crate::{Habitude, HabitudeStatus};

pub struct Failure(HabitudeStatus, String);

impl Failure {
    pub fn null(name: &str) -> Self {
        Self(HabitudeStatus::BadInput, format!("`{name}` is null"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::BadInput => HabitudeStatus::BadInput,
            ErrorKind::NotFound => HabitudeStatus::NotFound,
            ErrorKind::Conflict => HabitudeStatus::Conflict,
            ErrorKind::NeedsConsent => HabitudeStatus::NeedsConsent,
            ErrorKind::FullDisk => HabitudeStatus::FullDisk,
            ErrorKind::Damaged => HabitudeStatus::Damaged,
            ErrorKind::NewerFormat => HabitudeStatus::NewerFormat,
            _ => HabitudeStatus::Failed,
        };
        Self(status, error.to_string())
    }
}

/// Does `work`, and writes its answer or its error's message to `out`, which must be null or writable.
pub unsafe fn answer(out: *mut *mut c_char, work: impl FnOnce() -> Result<String, Failure>) -> HabitudeStatus {
    let fault = |_| Err(Failure(HabitudeStatus::Failed, "habitude met a fault of its own".into()));
    let (status, text) = match panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(fault) {
        Ok(json) => (HabitudeStatus::Ok, json),
        Err(Failure(status, message)) => (status, message),
    };
    if !out.is_null() {
        // SAFETY: it is not null, so it is writable.
        unsafe { out.write(c_text(text).into_raw()) };
    }
    status
}

/// JSON escapes a NUL, but a message may quote one.
pub fn c_text(text: String) -> CString {
    let text = if text.contains('\0') { text.replace('\0', "\\0") } else { text };
    CString::new(text).unwrap_or_default()
}

/// `text` must be null, or end in a NUL and last for `'a`.
pub unsafe fn argument<'a>(text: *const c_char, name: &str) -> Result<&'a str, Failure> {
    if text.is_null() {
        return Err(Failure::null(name));
    }
    // SAFETY: it is not null, so it ends in a NUL.
    let text = unsafe { CStr::from_ptr(text) }.to_str();
    text.map_err(|cause| Failure(HabitudeStatus::BadInput, format!("`{name}` is not UTF-8: {cause}")))
}

/// `habitude` must be null, or stay open for `'a`.
pub unsafe fn reference<'a>(habitude: *const Habitude) -> Result<&'a Habitude, Failure> {
    // SAFETY: it is null or open.
    unsafe { habitude.as_ref() }.ok_or_else(|| Failure::null("habitude"))
}
