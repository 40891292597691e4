//! The tools as plain data, so that each can run in the command line or in a compiled driver.

use serde::{Deserialize, Serialize};

use crate::AnyGame;

/// One game on each engine.
pub struct Engines {
    /// Only a driver program has this.
    pub compiled: Option<AnyGame>,
    pub interpreted: AnyGame,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {}

impl Job {
    /// Does the job, printing its results and errors, and returns the exit code.
    pub fn run(self, _engines: &Engines) -> u8 {
        match self {}
    }
}
