//! Ranking skills for a request.

use super::*;

fn first(home: &Home, query: &str) -> Value {
    home.json(&["skills", query])[0]["name"].clone()
}

/// How many of the 60 held-out paraphrases rank their skill first, and how many of the 10
/// unrelated requests match any.
fn held_out(home: &Home) -> (usize, usize) {
    let data: Value = serde_json::from_str(include_str!("../../data/skill-queries.json")).unwrap();
    let skills = data["skills"].as_array().unwrap();
    for skill in skills {
        write_skill(home, skill["name"].as_str().unwrap(), skill["description"].as_str().unwrap());
    }
    let answers = |queries: &Value| -> Vec<Value> {
        queries["held_out"].as_array().unwrap().iter().map(|query| first(home, query.as_str().unwrap())).collect()
    };
    let right = skills.iter().map(|skill| answers(skill).iter().filter(|name| **name == skill["name"]).count()).sum();
    let matched = answers(&data["unrelated"]).iter().filter(|name| !name.is_null()).count();
    println!("right first: {right} of 60; unrelated that match: {matched} of 10");
    (right, matched)
}

#[test]
fn on_the_model_unseen_paraphrases_find_their_skill() {
    let Some(home) = Home::on_day(0).with_model() else { return };
    let (right, matched) = held_out(&home);
    assert!(right >= 51 && matched == 0);
}

#[test]
fn with_no_model_shared_words_find_their_skill() {
    let (right, matched) = held_out(&Home::on_day(0));
    assert!(right >= 30 && matched == 0);
}

#[test]
fn the_time_of_day_and_past_scores_decide_between_equals() {
    let mut home = Home::on_day(0);
    for (name, at) in [("news-a", "07:00"), ("news-b", "19:00")] {
        write_skill(&home, name, "Read out the news headlines.");
        home.text(&["skills", "schedule", name, "--at", at]);
    }
    home.ingest(
        &(1..9)
            .flat_map(|day| [skill_use(day, 60, "news-a", 0.5), skill_use(day, 60, "news-b", 0.8)])
            .collect::<Vec<_>>(),
    );
    for (day, minute, best) in [(0, 430, "news-a"), (0, 1150, "news-b"), (10, 780, "news-b")] {
        set_clock(&mut home, day, minute);
        assert_eq!(first(&home, "read the news headlines"), best);
    }
}

#[test]
fn a_request_finds_its_skill_before_the_opposite_one() {
    let home = Home::on_day(0);
    write_skill(&home, "hall-light-off", "Turn off the hall light.");
    write_skill(&home, "hall-light-on", "Turn on the hall light.");
    assert_eq!(first(&home, "switch the hall lamp on"), "hall-light-on");
    assert_eq!(first(&home, "switch the hall lamp off"), "hall-light-off");
}
