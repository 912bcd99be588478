//! Each failure that a caller can act on has its kind.

use habitude_core::embed::Lexical;
use habitude_core::store::{Shelf, SkillShelves};
use habitude_core::{Engine, Settings};

use super::*;
use crate::fault::At;

#[test]
fn the_ledger_tells_a_damaged_record_from_a_newer_one() {
    for (record, kind) in [("\x01?", ErrorKind::Damaged), ("\x02", ErrorKind::NewerFormat)] {
        let (_folder, mut store) = scratch();
        decide(&mut store, "a", None, Some(record));
        let mut engine = Engine::new(store, Box::new(Lexical), Settings::default());
        assert_eq!(engine.learn(dated(0, "").time.unwrap()).unwrap_err().kind(), kind);
    }
}

#[test]
fn refusals_have_their_kinds() {
    let (folder, mut store) = scratch();
    store.write_skill(Shelf::User, "a", "text").unwrap();
    store.write_skill(Shelf::Proposed, "a", "text").unwrap();
    assert_eq!(store.write_skill(Shelf::User, "../a", "").unwrap_err().kind(), ErrorKind::BadInput);
    assert_eq!(store.move_skill(Shelf::Proposed, "a", Shelf::User, "a").unwrap_err().kind(), ErrorKind::Conflict);
    assert_eq!(store.move_skill(Shelf::Proposed, "b", Shelf::User, "b").unwrap_err().kind(), ErrorKind::NotFound);

    let backup = folder.path().join("backup");
    fs::write(&backup, "this is no backup").unwrap();
    assert_eq!(DataDir::restore(&folder.path().join("new"), &backup).unwrap_err().kind(), ErrorKind::Damaged);
}

#[test]
#[cfg(target_os = "linux")]
fn a_write_with_no_room_is_a_full_disk() {
    let full = Path::new("/dev/full");
    assert_eq!(fs::write(full, "a").at(full).unwrap_err().explain(full).kind(), ErrorKind::FullDisk);
}
