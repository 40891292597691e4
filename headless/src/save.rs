//! Save states of a run: the machine's own, and the host's part around it.

use std::path::Path;
use std::sync::Arc;

use evrecomp_common::output::Output;
use evrecomp_common::read;
use evrecomp_runtime::mm2::Facing;
use evrecomp_runtime::save::{open, seal};
use evrecomp_runtime::{self as runtime, ContentHash, SaveError};
use serde::{Deserialize, Serialize};

use crate::games::{evd, mm2};
use crate::run::Session;
use crate::{AnyGame, Error, Run};

const KIND: u8 = b'h';

/// Version 2 has the layout of version 1, with keys for dialogue choices in the EVD engine's table.
const VERSION: u8 = 2;

/// Far above any real save, which has a few kilobytes.
pub const MAX_MEGABYTES: u64 = 16;

#[derive(Serialize, Deserialize)]
struct RunV1 {
    game: u64,
    frames: u64,
    edits: u32,
    faults: u64,
    machine: Vec<u8>,
    host: HostV1,
}

#[derive(Serialize, Deserialize)]
enum HostV1 {
    Evd { engine: Vec<(evd::Key, i32)> },
    Mm2 { gates: Option<Vec<u8>>, facing: u8, keys: bool },
}

impl Run {
    /// The whole run as bytes, which either engine and any build of the same scripts can restore.
    pub fn save(&self) -> Vec<u8> {
        let (machine, host) = match &self.session {
            Session::Evd(session) => {
                (session.machine.save(), HostV1::Evd { engine: session.engine.entries().into() })
            }
            Session::Mm2(mm2::Session { machine, world, facing, keys, .. }) => {
                let gates = world.gates.map(Vec::from);
                (machine.save(), HostV1::Mm2 { gates, facing: *facing as u8, keys: *keys })
            }
        };
        let (game, frames, faults) = (self.game().hash().0, self.frames, self.faults());
        seal(KIND, VERSION, &RunV1 { game, frames, edits: self.edits, faults, machine, host })
    }

    /// The run that [`save`](Self::save) gave these bytes for. No script of `game` may differ.
    pub fn restore(game: impl Into<AnyGame>, bytes: &[u8]) -> Result<Run, Error> {
        let (saved, is_from_version_1): (RunV1, _) = match open(KIND, VERSION, bytes) {
            Err(SaveError::Version(1)) => (open(KIND, 1, bytes)?, true),
            saved => (saved?, false),
        };
        let game = game.into();
        let faults = saved.faults;
        if saved.frames.max(faults) > i64::MAX as u64 {
            return Err(SaveError::Damaged.into());
        }
        let session = match (&game, saved.host) {
            (AnyGame::Evd(game), HostV1::Evd { engine: entries }) => {
                let machine = runtime::evd::Machine::restore(game, &saved.machine)?;
                let mut engine = evd::Engine::default();
                // In any other order, each entry would move all the others.
                if !entries.is_sorted_by_key(|entry| entry.0) {
                    return Err(SaveError::Damaged.into());
                }
                entries.into_iter().for_each(|(key, number)| _ = engine.set(key, number));
                Session::Evd(evd::Session::of(machine, engine, faults))
            }
            (AnyGame::Mm2(game), HostV1::Mm2 { gates, facing, keys }) => {
                let machine = runtime::mm2::Machine::restore(game, &saved.machine)?;
                let gates = gates.map(mm2::Gates::try_from).transpose();
                let world = Arc::new(mm2::World::new(game, gates.or(Err(SaveError::Damaged))?));
                let facing = *Facing::ALL.get(usize::from(facing)).ok_or(SaveError::Damaged)?;
                Session::Mm2(mm2::Session { machine, world, facing, keys, faults })
            }
            _ => return Err(SaveError::OtherKind.into()),
        };
        // After the machine, whose error can name the script.
        if game.hash().0 != saved.game {
            return Err(Error::GameChanged { saved: ContentHash(saved.game), found: game.hash() });
        }
        Ok(Run { session, frames: saved.frames, edits: saved.edits, is_from_version_1 })
    }

    /// Writes a save state. A crash leaves the old file or the new one, never a part.
    pub fn save_file(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        Output::new(path.as_ref(), true).write(&self.save()).map_err(Error::in_file(path.as_ref()))
    }

    /// Reads a save state.
    pub fn restore_file(game: impl Into<AnyGame>, path: impl AsRef<Path>) -> Result<Run, Error> {
        let restore = || Run::restore(game, &read::bytes(path.as_ref(), MAX_MEGABYTES << 20)?);
        restore().map_err(Error::in_file(path.as_ref()))
    }
}
