//! Prompts typed while Claude Code works. Some reach the transcript only as operations on its queue.

use std::collections::VecDeque;

use habitude_core::Moment;

const MAX_WAITING: usize = 32;

#[derive(Default)]
pub(super) struct Queue {
    waiting: VecDeque<(String, Moment)>,
    /// Those that were taken from the queue into the running turn. Some versions then write them again.
    taken: Vec<String>,
    /// Whether the next prompt comes from the queue.
    is_dequeued: bool,
}

impl Queue {
    pub fn enqueue(&mut self, text: String, time: Moment) {
        if self.waiting.len() == MAX_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back((text, time));
    }

    pub fn dequeue(&mut self) {
        self.is_dequeued = true;
    }

    /// The person took them back to edit them.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// The prompt that the running turn takes: the one with this text, or else the oldest.
    pub fn remove(&mut self, text: Option<&str>) -> Option<(String, Moment)> {
        let at = self.waiting.iter().position(|(waiting, _)| text.is_none_or(|text| waiting == text))?;
        let prompt = self.waiting.remove(at)?;
        self.taken.truncate(MAX_WAITING);
        self.taken.insert(0, prompt.0.clone());
        Some(prompt)
    }

    /// Notes a prompt that has a record of its own, and says whether it was given already.
    pub fn is_repeated(&mut self, text: &str, is_mid_turn: bool) -> bool {
        let is_from_queue = std::mem::take(&mut self.is_dequeued) || is_mid_turn;
        let taken = self.taken.iter().position(|taken| taken == text).filter(|_| is_from_queue);
        match taken {
            Some(at) => drop(self.taken.remove(at)),
            // Prompts that waited together arrive as one.
            None => self.waiting.retain(|(waiting, _)| !text.contains(waiting.as_str())),
        }
        if !is_from_queue {
            self.taken.clear();
        }
        taken.is_some()
    }
}
