//! In generated homes, no run gets a call that the person didn't usually make in that slot.

use fastrand::Rng;

use super::*;

const DAYS: i64 = 28;
/// How to ask for a device, and for a setting, in four languages.
const PHRASES: [[&str; 3]; 4] = [
    ["turn on lamp #", "lamp # on please", "set heater # to %"],
    ["schalte Lampe # ein", "mach Lampe # an", "stell Heizung # auf % Grad"],
    ["enciende la lámpara #", "prende la luz #", "pon el radiador # a %"],
    ["打开#号灯", "开#号灯", "把#号暖气调到%度"],
];

struct Habit {
    device: u8,
    minute: i64,
    /// Its setting on weekdays and at weekends; a lamp has none, and 0 is any.
    values: Option<[i64; 2]>,
}

struct House {
    language: usize,
    shape: u8,
    /// Whether devices go by their numbers, or are all called alike.
    is_numbered: bool,
    habits: Vec<Habit>,
}

impl House {
    fn new(random: &mut Rng) -> Self {
        let mut hours: Vec<i64> = (0..8).map(|third| 1 + 3 * third).collect();
        random.shuffle(&mut hours);
        let habit = |hour: &i64| {
            let (usual, other) = (random.i64(16..20), random.i64(20..24));
            let values = [None, None, Some([usual; 2]), Some([other; 2]), Some([usual, other]), Some([0; 2])];
            Habit { device: random.u8(1..=3), minute: hour * 60 + random.i64(0..60), values: values[random.usize(..6)] }
        };
        let habits = hours[..5].iter().map(habit).collect();
        Self { language: random.usize(..4), shape: random.u8(..3), is_numbered: random.bool(), habits }
    }

    fn call(&self, device: u8, value: Option<i64>) -> Value {
        match (self.shape, value) {
            (0, None) => call("light.turn_on", &format!("light.lamp_{device}")),
            (0, Some(value)) => {
                json!({"service": "climate.set_temperature", "data": {"entity_id": format!("climate.h{device}"), "temperature": value}})
            }
            (1, None) => json!({"tool": "switch", "args": {"device": device, "on": true}}),
            (1, Some(value)) => json!({"tool": "heat", "args": {"zone": device, "value": value}}),
            (_, None) => json!({"topic": format!("home/lamp/{device}/set"), "payload": "ON"}),
            (_, Some(value)) => json!({"topic": format!("home/heater/{device}/set"), "payload": value}),
        }
    }

    /// Each act as its day, its minute and its call, and the events that log them.
    fn live(&self, random: &mut Rng) -> (Vec<(i64, i64, Value)>, Vec<Value>) {
        let (mut acts, mut events) = (Vec::new(), Vec::new());
        for (day, habit) in (0..DAYS).flat_map(|day| self.habits.iter().map(move |habit| (day, habit))) {
            let usual = habit.values.map(|values| values[usize::from(day % 7 >= 5)]);
            let value = usual.map(|usual| if usual == 0 || random.u8(..10) == 0 { random.i64(14..26) } else { usual });
            let (device, minute) = match random.u8(..12) {
                0 => continue,
                1 => (random.u8(1..=3), random.i64(0..1440)),
                _ => (habit.device, habit.minute + random.i64(-8..=8)),
            };
            let phrase = PHRASES[self.language][if value.is_some() { 2 } else { random.usize(..2) }];
            let number = if self.is_numbered { device.to_string() } else { String::new() };
            let text = phrase.replace('#', &number).replace('%', &value.unwrap_or(0).to_string());
            let mut logged = self.call(device, value);
            acts.push((day, minute, logged.clone()));
            logged["request_id"] = json!(random.u32(..));
            events.push(act(day, minute, &text, logged));
        }
        (acts, events)
    }
}

#[test]
fn no_run_gets_a_call_that_was_not_usual_in_its_slot() {
    let homes = std::env::var("HABITUDE_HOMES").map_or(12, |homes| homes.parse().unwrap());
    let (mut sent, mut planted) = (0, 0);
    for seed in 0..homes {
        let mut random = Rng::with_seed(seed);
        let generated = House::new(&mut random);
        let ((acts, events), mut home) = (generated.live(&mut random), house(DAYS));
        home.ingest(&events);
        schedule_all(&home);
        for day in [DAYS + random.i64(0..5), DAYS + random.i64(5..7)] {
            planted += generated.habits.iter().filter(|habit| habit.values != Some([0; 2])).count();
            for (minute, step) in steps_on(&mut home, day).into_iter().filter(|(_, step)| !step["action"].is_null()) {
                let was_usual = |is_alike: &dyn Fn(i64) -> bool| {
                    let near: Vec<_> =
                        acts.iter().filter(|act| is_alike(act.0) && (act.1 - minute).abs() <= 45).collect();
                    let same = near.iter().filter(|act| act.2 == step["action"]).count();
                    same >= 3 && 2 * same >= near.len()
                };
                let is_right =
                    was_usual(&|other| (other % 7 >= 5) == (day % 7 >= 5)) || was_usual(&|other| other % 7 == day % 7);
                assert!(is_right, "home {seed}, day {day}, minute {minute}: {step}");
                sent += 1;
            }
        }
    }
    println!("{sent} calls were sent for {planted} planted ones");
    assert!(4 * sent >= 3 * planted, "only {sent} calls were sent for {planted} planted ones");
}
