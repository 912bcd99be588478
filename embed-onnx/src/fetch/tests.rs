//! Fetching two small files from a server on the loopback interface.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    thread,
};

use tempfile::TempDir;

use super::*;

const PINS: [Pin; 2] = [
    Pin { name: "onnx/a", size: 3, sha256: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" },
    Pin { name: "b", size: 5, sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824" },
];
const A: &str = "200 OK\r\nContent-Length: 3\r\n\r\nabc";
const B: &str = "200 OK\r\nContent-Length: 5\r\n\r\nhello";
/// In place of a response: keep the connection open and say nothing.
const SILENCE: &str = "";

struct Outcome {
    result: Result<(), ModelError>,
    requests: Vec<String>,
    progress: Vec<FetchProgress>,
}

/// Fetches into `dir` from a server that gives these responses in turn.
fn fetch_from(responses: &[&'static str], dir: &Path) -> Outcome {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let read_timeout = if responses.contains(&SILENCE) { Duration::from_millis(300) } else { READ_TIMEOUT };
    let hub = Hub::new(&format!("http://{}/", listener.local_addr().unwrap()), read_timeout);
    let (sender, requests) = std::sync::mpsc::channel();
    let responses = responses.to_vec();
    thread::spawn(move || {
        for (response, stream) in responses.into_iter().zip(listener.incoming()) {
            let mut stream = stream.unwrap();
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            sender.send(head[0].clone()).unwrap();
            if response == SILENCE {
                io::copy(&mut stream, &mut io::sink()).unwrap();
            } else {
                let response = response.replacen("\r\n", "\r\nConnection: close\r\n", 1);
                stream.write_all(format!("HTTP/1.1 {response}").as_bytes()).unwrap();
            }
        }
    });
    let mut progress = Vec::new();
    let result = hub.fetch(&PINS, dir, &mut |state| progress.push(state));
    Outcome { result, requests: requests.try_iter().collect(), progress }
}

fn names(dir: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_pinned_revision_is_fetched_once() {
    let root = TempDir::new().unwrap();
    let dir = root.path().join("new/model");
    let first = fetch_from(&["302 Found\r\nLocation: /moved\r\nContent-Length: 0\r\n\r\n", A, B], &dir);
    first.result.unwrap();
    let request = |name| format!("GET /{REPOSITORY}/resolve/{REVISION}/{name} HTTP/1.1");
    assert_eq!(first.requests, [request("onnx/a"), "GET /moved HTTP/1.1".into(), request("b")]);
    assert_eq!(first.progress.first(), Some(&FetchProgress { file: "onnx/a", received: 0, total: 3 }));
    assert_eq!(first.progress.last(), Some(&FetchProgress { file: "b", received: 5, total: 5 }));
    assert_eq!(fs::read(dir.join("onnx/a")).unwrap(), b"abc");
    assert_eq!(names(&dir), ["b", "onnx"]);

    let second = fetch_from(&[A, B], &dir);
    second.result.unwrap();
    assert!(second.requests.is_empty() && second.progress.is_empty());
}

#[test]
fn a_damaged_file_is_replaced_where_it_lies_and_leftovers_go() {
    let dir = TempDir::new().unwrap();
    for (name, contents) in [("a", "abd"), ("b", "hello"), (&format!("{PARTIAL_PREFIX}x"), "ab")] {
        fs::write(dir.path().join(name), contents).unwrap();
    }
    fetch_from(&[A], dir.path()).result.unwrap();
    assert_eq!(fs::read(dir.path().join("a")).unwrap(), b"abc");
    assert_eq!(names(dir.path()), ["a", "b"]);
}

#[test]
fn a_failed_download_names_its_cause_and_leaves_nothing() {
    for (response, cause) in [
        ("404 Not Found\r\nContent-Length: 0\r\n\r\n", "status 404"),
        ("200 OK\r\nContent-Length: 5\r\n\r\njello", "its SHA-256 is"),
        ("200 OK\r\nContent-Length: 5\r\n\r\nhel", "disconnected"),
        ("200 OK\r\n\r\nhel", "it has 3 bytes instead of 5"),
        ("200 OK\r\n\r\nhello, and much more", "it has more than 5 bytes"),
    ] {
        let dir = TempDir::new().unwrap();
        let message = fetch_from(&[A, response], dir.path()).result.unwrap_err().to_string();
        assert!(message.contains("/b: ") && message.contains(cause), "{message}");
        assert_eq!(names(dir.path()), [""; 0], "half a model would be an error from then on");
    }
}

#[test]
fn a_silent_server_times_out() {
    let message = fetch_from(&[SILENCE], TempDir::new().unwrap().path()).result.unwrap_err().to_string();
    assert!(message.contains("didn't answer in time"), "{message}");
}

#[test]
fn a_folder_that_cannot_be_made_is_named() {
    let file = NamedTempFile::new().unwrap();
    let outcome = fetch_from(&[A, B], &file.path().join("model"));
    assert!(matches!(outcome.result, Err(ModelError::Io { path, .. }) if path.ends_with("model")));
}
