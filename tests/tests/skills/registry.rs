//! Hand-written skills, retiring and installing.

use habitude_tests::assert_valid_skill;

use super::*;

#[test]
fn hand_written_skills_are_read_or_reported_and_never_changed() {
    let home = Home::on_day(0);
    let nested = "\u{feff}---\r\nname: a\r\ndescription: >\r\n  Files the\r\n  mail.\r\nmetadata:\r\n  openkoi:\r\n    \
        trigger:\r\n      schedule: { hour: 9, days: [1,2] }\r\n---\r\nBody\r\n";
    let files: [(&str, &[u8], Option<&str>); 5] = [
        ("a", nested.as_bytes(), None),
        ("b", b"---\nname: b\ndescription: [open\n---\n", Some("not valid YAML")),
        ("c", b"Just words.", Some("no frontmatter")),
        ("d", b"\xff\xfe-\0-\0-\0", Some("not UTF-8")),
        ("e", b"---\nname: other\ndescription: Fine.\n---\n", Some("folder")),
    ];
    files.iter().for_each(|(name, bytes, _)| write_document(&home, "user", name, bytes));
    let skills = home.json(&["skills"]);
    assert_eq!(skills[0]["description"], "Files the mail.");
    assert_eq!(home.json(&["skills", "schedule", "a"])["starts"], json!([{"days": [1, 2], "at": "09:00"}]));
    assert!(home.error(&["skills", "schedule", "c"], 1).contains("--at"));
    home.text(&["skills", "schedule", "a", "--at", "10:00"]);
    home.text(&["learn"]);
    for (index, (name, bytes, problem)) in files.into_iter().enumerate() {
        let reported = skills[index]["problem"].as_str();
        assert!(problem.map_or(reported.is_none(), |problem| reported.unwrap().contains(problem)), "{reported:?}");
        assert_eq!(fs::read(folder(&home, "user", name).join("SKILL.md")).unwrap(), bytes);
    }
}

#[test]
fn a_habit_that_a_skill_covers_is_not_proposed() {
    for (description, is_covered) in [
        ("Turns on the light on the porch.", true),
        ("Turns off the light on the porch.", false),
        ("Turns on the kitchen light.", false),
    ] {
        let (home, _) = porch_habit();
        write_skill(&home, "mine", description);
        assert_eq!(home.proposals().is_empty(), is_covered, "{description}");
        let explained = home.json(&["patterns", home.patterns()[0]["id"].as_str().unwrap()]);
        assert_eq!(explained.to_string().contains("your skill mine covers it"), is_covered);
    }
}

#[test]
fn a_retired_skill_is_kept_and_not_proposed_again() {
    let (home, name) = porch_habit();
    home.text(&["learn", "approve", &name, "--schedule"]);
    home.text(&["skills", "retire", &name]);
    assert!(home.json(&["skills"]) == json!([]) && home.proposals().is_empty());
    home.text(&["skills", "reinstate", &name]);
    let skill = &home.json(&["skills"])[0];
    assert_eq!((&skill["timing"], &skill["steps"][0]["wording"]), (&json!("paused"), &json!(PORCH)));
}

#[test]
fn a_deleted_skill_can_be_proposed_anew() {
    let (home, name) = porch_habit();
    let pattern = home.json(&["learn", "approve", &name, "--schedule"])["pattern"].clone();
    fs::remove_dir_all(folder(&home, "user", &name)).unwrap();
    assert!(home.proposals().is_empty());
    home.text(&["learn", "propose", pattern.as_str().unwrap()]);
    assert_eq!(home.json(&["learn", "approve", &name])["timing"], "unscheduled");
}

#[test]
fn installing_updates_its_own_copy_and_spares_an_edited_one() {
    let (home, name) = porch_habit();
    assert!(home.error(&["skills", "install", &name], 1).contains("no approved skill"));
    home.text(&["learn", "approve", &name]);
    fs::create_dir(folder(&home, "user", &name).join("scripts")).unwrap();
    fs::write(folder(&home, "user", &name).join("scripts/on.sh"), "true").unwrap();
    let installed = home.path().join(".claude/skills").join(&name);
    let install = ["skills", "install", &name, "--host", "claude"];
    let copy = || fs::read_to_string(installed.join("SKILL.md")).unwrap();

    home.text(&install);
    assert_valid_skill(&installed);
    assert!(installed.join("scripts/on.sh").exists());
    home.text(&[&install[..], &["--nested"]].concat());
    assert!(copy().contains(
        "  openkoi:\n    trigger:\n      type: time\n      schedule: { hour: 7, minute: 0, days: [1, 2, 3, 4, 5] }"
    ));

    let edited = copy() + "Mine.\n";
    fs::write(installed.join("SKILL.md"), &edited).unwrap();
    assert!(home.error(&install, 1).contains("was edited"));
    assert_eq!(copy(), edited);
}
