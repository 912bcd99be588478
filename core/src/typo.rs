//! Tells a mistyped command from one that was meant.

use alloc::{string::String, vec::Vec};

use crate::{
    deeds::programs,
    habit::{Habit, Step},
    mining::ActKind,
    shell,
};

/// Shorter names are often one letter from another program.
const LONG_NAME: usize = 5;

/// Marks the habits with a mistyped step. A workflow in which it is put right gives it away in the others too.
pub(crate) fn mark(habits: &mut [Habit]) {
    let typos: Vec<Step> =
        habits.iter().filter_map(|habit| Some(habit.steps[mistyped_step(&habit.steps)?].clone())).collect();
    for habit in habits {
        habit.mistyped = habit.steps.iter().position(|step| typos.contains(step));
    }
}

fn mistyped_step(steps: &[Step]) -> Option<usize> {
    let line = |at: usize| steps.get(at).filter(|step| step.kind == Some(ActKind::Command)).map(Step::wording);
    (0..steps.len()).find(|&at| {
        line(at)
            .is_some_and(|typed| garbles_a_program(typed) || line(at + 1).is_some_and(|next| is_put_right(typed, next)))
    })
}

/// Whether `line` runs no common program, but one with two letters swapped or one doubled.
pub(crate) fn garbles_a_program(line: &str) -> bool {
    let Some(typed) = shell::invocations(line).next().map(|command| command.path) else { return false };
    let letters: Vec<char> = typed.chars().take(2 * LONG_NAME).collect();
    let is_meant = |at: usize| {
        let mut meant = letters.clone();
        match letters[at] == letters[at + 1] {
            true if letters.len() > LONG_NAME => drop(meant.remove(at)),
            _ => meant.swap(at, at + 1),
        }
        programs::is_common(&meant.iter().collect::<String>())
    };
    letters.len() >= 3 && !programs::is_common(typed) && (0..letters.len() - 1).any(is_meant)
}

/// Whether `next` is `typed` again, but for one slip in its program or two swapped letters in a later word.
fn is_put_right(typed: &str, next: &str) -> bool {
    let (ours, theirs): (Vec<&str>, Vec<&str>) =
        (typed.split_whitespace().collect(), next.split_whitespace().collect());
    let mut differing = ours.iter().zip(&theirs).enumerate().filter(|(_, (a, b))| a != b);
    let (Some((place, (a, b))), None) = (differing.next(), differing.next()) else { return false };
    let is_word = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let (a_rest, b_rest) = differing_parts(a.as_bytes(), b.as_bytes());
    let is_swap = matches!((a_rest, b_rest), ([w, x], [y, z]) if (w, x) == (z, y));
    let is_one_letter = place == 0 && a_rest.len() <= 1 && b_rest.len() <= 1;
    ours.len() == theirs.len() && is_word(a) && is_word(b) && !programs::is_common(a) && (is_swap || is_one_letter)
}

/// What is left of two words without the start and the end that they share.
fn differing_parts<'w>(a: &'w [u8], b: &'w [u8]) -> (&'w [u8], &'w [u8]) {
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    (&a[..a.len() - end], &b[..b.len() - end])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_told_from_a_similar_command() {
        assert!(["gti status", "mkae", "dockker ps"].into_iter().all(garbles_a_program));
        assert!(!["git status", "rake", "sl", "./mkae", ""].into_iter().any(garbles_a_program));
        let is_slip = |(typed, next): (&str, &str)| is_put_right(typed, next);
        assert!([("git psuh", "git push"), ("pytest", "pytests"), ("vom a", "vim a")].into_iter().all(is_slip));
        assert!(
            ![("npm i", "pnpm i"), ("ssh hosta", "ssh hostb"), ("./a1", "./a2"), ("ls", "ls")].into_iter().any(is_slip)
        );
    }
}
