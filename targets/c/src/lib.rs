//! habitude for C and C++: a [`Handle`] behind a pointer. `cbindgen` writes the header from this file.
#![allow(unsafe_code, clippy::missing_safety_doc, reason = "the header's first lines state what a caller must keep to")]

mod boundary;

use std::{
    ffi::{c_char, c_void},
    time::Duration,
};

use habitude_host::{Handle, Stop};

use crate::boundary::{Failure, answer, argument, c_text, reference};

/// An open data directory. Any thread may use it; calls take turns.
pub struct Habitude {
    handle: Handle,
    stop: Stop,
}

/// How a call ended. Later releases may add kinds, so treat any other value as an error too.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HabitudeStatus {
    /// It was done.
    Ok = 0,
    /// A failure of no other kind, such as a denied permission.
    Failed = 1,
    /// An argument can't be taken as it is. That includes a null pointer and text that is not UTF-8.
    BadInput = 2,
    /// What was named doesn't exist.
    NotFound = 3,
    /// The call would overwrite or contradict something that is stored.
    Conflict = 4,
    /// The person must first accept a skill's risk.
    NeedsConsent = 5,
    /// There is no room to write. The same call may work once there is.
    FullDisk = 6,
    /// Stored data is not as it was written.
    Damaged = 7,
    /// A later release wrote the data, which was left untouched.
    NewerFormat = 8,
}

/// Hears one notice, as a JSON object that lasts until it returns. It may make calls, and returns whether to go on.
pub type HabitudeListener = Option<unsafe extern "C" fn(notice: *const c_char, context: *mut c_void) -> bool>;

/// The library's version, such as "0.1.0". Don't free it.
#[unsafe(no_mangle)]
pub extern "C" fn habitude_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Opens a data directory, and sets `*habitude` to what `habitude_close` must free, or to null if it fails.
/// `options` is a JSON object with any of "data_dir", "model_dir", "user", "tz", "now", "place" and "max_proposals".
/// The answer is "{}".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_open(
    options: *const c_char,
    habitude: *mut *mut Habitude,
    out: *mut *mut c_char,
) -> HabitudeStatus {
    let open = || {
        habitude_host::silence_caught_panics();
        if habitude.is_null() {
            return Err(Failure::null("habitude"));
        }
        // SAFETY: it is not null, and the caller gives pointers that are valid.
        unsafe { habitude.write(std::ptr::null_mut()) };
        // SAFETY: as above.
        let opened = Habitude { handle: Handle::open(unsafe { argument(options, "options") }?)?, stop: Stop::new()? };
        // SAFETY: as above.
        unsafe { habitude.write(Box::into_raw(Box::new(opened))) };
        Ok("{}".into())
    };
    // SAFETY: the caller gives pointers that are valid.
    unsafe { answer(out, open) }
}

/// Makes a call by its name. `arguments` and the answer are JSON objects. The call "warnings" answers
/// {"warnings": [...]} with the trouble that has failed no call since it was last asked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_call(
    habitude: *const Habitude,
    name: *const c_char,
    arguments: *const c_char,
    out: *mut *mut c_char,
) -> HabitudeStatus {
    // SAFETY: the caller gives pointers that are valid.
    unsafe {
        answer(out, || {
            let handle = &reference(habitude)?.handle;
            Ok(match (argument(name, "name")?, argument(arguments, "arguments")?) {
                ("warnings", _) => serde_json::json!({"warnings": handle.take_warnings()}).to_string(),
                (name, arguments) => handle.call(name, arguments)?,
            })
        })
    }
}

/// Sleeps until there are notices, and answers {"notices": [...], "wake_at": TIME}. The list is empty if
/// `milliseconds` pass first, or after `habitude_interrupt` or a signal. A negative time is no limit.
/// With `run_skills` this program is the runner: it gets each scheduled skill that is due, and calls "finish_run".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_wait(
    habitude: *const Habitude,
    run_skills: bool,
    milliseconds: i64,
    out: *mut *mut c_char,
) -> HabitudeStatus {
    let limit = u64::try_from(milliseconds).ok().map(Duration::from_millis);
    // SAFETY: the caller gives pointers that are valid.
    unsafe {
        answer(out, || {
            let Habitude { handle, stop } = reference(habitude)?;
            Ok(handle.wait(run_skills, limit, stop)?)
        })
    }
}

/// Waits as `habitude_wait` does, again and again, and calls `listener` from this thread with each notice and
/// `context`. It ends on `habitude_interrupt`, or once `listener` has returned false and heard the notices that
/// came with that one. The answer is "{}".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_listen(
    habitude: *const Habitude,
    run_skills: bool,
    listener: HabitudeListener,
    context: *mut c_void,
    out: *mut *mut c_char,
) -> HabitudeStatus {
    let listen = || {
        // SAFETY: the caller gives pointers that are valid.
        let Habitude { handle, stop } = unsafe { reference(habitude) }?;
        let (listener, mut goes_on) = (listener.ok_or_else(|| Failure::null("listener"))?, true);
        while goes_on && !stop.is_asked() {
            let found: serde_json::Value = handle.wait(run_skills, None, stop)?.parse().unwrap_or_default();
            for notice in found["notices"].as_array().into_iter().flatten() {
                // SAFETY: the text outlives the call, and the function and its context are the caller's.
                goes_on &= unsafe { listener(c_text(notice.to_string()).as_ptr(), context) };
            }
        }
        Ok("{}".into())
    };
    // SAFETY: the caller gives pointers that are valid.
    unsafe { answer(out, listen) }
}

/// Ends every `habitude_wait` and `habitude_listen` on `habitude`, now and from now on. Other calls still work.
/// A signal handler may call it. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_interrupt(habitude: *const Habitude) {
    // SAFETY: the caller gives pointers that are valid.
    if let Some(habitude) = unsafe { habitude.as_ref() } {
        habitude.stop.ask();
    }
}

/// Stores unfinished runs as canceled, and frees `habitude` even if that fails. No other thread may still be using
/// it. Null is ignored. The answer is "{}".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_close(habitude: *mut Habitude, out: *mut *mut c_char) -> HabitudeStatus {
    // SAFETY: the caller gives pointers that are valid, and this one came from `habitude_open`.
    unsafe {
        answer(out, || {
            if !habitude.is_null() {
                Box::from_raw(habitude).handle.close()?;
            }
            Ok("{}".into())
        })
    }
}

/// Frees an answer or a message. Null is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn habitude_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: it came from `answer`, and the caller has not changed its length.
        drop(unsafe { std::ffi::CString::from_raw(text) });
    }
}
