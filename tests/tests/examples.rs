//! The example programs do what the manual says of them.

use std::{io::Write, process::Stdio};

use habitude_tests::Home;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

#[test]
fn the_chat_loop_injects_the_context_and_reviews_on_learn() {
    let home = Home::default();
    let days_ago = |days: i64| json!({"timestamp": (Timestamp::now() - (24 * days).hours()).to_string(), "description": "water the tomato plants"});
    home.ingest(&(1..22).map(days_ago).collect::<Vec<_>>());

    let mut chat =
        home.program(std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("examples/assistant"));
    let mut chat = chat.arg(home.data_dir()).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    chat.stdin.take().unwrap().write_all(b"I prefer concise responses\nhello\n/prompt\n/learn\nv\na\n").unwrap();
    let printed = String::from_utf8(chat.wait_with_output().unwrap().stdout).unwrap();
    for part in ["\nOK.\n", "assistant.\n\n## Learned About This User", "## Steps", "Saved to "] {
        assert!(printed.contains(part), "no {part:?} in\n{printed}");
    }
    assert!(home.json(&["skills"])[0]["name"].as_str().unwrap().ends_with("water-tomato-plants"));
}
