//! Takes a turn through the library for each line of input, and prints its seconds: `turns DATA_DIR NOW`.

use std::{env, error::Error, hint::black_box, io, time::Instant};

use habitude_host::{Event, EventKind, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [data_dir, now] = arguments.as_slice() else { return Err("usage: turns DATA_DIR NOW".into()) };
    let mut habitude = Options::new().data_dir(data_dir).zone("UTC")?.now(now)?.open()?;
    for message in io::stdin().lines() {
        let (message, start) = (message?, Instant::now());
        habitude.record(Event::new(EventKind::Message, message))?;
        black_box((habitude.context(None, None)?, habitude.forecast()?));
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
