//! Rubrics from repeated reviews.

use habitude_tests::assert_valid_skill;

use super::*;

const UNRELATED: [&str; 12] = [
    "what's the weather tomorrow",
    "the printer is not working",
    "book a table for Friday",
    "this song is too loud",
    "check the oven timer",
    "I can't find my keys",
    "summarize this article",
    "review the holiday budget",
    "no, the other one",
    "run the migration on staging",
    "my train isn't on time again",
    "translate the menu",
];

/// One remark a day at no steady time, with two other requests.
fn person(remarks: &[&str]) -> Home {
    let home = Home::on_day(remarks.len() as i64);
    let mut random = fastrand::Rng::with_seed(2);
    let mut events = Vec::new();
    for (day, remark) in (0..).zip(remarks) {
        let minute = random.i64(480..1200);
        events.extend((0..).zip(remark.split('|')).map(|(turn, text)| task(day, minute + turn, text)));
        events.extend((0..2).map(|_| task(day, random.i64(0..1440), UNRELATED[random.usize(..UNRELATED.len())])));
    }
    home.ingest(&events);
    home
}

/// The one evaluator's name, and its criteria with their weights.
fn rubric(home: &Home) -> (String, Vec<(String, f64)>) {
    let [proposal] = proposals_of_kind(home, "evaluator").try_into().unwrap();
    let name = proposal["name"].as_str().unwrap();
    assert_valid_skill(&folder(home, "proposed", name));
    let text = document(home, "proposed", name);
    let line = text.lines().find_map(|line| line.strip_prefix("  habitude-rubric: ")).unwrap().trim_matches('"');
    let criterion =
        |pair: &str| pair.split_once('=').map(|(name, weight)| (name.into(), weight.parse().unwrap())).unwrap();
    (name.into(), line.split("; ").map(criterion).collect())
}

const MIGRATIONS: [&str; 14] = [
    "review the migration: no rollback",
    "this migration is missing an index",
    "Check the orders migration, it can't be rolled back",
    "the users migration locks the table and has no rollback step",
    "look over this migration|it needs an index on customer_id",
    "migration 0042 lacks a rollback",
    "Please review the database migration. The foreign key isn't indexed.",
    "review this migration - it locks the whole table",
    "where's the rollback in this migration?",
    "this migration has a typo in its name",
    "review the migration for invoices: irreversible, and no index on the date column",
    "this migration will lock the accounts table for minutes",
    "you forgot the rollback in the migration again",
    "review the new migration",
];

#[test]
fn varied_migration_reviews_yield_the_planted_criteria() {
    let home = person(&MIGRATIONS);
    let (name, criteria) = rubric(&home);
    assert_eq!(name, "migration-review");
    assert_eq!(criteria.len(), 3, "{criteria:?}");
    for ((name, weight), (planted, flags)) in criteria.iter().zip([("rollback", 7.0), ("index", 4.0), ("lock", 3.0)]) {
        assert!(name.contains(planted) && (weight - flags / 14.0).abs() < 0.03, "{criteria:?}");
    }
    assert!(!home.proposals().iter().any(|other| other.contains("migration") && *other != name));

    assert_eq!(home.json(&["learn", "approve", &name])["kind"], "evaluator");
    assert_eq!(home.json(&["skills", "review my migration"])[0]["name"], name);
    assert!(proposals_of_kind(&home, "evaluator").is_empty());
}

#[test]
fn another_trade_yields_its_own_criteria() {
    let home = person(&[
        "proofread the blog post: the intro is too long",
        "this blog post has no sources",
        "review my blog post, it needs a conclusion",
        "this post doesn't cite any sources",
        "go through the blog post; intro too wordy, sources missing",
        "the blog post is missing a conclusion",
        "review this post|there's no conclusion",
        "this blog post needs a shorter intro",
        "blog post review: no source for the numbers",
    ]);
    let (name, criteria) = rubric(&home);
    let mut names: Vec<&str> = criteria.iter().map(|(name, _)| &**name).collect();
    names.sort_unstable();
    assert_eq!((&*name, names), ("blog-post-review", vec!["conclusion", "intro", "sources"]));
}

#[test]
fn a_denied_rubric_stays_away() {
    let home = person(&MIGRATIONS);
    home.text(&["deny", proposals_of_kind(&home, "evaluator")[0]["pattern"].as_str().unwrap()]);
    assert!(
        proposals_of_kind(&home, "evaluator").is_empty() && !folder(&home, "proposed", "migration-review").exists()
    );
}

#[test]
fn scattered_complaints_yield_none() {
    let one_subject = [
        "review the migration: no rollback",
        "this migration has the wrong table name",
        "review the migration, the column type is wrong",
        "this migration doesn't compile",
        "check the migration: missing a comment",
        "this migration is too slow",
        "review the migration: the table needs an owner",
        "this migration lacks a timestamp",
        "review the migration, it shouldn't touch the audit table",
        "this migration has no author",
        "review the migration: default value is wrong",
        "this migration isn't formatted",
    ];
    let subjects = ["essay", "contract", "logo", "budget", "recipe", "speech", "schema", "poster"];
    let one_issue = subjects.map(|subject| format!("review the {subject}: no date, too long"));
    let no_review = [
        &["check the card, it isn't working"; 2][..],
        &["my card is not working", "the card hasn't arrived"].repeat(6),
    ]
    .concat();
    let no_fault = ["review the pull request, fix the comments and run the tests"; 12];
    for remarks in [&one_subject[..], &one_issue.each_ref().map(|remark| &**remark), &no_review, &no_fault] {
        assert_eq!(proposals_of_kind(&person(remarks), "evaluator"), [] as [Value; 0], "{}", remarks[0]);
    }
}
