//! What is no skill, however often it comes up.

use super::*;

fn descriptions(home: &Home) -> String {
    home.patterns().iter().map(|pattern| format!("{}\n", pattern["description"])).collect()
}

#[test]
fn the_hosts_own_text_is_no_habit() {
    let home = with_sample("generated-plans.jsonl");
    assert_eq!(home.proposals(), [""; 0]);
    assert!(!home.text(&["patterns", "--all"]).contains("Implement"));
}

#[test]
fn typos_are_no_routine_and_a_shutdown_is_risky() {
    let home = with_sample("typos.zsh_history");
    let shown = [descriptions(&home), home.text(&["learn"]), home.text(&["context"]), home.text(&["next"])].concat();
    assert!(!shown.contains("exot") && !shown.contains("claer"), "{shown}");
    let last = proposals_of_kind(&home, "task").pop().unwrap();
    assert_eq!(last["procedure"], json!(["shutdown now"]));
    assert!(last["risk"].as_str().unwrap().contains("shuts the machine down"));
}

#[test]
fn buttons_replies_and_trivia_are_none_but_a_substantial_request_is() {
    let home = Home::on_day(317);
    home.text(&["ingest", sample("junk.jsonl").to_str().unwrap()]);
    let asked = |text: &'static str| (300..316).map(move |day| task(day, day * 431 % 1400, text));
    home.ingest(&asked("ok, let's go").collect::<Vec<_>>());
    assert!(descriptions(&home).contains("next song"));
    assert_eq!(home.proposals(), [""; 0]);

    home.ingest(
        &(300..316)
            .map(|day| task(day, day * 277 % 1400, "who painted the sistine chapel ceiling?"))
            .collect::<Vec<_>>(),
    );
    home.ingest(
        &(300..316).map(|day| task(day, day * 613 % 1400, "translate the supplier's invoice")).collect::<Vec<_>>(),
    );
    assert_eq!(home.proposals(), ["suppliers-invoice-translation"]);
}

#[test]
fn a_topic_is_no_skill_where_the_agents_deeds_are_known() {
    let home = Home::on_day(20);
    let lines = [["cat a.css", "make css"], ["git log", "npm test"], ["grep x y", "./probe.sh"], ["ls", "cargo doc"]];
    let talk = (0..20).flat_map(|day| session(day, "the header layout looks odd on mobile", &lines[day as usize % 4]));
    home.ingest(&talk.collect::<Vec<_>>());
    assert_eq!(home.proposals(), [""; 0]);
    assert!(!descriptions(&home).contains("header") && home.text(&["patterns", "--all"]).contains("header"));
}
