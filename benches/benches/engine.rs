//! The work that an assistant has done in its own process: mining an act, reading a turn, building the context.

use std::{cell::LazyCell, hint::black_box};

use criterion::{Criterion, criterion_group, criterion_main};
use habitude_benches::{END, Feed, Person, engine_with};
use habitude_core::{
    Timestamp,
    conversation::{LearnedContext, Signal},
};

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
            now.instant = Timestamp::from_millis(now.instant.millis() + 1000);
            engine.context(None, LearnedContext::DEFAULT_BUDGET, now).unwrap().inject(black_box(BASE_PROMPT))
        });
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = observe, analyse, context
}
criterion_main!(benches);
