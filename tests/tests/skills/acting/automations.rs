//! `skills automations`. The tests in `targets/home-assistant` have Home Assistant run what it prints.

use super::*;

fn with_skill(metadata: &str, steps: &str) -> Home {
    let home = house(TODAY);
    let head = format!("---\nname: mine\ndescription: Mine\nmetadata:\n  {metadata}\n---\n");
    write_document(&home, "user", "mine", format!("{head}## Steps\n\n{steps}"));
    home
}

fn step(wording: &str, call: &Value) -> String {
    format!("1. {wording}\n\n   ```json\n   {call}\n   ```\n\n")
}

const PRINT: [&str; 3] = ["skills", "automations", "mine"];

#[test]
fn each_time_of_a_proposal_is_an_automation_with_its_own_value() {
    let home = house(21);
    let days = (0..21).flat_map(|day| [heat(day, 360 + day % 5, 21), heat(day, 1320 + day % 5, 17)]);
    home.ingest(&days.collect::<Vec<_>>());
    let [name] = home.proposals().try_into().unwrap();
    let yaml = home.text(&["skills", "automations", &name]);
    let values: Vec<_> = yaml.lines().filter_map(|line| line.trim().strip_prefix("temperature: ")).collect();
    assert_eq!((values, yaml.matches("- trigger: time").count()), (vec!["21", "17"], 2), "{yaml}");
    home.text(&["learn", "approve", &name]);
    assert_eq!(home.text(&["skills", "automations", &name]), yaml);
}

#[test]
fn every_form_of_a_call_prints_alike_and_its_text_stays_text() {
    let expected = r#"- id: habitude-mine-1
  alias: "Say: \"hi\""
  description: Learned by habitude.
  triggers:
    - trigger: time
      at: "07:05:00"
  conditions:
    - condition: time
      weekday: [sat, sun]
  actions:
    - action: select.select_option
      target:
        entity_id: select.mood
      data:
        option: "{{ \"{{ 1 }}\" }}"
  mode: single
"#;
    let (entity, option) = ("select.mood", "{{ 1 }}");
    for call in [
        json!({"service": "select.select_option", "data": {"entity_id": entity, "option": option}}),
        json!({"action": "select.select_option", "target": {"entity_id": entity}, "data": {"option": option}}),
        json!({"domain": "select", "service": "select_option", "service_data": {"entity_id": entity, "option": option}}),
    ] {
        let home = with_skill("habitude-schedule: \"5 7 * * 6,0\"", &step("Say: \"hi\"", &call));
        assert_eq!(home.text(&PRINT), expected);
    }
}

#[test]
fn a_risk_needs_its_flag() {
    let home = with_skill("habitude-when: at sunset", &step("Unlock", &call("lock.unlock", "lock.front")));
    assert!(home.error(&PRINT, 1).contains("--accept-risk"));
    assert!(home.text(&[&PRINT[..], &["--accept-risk"]].concat()).contains("event: sunset"));
}

#[test]
fn what_home_assistant_cannot_do_is_refused_or_named() {
    let lamp = step("Light", &call("light.turn_on", "light.desk"));
    for (metadata, steps, why) in [
        ("habitude-when: at sunset", "1. Read me the news\n", "\"Read me the news\" is no service call"),
        ("habitude-when: at sunset", &step("Sly", &call("{{ 'lock' }}.open", "light.desk")), "is no service call"),
        ("habitude-when: after good night", &lamp, "its cue \"good night\" is no state of an entity"),
    ] {
        assert!(with_skill(metadata, steps).error(&PRINT, 1).contains(why), "{why}");
    }
    let steps = format!("### At 07:00\n\n{lamp}### At 22:00\n\n1. Read to me\n");
    let printed = with_skill("habitude-schedule: \"0 7,22 * * *\"", &steps).json(&PRINT);
    assert_eq!(printed["left_out"], json!(["daily at 22:00, the step \"Read to me\" is no service call"]));
    assert_eq!(printed["yaml"].as_str().unwrap().matches("- id:").count(), 1);
}
