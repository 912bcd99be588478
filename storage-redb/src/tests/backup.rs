//! Backups.

use std::os::unix::fs::PermissionsExt;

use fastrand::Rng;
use habitude_core::store::{Shelf, SkillShelves};
use habitude_core::wire::Frame;

use super::*;

fn backed_up() -> (TempDir, DataDir, PathBuf) {
    let (folder, mut store) = scratch();
    import(&mut store, &[dated(0, "kept"), dated(1, "secret"), undated("ls"), undated("secret")], 9);
    store.erase(&mut |_, event| event.description == "secret").unwrap();
    decide(&mut store, "entry", None, Some("denied"));
    store.append(&with_id("key", dated(2, "waiting"))).unwrap();
    store.write_skill(Shelf::User, "brief", "text").unwrap();
    let script = store.path().join("skills/user/brief/run.sh");
    fs::write(&script, "#".repeat(100_000)).unwrap();
    fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    fs::write(store.path().join("config.toml"), "[patterns]").unwrap();
    ["pauses.json", "senders.json"].iter().for_each(|name| fs::write(store.path().join(name), name).unwrap());
    DataDir::open(DataDir::user_path(store.path(), "Ana")).unwrap().append(&undated("hers")).unwrap();
    let file = folder.path().join("backup");
    let summary = DataDir::backup(store.path(), &file).unwrap();
    assert_eq!((summary.users, summary.events, summary.decisions, summary.files), (1, 4, 1, 5));
    (folder, store, file)
}

#[test]
fn a_restore_brings_back_everything() {
    let (folder, mut store, file) = backed_up();
    let root = folder.path().join("restored");
    DataDir::restore(&root, &file).unwrap();
    let mut restored = DataDir::open(&root).unwrap();
    assert_eq!((try_log(&mut restored), restored.ledger()), (try_log(&mut store), store.ledger()));
    assert_eq!(restored.event_with_id("key").unwrap().unwrap().description, "waiting");
    let again = import(&mut restored, &[dated(1, "secret"), undated("ls"), undated("secret")], 9);
    assert_eq!(again, [Imported::Forgotten, Imported::Duplicate, Imported::Forgotten]);
    assert!(files(&root.join("skills")) == files(&store.path().join("skills")));
    assert_eq!(fs::metadata(root.join("skills/user/brief/run.sh")).unwrap().permissions().mode() & 0o777, 0o700);
    assert_eq!(fs::read(root.join("config.toml")).unwrap(), b"[patterns]");
    for name in ["pauses.json", "senders.json"] {
        assert_eq!(fs::read_to_string(root.join(name)).unwrap(), name);
    }
    assert_eq!(texts(&mut DataDir::open(DataDir::user_path(&root, "Ana")).unwrap()), ["hers"]);
    assert_eq!(restored.check().unwrap(), Default::default());
    assert!(DataDir::restore(&root, &file).unwrap_err().to_string().contains("already holds events"));
    assert!(
        DataDir::backup(&root, &root.join("backup")).unwrap_err().to_string().contains("inside the data directory")
    );
}

#[test]
fn a_damaged_backup_restores_nothing() {
    let (folder, _, file) = backed_up();
    let (sound, root) = (fs::read(&file).unwrap(), folder.path().join("restored"));
    let starts: Vec<_> =
        std::iter::successors(Some(0), |at| Some(at + Frame::parse(&sound[*at..]).ok()?.encoded_len())).collect();
    let mut random = Rng::with_seed(4);
    for frame in starts.windows(2) {
        let (mut flipped, mut lacking) = (sound.clone(), sound.clone());
        flipped[random.usize(frame[0]..frame[1])] ^= 1;
        lacking.drain(frame[0]..frame[1]);
        for bytes in [&flipped, &lacking, &sound[..frame[0]]] {
            fs::write(&file, bytes).unwrap();
            assert!(DataDir::restore(&root, &file).unwrap_err().to_string().contains("nothing was restored"));
            assert!(files(&root).keys().all(|path| path == Path::new("format")));
        }
    }
}
