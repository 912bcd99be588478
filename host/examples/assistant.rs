//! A chat loop that records each turn, injects what was learned, and reviews proposals on `/learn`.
//!
//! Run it with a data directory as its argument. `/prompt` shows the system prompt.

use std::{
    env,
    error::Error,
    io::{self, BufRead},
    time::SystemTime,
};

use habitude_core::{
    Approval, Engine, Message, Moment, Settings, Timestamp, UtcOffset, conversation::LearnedContext, embed::Lexical,
};
use habitude_redb::DataDir;

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let folder = env::args_os().nth(1).ok_or("give a data directory")?;
    // `habitude_onnx::MiniLm` in place of `Lexical` groups requests by their meaning.
    let mut engine = Engine::new(DataDir::open(folder)?, Box::new(Lexical), Settings::default());
    let mut lines = io::stdin().lock().lines();
    let mut last_reply = String::new();
    while let Some(said) = lines.next().transpose()? {
        let context = engine.context(None, LearnedContext::DEFAULT_BUDGET, now()?)?;
        let prompt = context.inject("You are a helpful assistant.");
        match said.trim() {
            "" => {}
            "/learn" => review(&mut engine, &mut lines)?,
            "/prompt" => println!("{prompt}"),
            said => {
                let reply = answer(&prompt, said);
                println!("{reply}");
                engine.analyze(said, &reply, &[Message::Assistant(&last_reply)], now()?)?;
                last_reply = reply;
            }
        }
    }
    Ok(())
}

/// Where a language model would go. This one heeds a single thing in its prompt.
fn answer(prompt: &str, said: &str) -> String {
    if prompt.contains("concise") { "OK.".into() } else { format!("I heard you say: {said}") }
}

fn review(engine: &mut Engine<DataDir>, lines: &mut impl Iterator<Item = io::Result<String>>) -> Outcome<()> {
    let review = engine.learn(now()?)?;
    if let Some(missing) = review.missing {
        println!("{missing}");
    }
    for proposal in review.proposals {
        loop {
            println!("{} ({}): {}\n[a]pprove  [d]ismiss  [v]iew", proposal.name, proposal.confidence, proposal.summary);
            match lines.next().transpose()?.as_deref().map(str::trim) {
                Some("a") => {
                    println!("Saved to {}", engine.approve(&proposal.name, &Approval::default(), now()?)?.location)
                }
                Some("d") => engine.dismiss(&proposal.name, now()?)?,
                Some("v") => {
                    println!("{}", engine.view(&proposal.name)?);
                    continue;
                }
                _ => {}
            }
            break;
        }
    }
    Ok(())
}

/// The engine reads no clock. A real assistant passes the person's own offset, from `jiff` or `chrono`.
fn now() -> Outcome<Moment> {
    let millis = SystemTime::UNIX_EPOCH.elapsed()?.as_millis().try_into()?;
    Ok(Moment::new(Timestamp::from_millis(millis), UtcOffset::UTC))
}
