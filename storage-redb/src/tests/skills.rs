//! Skill folders.

use habitude_core::store::{Shelf, SkillShelves};

use super::*;

#[test]
fn a_skill_moves_with_its_files_and_overwrites_nothing() {
    let (_folder, mut store) = scratch();
    store.write_skill(Shelf::Proposed, "brief", "first").unwrap();
    fs::write(store.path().join("skills/proposed/brief/run.sh"), "script").unwrap();
    store.write_skill(Shelf::Proposed, "brief", "second").unwrap();
    store.write_skill(Shelf::User, "taken", "mine").unwrap();
    assert!(
        store
            .move_skill(Shelf::Proposed, "brief", Shelf::User, "taken")
            .unwrap_err()
            .to_string()
            .contains("already exists")
    );
    store.move_skill(Shelf::Proposed, "brief", Shelf::User, "brief").unwrap();
    assert_eq!(store.skill_names(Shelf::User).unwrap(), ["brief", "taken"]);
    assert_eq!(store.read_skill(Shelf::User, "brief").unwrap().unwrap(), "second");
    assert!(store.path().join("skills/user/brief/run.sh").exists());
}

#[test]
fn a_name_leads_nowhere_else() {
    let (_folder, mut store) = scratch();
    store.write_skill(Shelf::User, "mine", "text").unwrap();
    store.write_skill(Shelf::Proposed, "other", "text").unwrap();
    let before = files(store.path());
    for name in ["", ".", "..", "../user/mine"] {
        assert!(store.write_skill(Shelf::Proposed, name, "changed").is_err());
        assert_eq!(store.read_skill(Shelf::Proposed, name), Ok(None));
        store.remove_skill(Shelf::Proposed, name).unwrap();
    }
    assert_eq!(files(store.path()), before);
}
