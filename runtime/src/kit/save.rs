//! Save states: the cells, and some threads in terms that fit either engine and any build.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::{Game, Machine, ScriptId, State, Thread};
use crate::save::{PositionV1, open, seal};
use crate::{ContentHash, SaveError};

const KIND: u8 = b'K';

#[derive(Serialize, Deserialize)]
struct SaveV1 {
    machine: String,
    banks: Vec<Vec<u32>>,
    /// Each script and, if it is suspended, its source's hash and where.
    threads: Vec<(u32, Option<(ContentHash, PositionV1)>)>,
}

impl<M: Machine> Game<M> {
    /// A save state with the cells and these threads. It fails if a thread was suspended in other
    /// code than this game's.
    pub fn save(&self, state: &State<M>, threads: &[Thread]) -> Result<Vec<u8>, SaveError> {
        let thread = |&thread: &Thread| {
            let script = thread.script();
            if thread == Thread::new(script) {
                return Ok((script.0, None));
            }
            let place = self.content_hash(script).zip(self.position(thread).map(Into::into));
            Ok((script.0, Some(place.ok_or_else(|| changed(script))?)))
        };
        let save = SaveV1 {
            machine: M::TABLE.id.into(),
            banks: (0..M::TABLE.banks.len()).map(|index| state.bank(index).to_vec()).collect(),
            threads: threads.iter().map(thread).collect::<Result<_, _>>()?,
        };
        Ok(seal(KIND, 1, &save))
    }

    /// The cells and threads of a save state.
    pub fn restore(&self, bytes: &[u8]) -> Result<(State<M>, Vec<Thread>), SaveError> {
        let save: SaveV1 = open(KIND, 1, bytes)?;
        if save.machine != M::TABLE.id || save.banks.len() != M::TABLE.banks.len() {
            return Err(SaveError::OtherKind);
        }
        let mut state = State::default();
        for (index, bank) in save.banks.iter().enumerate() {
            state.set_bank(index, bank.iter().copied());
            if state.bank(index) != bank {
                return Err(SaveError::Damaged);
            }
        }
        let thread = |&(script, place): &(u32, Option<(ContentHash, PositionV1)>)| {
            let script = ScriptId(script);
            let Some((hash, position)) = place else { return Ok(Thread::new(script)) };
            if self.content_hash(script) != Some(hash) {
                return Err(changed(script));
            }
            let position = position.into();
            let missing = || SaveError::NoResumePoint { script: script.0.to_string(), position };
            self.thread_at(script, position).ok_or_else(missing)
        };
        Ok((state, save.threads.iter().map(thread).collect::<Result<_, _>>()?))
    }
}

fn changed(script: ScriptId) -> SaveError {
    SaveError::ScriptChanged { script: script.0.to_string() }
}
