//! The example programs do what the manual says of them.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    process::Stdio,
    thread,
};

use habitude_tests::{Home, time, workspace};
use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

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

/// Answers one request, and returns its first line and its body.
fn take_request(listener: &TcpListener) -> (String, Value) {
    let (mut stream, _) = listener.accept().unwrap();
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let mut body =
        vec![0; head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap().parse().unwrap()];
    reader.read_exact(&mut body).unwrap();
    stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").unwrap();
    (head[0].clone(), serde_json::from_slice(&body).unwrap())
}

#[test]
fn a_logbook_habit_ends_as_a_scheduled_service_call() {
    let mut home = Home::on_day(21);
    let entry = |day: i64| json!({"when": time(day, 1195 + day * 7 % 11), "name": "Porch", "entity_id": "light.porch", "state": "on", "context_user_id": "u1"});
    assert!(home.feed(&["ingest", "-"], json!((0..21).map(entry).collect::<Vec<_>>()).to_string()).status.success());
    home.text(&["learn", "approve", &home.proposals()[0], "--schedule"]);

    let python = std::process::Command::new("python3")
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()
        .unwrap();
    let runner =
        json!([String::from_utf8(python.stdout).unwrap(), workspace().join("examples/home_assistant_runner.py")]);
    home.write_config(&format!("[runner]\ncommand = {runner}"));
    home.now = Some(time(21, 1205));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = thread::spawn(move || take_request(&listener));
    let mut daemon = home.command(&["daemon", "--once"]);
    assert!(daemon.env("HA_URL", url).env("HA_TOKEN", "test").env("no_proxy", "*").status().unwrap().success());

    assert_eq!(home.events().pop().unwrap()["outcome"], "completed");
    let (request, body) = server.join().unwrap();
    assert_eq!(
        (request.as_str(), body),
        ("POST /api/services/light/turn_on HTTP/1.1", json!({"entity_id": "light.porch"}))
    );
}
