//! Versioned, checksummed records over any byte stream.
