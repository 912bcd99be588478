//! Seeded people with known habits, or none, put through the miners.

mod capacity;
mod clocks;
mod guesses;
mod noise;
mod person;
mod schedules;
mod wordings;
mod workflows;
