//! Which folders count as a project, and when one is a focus.

use super::*;

/// Someone who takes turns among `folders`, and stays longest in the first.
fn among(folders: &[&'static str]) -> Person {
    Person::daily(|day| {
        let turn = day as usize % folders.len();
        sitting(day, 9).on(folders[turn]).lasting(if turn == 0 { 40 } else { 30 })
    })
}

#[test]
fn one_repository_is_no_focus_and_prompts_no_advice() {
    for folders in [
        &["/src/shop"][..],
        &["/src/shop", "/src/shop/web", "/src/shop/api/v2"],
        &["/src/shop", "/tmp/shop", "/mnt/old/shop"],
    ] {
        let person = among(folders);
        assert_eq!(person.shown("project_focus"), ["The log covers one main project, shop"], "{folders:?}");
        assert_eq!((person.profile().summary.as_str(), person.advice()), ("Morning worker", vec![]));
        assert_eq!(person.pattern("project_focus:primary:/src/shop").samples, 28);
    }
}

#[test]
fn worktrees_are_a_way_of_working_and_no_breadth() {
    let person = among(&["/src/shop/.worktrees/1", "/src/shop/.worktrees/2", "/src/shop/.claude/worktrees/fix"]);
    assert_eq!(
        person.shown("project_focus"),
        ["Works in git worktrees (100% of sessions)", "The log covers one main project, shop"]
    );
}

#[test]
fn files_pair_up_across_worktrees() {
    let person = Person::daily(|day| {
        let tree = ["/src/shop/.worktrees/1", "/src/shop/.worktrees/2"][day as usize % 2];
        sitting(day, 9).on(tree).edits([format!("{tree}/a.rs").as_str(), "b.rs"])
    });
    assert_eq!(person.shown("co_edit"), ["a.rs and b.rs always change together (28 of 28 sessions)"]);
}

#[test]
fn a_checkout_for_one_task_is_no_other_project() {
    let person = Person::daily(|day| {
        let folder = match day {
            5..9 => "/src/fix-login",
            15..19 => "/src/new-cart",
            _ => "/src/shop",
        };
        sitting(day, 9).on(folder).lasting(30)
    });
    assert_eq!(person.shown("project_focus"), ["The log covers one main project, shop"]);
}

#[test]
fn a_folder_that_only_holds_projects_does_not_merge_them() {
    let folders = ["/src/a", "/src/b", "/src/c"];
    let person =
        Person::daily(|day| sitting(day, 9).on(if day == 0 { "/src" } else { folders[day as usize % 3] }).lasting(30));
    assert_eq!(person.shown("project_focus"), ["Works across 3 projects (a, b, c)"]);
}
