use alloc::{format, string::String, vec::Vec};

use super::{write::StepList, *};
use crate::{EventKind, Start};

fn steps_of(body: &str, commands: &[String]) -> Result<Vec<SkillStep>, String> {
    let document = format!("# A\n\n## Steps\n\n{body}\n\n## Evidence\n\n```sh\nother\n```\n");
    let steps = read(&Source { document: &document, commands, learned: &[] });
    assert_eq!(read(&Source { document: &document.replace('\n', "\r\n"), commands, learned: &[] }), steps);
    steps
}

#[test]
fn every_command_is_read_back_as_it_was() {
    let lines =
        ["cut -d'  ' -f2 a", "a\n  b \\\n c", "awk '{print $1}'", "echo `id`\t", "## note", "echo hi!"].repeat(2);
    let mut list = StepList::new(None);
    lines.iter().for_each(|line| list.add_command(line, ""));
    let command = |stated: Stated| match stated {
        Stated::Line(line) => line,
        Stated::Script(name) => list.scripts.iter().find(|script| script.name == name).unwrap().command().into(),
    };
    let commands: Vec<String> = stated(&format!("## Steps\n{}", list.markdown())).into_iter().map(command).collect();
    let steps = steps_of(&list.markdown(), &commands).unwrap();
    assert_eq!(steps.iter().filter_map(SkillStep::command).collect::<Vec<_>>(), lines);
}

#[test]
fn requests_calls_and_times_are_read_back_as_they_were() {
    let step = |time, kind, wording: &str, call: Option<&str>| SkillStep {
        starts: Start::from_words(time).unwrap(),
        action: call.map(String::from),
        ..SkillStep::new(kind, wording.into())
    };
    let (task, morning) = (Some(EventKind::Task), "weekdays at 06:15; weekends at 08:00");
    let steps = [
        step(morning, task, "say \"hi\" to @jo for $1 &#36; `now`", Some(r#"{"say":"a  \"b\"","n":[-0.5,1e3]}"#)),
        step(morning, None, "chores", None),
        step("22:30", Some(EventKind::Integration), "Turn off lamp", None),
        SkillStep { varies: true, example: Some(r#"{"to":19}"#.into()), ..step("22:30", task, "heat to …", None) },
    ];
    let mut list = StepList::new(None);
    list.add_steps(&steps);
    assert_eq!(steps_of(&list.markdown(), &[]).unwrap(), steps);
    let slot = |time| Start::from_words(time).unwrap()[0];
    assert_eq!(at(&steps, slot("Sundays at 00:30")).unwrap(), steps[2..]);
    assert!(at(&steps, slot("Mondays at 15:00")).is_err());
}

#[test]
fn what_cannot_be_told_for_sure_is_refused_with_its_line() {
    for call in ["{\"a\": 021}", "{\"a\": 21,}", "{'a': 1}", "{\"a\": 2.}", "{\"a\": \"\\d\"}", "{“a”: 1}", ""] {
        let problem = steps_of(&format!("1. Heat:\n\n   ```json\n   {call}\n   ```"), &[]).unwrap_err();
        assert_eq!(problem, "line 7 of its document: the call is not valid JSON", "{call}");
    }
    assert!(steps_of("### Mondais at 07:00\n\n1. Heat", &[]).unwrap_err().contains("line 5"));
}
