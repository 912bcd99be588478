//! A chat loop that records each turn, injects what was learned, and reviews proposals on `/learn`.
//!
//! Run it with a data directory as its argument. `/prompt` shows the system prompt.

use std::{
    env,
    error::Error,
    io::{self, BufRead},
};

use habitude_host::{Approval, Habitude, Message};

type Outcome<T> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let folder = env::args_os().nth(1).ok_or("give a data directory")?;
    let mut habitude = Habitude::open(folder)?;
    let mut lines = io::stdin().lock().lines();
    let mut last_reply = String::new();
    while let Some(said) = lines.next().transpose()? {
        let prompt = habitude.context(None, None)?.inject("You are a helpful assistant.");
        match said.trim() {
            "" => {}
            "/learn" => review(&mut habitude, &mut lines)?,
            "/prompt" => println!("{prompt}"),
            said => {
                let reply = answer(&prompt, said);
                println!("{reply}");
                habitude.analyze(said, &reply, &[Message::Assistant(&last_reply)])?;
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

fn review(habitude: &mut Habitude, lines: &mut impl Iterator<Item = io::Result<String>>) -> Outcome<()> {
    let review = habitude.learn()?.into_inner();
    if let Some(missing) = review.missing {
        println!("{missing}");
    }
    for proposal in review.proposals {
        loop {
            println!("{} ({}): {}\n[a]pprove  [d]ismiss  [v]iew", proposal.name, proposal.confidence, proposal.summary);
            match lines.next().transpose()?.as_deref().map(str::trim) {
                Some("a") => {
                    println!("Saved to {}", habitude.approve(&proposal.name, &Approval::default())?.location)
                }
                Some("d") => println!("Dismissed {}", habitude.dismiss(&proposal.name)?.name),
                Some("v") => {
                    println!("{}", habitude.view(&proposal.name)?.document);
                    continue;
                }
                _ => {}
            }
            break;
        }
    }
    Ok(())
}
