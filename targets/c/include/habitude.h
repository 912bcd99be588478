// habitude learns a person's habits and preferences offline, and proposes skills for their approval.
//
// Text is UTF-8 and ends in a NUL. The library keeps no pointer that it is given.
// A function that takes `out` sets `*out` to its JSON answer, or to a message if its status is not HABITUDE_STATUS_OK.
// The caller owns that text, must not change it, and frees it with habitude_free. Pass null to do without it.
// Any other pointer that is null is an error, and one that is not null must be valid.

#ifndef HABITUDE_H
#define HABITUDE_H

// Written by cbindgen from src/lib.rs.

#include <stdbool.h>
#include <stdint.h>

// How a call ended. Later releases may add kinds, so treat any other value as an error too.
typedef enum {
  // It was done.
  HABITUDE_STATUS_OK = 0,
  // A failure of no other kind, such as a denied permission.
  HABITUDE_STATUS_FAILED = 1,
  // An argument can't be taken as it is. That includes a null pointer and text that is not UTF-8.
  HABITUDE_STATUS_BAD_INPUT = 2,
  // What was named doesn't exist.
  HABITUDE_STATUS_NOT_FOUND = 3,
  // The call would overwrite or contradict something that is stored.
  HABITUDE_STATUS_CONFLICT = 4,
  // The person must first accept a skill's risk.
  HABITUDE_STATUS_NEEDS_CONSENT = 5,
  // There is no room to write. The same call may work once there is.
  HABITUDE_STATUS_FULL_DISK = 6,
  // Stored data is not as it was written.
  HABITUDE_STATUS_DAMAGED = 7,
  // A later release wrote the data, which was left untouched.
  HABITUDE_STATUS_NEWER_FORMAT = 8,
} HabitudeStatus;

// An open data directory. Any thread may use it; calls take turns.
typedef struct Habitude Habitude;

// Hears one notice, as a JSON object that lasts until it returns. It may make calls, and returns whether to go on.
typedef bool (*HabitudeListener)(const char *notice, void *context);

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0". Don't free it.
const char *habitude_version(void);

// Opens a data directory, and sets `*habitude` to what `habitude_close` must free, or to null if it fails.
// `options` is a JSON object with any of "data_dir", "model_dir", "user", "tz", "now", "place" and "max_proposals".
// The answer is "{}".
HabitudeStatus habitude_open(const char *options, Habitude **habitude, char **out);

// Makes a call by its name. `arguments` and the answer are JSON objects. The call "warnings" answers
// {"warnings": [...]} with the trouble that has failed no call since it was last asked.
HabitudeStatus habitude_call(const Habitude *habitude, const char *name, const char *arguments, char **out);

// Sleeps until there are notices, and answers {"notices": [...], "wake_at": TIME}. The list is empty if
// `milliseconds` pass first, or after `habitude_interrupt` or a signal. A negative time is no limit.
// With `run_skills` this program is the runner: it gets each scheduled skill that is due, and calls "finish_run".
HabitudeStatus habitude_wait(const Habitude *habitude, bool run_skills, int64_t milliseconds, char **out);

// Waits as `habitude_wait` does, again and again, and calls `listener` from this thread with each notice and
// `context`. It ends on `habitude_interrupt`, or once `listener` has returned false and heard the notices that
// came with that one. The answer is "{}".
HabitudeStatus habitude_listen(const Habitude *habitude,
                               bool run_skills,
                               HabitudeListener listener,
                               void *context,
                               char **out);

// Ends every `habitude_wait` and `habitude_listen` on `habitude`, now and from now on. Other calls still work.
// A signal handler may call it. Null is ignored.
void habitude_interrupt(const Habitude *habitude);

// Stores unfinished runs as canceled, and frees `habitude` even if that fails. No other thread may still be using
// it. Null is ignored. The answer is "{}".
HabitudeStatus habitude_close(Habitude *habitude, char **out);

// Frees an answer or a message. Null is ignored.
void habitude_free(char *text);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HABITUDE_H */
