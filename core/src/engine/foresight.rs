//! What is due, what was missed and what is likely next.
