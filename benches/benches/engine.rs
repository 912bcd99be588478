//! The work that an assistant has done in its own process: mining an act, reading a turn, building the context.

use std::{
    cell::{Cell, LazyCell, RefCell},
    hint::black_box,
};

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use habitude_benches::{END, Feed, Person, engine_with};
use habitude_core::{
    Engine, Moment, Timestamp,
    conversation::{LearnedContext, Signal},
};

use habitude_redb::DataDir;

const BASE_PROMPT: &str = "You are a helpful assistant. Answer briefly, and say so when you don't know.";

fn observe(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("observe");
    for events in [10_000, 100_000, 1_000_000] {
        let mut feed = LazyCell::new(|| Feed::after(events));
        group.bench_function(events.to_string(), |bencher| {
            let feed = &mut *feed;
            bencher.iter(|| feed.observe_next());
        });
    }
    group.finish();
}

fn analyse(criterion: &mut Criterion) {
    let mut person = Person::new(3);
    let turns: Vec<_> = (0..1000).map(|_| person.message()).collect();
    let mut turns = turns.iter().cycle();
    criterion.bench_function("analyse", |bencher| {
        bencher.iter(|| {
            let turn = black_box(turns.next().unwrap());
            Signal::detect(&turn.description, turn.previous_assistant.as_deref())
        });
    });
}

/// With every table full, on a real store. Each call comes a second after the last.
fn context(criterion: &mut Criterion) {
    let mut stored = LazyCell::new(|| engine_with(Person::new(1).year(50_000)));
    let mut now = END;
    criterion.bench_function("context", |bencher| {
        let (engine, _) = &mut *stored;
        engine.catch_up(now).unwrap();
        bencher.iter(|| {
            now = a_second_after(now);
            prompt(engine, now)
        });
    });
}

/// The same when a message has come since the last call. Recording it is not timed.
fn context_after_message(criterion: &mut Criterion) {
    let stored = LazyCell::new(|| RefCell::new(engine_with(Person::new(1).year(50_000))));
    let (now, mut person) = (Cell::new(END), Person::new(3));
    criterion.bench_function("context_after_message", |bencher| {
        stored.borrow_mut().0.catch_up(now.get()).unwrap();
        let record = || {
            now.set(a_second_after(now.get()));
            let mut message = person.message();
            message.time = Some(now.get());
            stored.borrow_mut().0.record(message).unwrap()
        };
        bencher.iter_batched(record, |_| prompt(&mut stored.borrow_mut().0, now.get()), BatchSize::PerIteration);
    });
}

fn a_second_after(mut moment: Moment) -> Moment {
    moment.instant = Timestamp::from_millis(moment.instant.millis() + 1000);
    moment
}

fn prompt(engine: &mut Engine<DataDir>, now: Moment) -> String {
    engine.context(None, LearnedContext::DEFAULT_BUDGET, now).unwrap().inject(black_box(BASE_PROMPT))
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = observe, analyse, context, context_after_message
}
criterion_main!(benches);
