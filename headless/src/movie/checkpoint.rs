//! A state hash in a movie, with short hashes of its parts to tell what differs.

use std::fmt;

use crate::Run;
use crate::expr::{Scanner, SyntaxError};

#[derive(Clone)]
pub struct Checkpoint {
    pub hash: u64,
    parts: Vec<(String, u16)>,
}

impl Checkpoint {
    pub fn of(run: &Run) -> Checkpoint {
        let parts = run.session.parts().into_iter().map(|(name, hash)| (name.into(), hash as u16));
        Checkpoint { hash: run.state_hash(), parts: parts.collect() }
    }

    pub fn read(scanner: &mut Scanner<'_>) -> Result<Checkpoint, SyntaxError> {
        let mut checkpoint = Checkpoint { hash: scanner.hash(16)?, parts: Vec::new() };
        while let Some(name) = scanner.word() {
            if !scanner.eat("=") {
                return Err(scanner.expected("`=`"));
            }
            checkpoint.parts.push((name.to_lowercase(), scanner.hash(4)? as u16));
        }
        Ok(checkpoint)
    }

    /// The names of the parts that both have, with other hashes.
    pub fn differing<'a>(&'a self, other: &'a Checkpoint) -> impl Iterator<Item = &'a str> {
        let differs = |(name, hash): &&(String, u16)| {
            other.parts.iter().any(|(other, theirs)| name == other && hash != theirs)
        };
        self.parts.iter().filter(differs).map(|(name, _)| name.as_str())
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "checkpoint {:016x}", self.hash)?;
        self.parts.iter().try_for_each(|(name, hash)| write!(f, " {name}={hash:04x}"))
    }
}
