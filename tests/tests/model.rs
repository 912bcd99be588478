//! `habitude model`, and what the other commands do with a damaged model.

use std::{fs, net::TcpListener, path::Path};

use habitude_tests::{Home, model_dir, task};

/// Gives `home` its own copy of the model, with both files directly in the folder.
fn copy_model(source: &Path, home: &Home) {
    fs::create_dir(&home.model).unwrap();
    for name in ["model_quantized.onnx", "vocab.txt"] {
        let found = [source.join("onnx").join(name), source.join(name)].into_iter().find(|path| path.exists());
        fs::copy(found.unwrap(), home.model.join(name)).unwrap();
    }
}

/// Runs `model fetch` against a loopback server that hangs up, and returns its status and standard error.
fn fetch_offline(home: &Home) -> (Option<i32>, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || listener.incoming().for_each(drop));
    let output = home.command(&["model", "fetch"]).env("HF_ENDPOINT", endpoint).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_failed_fetch_says_why_and_leaves_no_model() {
    let home = Home::default();
    let (status, error) = fetch_offline(&home);
    assert_eq!(status, Some(1));
    assert!(error.contains("can't download http://127.0.0.1:"), "{error}");
    assert!(home.error(&["model", "verify"], 1).contains("there is no model in"));
}

#[test]
fn a_copied_folder_needs_no_network() {
    let (Some(source), home) = (model_dir(), Home::default()) else { return };
    copy_model(&source, &home);
    assert_eq!(fetch_offline(&home), (Some(0), String::new()));
    assert_eq!(home.json(&["model", "verify"])["folder"], home.model.to_str().unwrap());
}

#[test]
fn a_damaged_model_is_an_error_that_names_the_file() {
    let (Some(source), home) = (model_dir(), Home::on_day(2)) else { return };
    home.ingest(&[task(0, 540, "summarize my unread mail")]);
    copy_model(&source, &home);
    let path = home.model.join("model_quantized.onnx");
    let mut bytes = fs::read(&path).unwrap();
    bytes[20_000_000] ^= 1;
    fs::write(&path, bytes).unwrap();
    for command in [&["model", "verify"][..], &["learn"]] {
        let error = home.error(command, 1);
        assert!(error.contains("model_quantized.onnx is damaged"), "{command:?}: {error}");
    }
}
