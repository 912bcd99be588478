//! One boot of the firmware, under QEMU or on the host.

use std::{
    env, fs,
    path::Path,
    process::{Command, Stdio},
};

use embedded_io::{Read, Write};
use habitude_firmware::{Request, Storage, Tables};

/// What a deeper path than the tests take, or an interrupt handler, may still use.
const STACK_RESERVE: usize = 1024;

/// What one boot printed, and the state that it left.
#[derive(Debug, PartialEq)]
pub struct Boot {
    pub output: String,
    pub state: Option<Vec<u8>>,
}

impl Boot {
    pub fn lines_with(&self, start: &str) -> Vec<&str> {
        self.output.lines().filter(|line| line.starts_with(start)).collect()
    }

    /// The lines of the reports.
    pub fn habits(&self) -> Vec<&str> {
        self.output.lines().filter(|line| line.contains(" | ")).collect()
    }
}

#[derive(Default)]
struct Buffers {
    saved: Option<Vec<u8>>,
    draft: Vec<u8>,
}

impl Storage for Buffers {
    fn saved(&mut self) -> Option<impl Read> {
        self.saved.as_deref()
    }

    fn draft(&mut self) -> Option<impl Write> {
        self.draft.clear();
        Some(&mut self.draft)
    }

    fn commit(&mut self) -> Option<()> {
        self.saved = Some(self.draft.clone());
        Some(())
    }
}

pub fn on_host(state: Option<&[u8]>, mut input: &[u8]) -> Boot {
    let (mut output, mut storage) = (Vec::new(), Buffers { saved: state.map(Vec::from), ..Buffers::default() });
    habitude_firmware::run(&mut Tables::new(), &mut input, &mut output, &mut storage).unwrap();
    Boot { output: String::from_utf8(output).unwrap(), state: storage.saved }
}

/// Boots the board in a folder called `name`, and checks that the host prints and saves the same bytes.
pub fn on_both(name: &str, state: Option<&[u8]>, input: &[u8]) -> Boot {
    let (board, host) = (on_board(name, state, input), on_host(state, input));
    assert_eq!(board.output, host.output);
    assert!(board.state == host.state, "the board and the host saved different states");
    board
}

fn on_board(name: &str, state: Option<&[u8]>, input: &[u8]) -> Boot {
    let firmware = env::var_os("HABITUDE_FIRMWARE").expect("test.sh builds the firmware and sets HABITUDE_FIRMWARE");
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let (state_file, input_file) = (folder.join("habitude.state"), folder.join("frames"));
    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&folder).unwrap();
    if let Some(state) = state {
        fs::write(&state_file, state).unwrap();
    }
    let mut input = input.to_vec();
    Request::Halt.send(&mut input).unwrap();
    fs::write(&input_file, input).unwrap();

    let qemu = Command::new("timeout")
        .args(["--foreground", "60", concat!(env!("CARGO_MANIFEST_DIR"), "/qemu.sh")])
        .arg(firmware)
        .current_dir(&folder)
        .stdin(Stdio::from(fs::File::open(input_file).unwrap()))
        .output()
        .unwrap();
    let diagnostics = String::from_utf8_lossy(&qemu.stderr);
    assert!(qemu.status.success(), "QEMU ended with {}: {diagnostics}", qemu.status);
    check_stack(name, &diagnostics);
    Boot { output: String::from_utf8(qemu.stdout).unwrap(), state: fs::read(state_file).ok() }
}

fn check_stack(name: &str, diagnostics: &str) {
    let line = diagnostics.lines().find(|line| line.starts_with("stack used:")).expect("the stack is measured");
    let numbers: Vec<usize> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
    println!("{name}: {line}");
    assert!(matches!(numbers[..], [used, size] if used > 0 && used + STACK_RESERVE <= size), "{line}");
}
