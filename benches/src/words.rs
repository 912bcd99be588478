//! The words that generated people use.

pub const VERBS: &str = "summarize translate archive review schedule order print compare cancel renew check draft \
    backup share clean measure book find update sort";
pub const TOPICS: &str = "garden kitchen school travel office holiday family medical football wedding piano bicycle \
    camera winter museum bank dentist library mountain coffee";
pub const THINGS: &str = "invoice calendar playlist recipe contract budget ticket newsletter photo report receipt \
    lesson timetable forecast subscription password inventory manual survey podcast map letter warranty menu diary \
    poster script chart parcel licence";
pub const PEOPLE: &str = "anna peter maria david sarah james laura thomas emma daniel";
pub const DAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
pub const PROGRAMS: &str = "git cargo docker kubectl npm systemctl apt pip go make";
pub const SUBCOMMANDS: &str = "status build test run install list update show clean check start stop logs push pull";
pub const TOOLS: &str = "Read Edit Grep Bash Write Glob WebFetch Task";
pub const PROJECTS: &str = "greenhouse ledger website firmware thesis";
pub const LANGUAGES: &str = "Rust Python TypeScript Go Kotlin Swift Ruby Haskell";
pub const REACTIONS: [&str; 6] = [
    "Thanks, that's exactly what I needed!",
    "No, I meant the one from last week.",
    "That's wrong, it doesn't work.",
    "ok",
    "Please keep your answers short.",
    "Hmm, let me think about it for a while.",
];
/// Each with its minute of the day, in UTC.
pub const ROUTINES: [(i64, &str); 7] = [
    (6 * 60 + 50, "what is the weather going to be like today"),
    (8 * 60 + 45, "give me a summary of what happened on slack overnight"),
    (8 * 60 + 47, "list the pull requests that wait for my review"),
    (8 * 60 + 49, "write my notes for the standup meeting"),
    (12 * 60 + 30, "play some quiet jazz"),
    (17 * 60 + 40, "how is the traffic on the way home"),
    (22 * 60 + 15, "turn off all the lights downstairs"),
];
