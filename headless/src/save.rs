//! Save states of a run: the machine's own, and the host's part around it.

use std::path::Path;

use evrecomp_common::output::Output;
use evrecomp_common::read;
use evrecomp_runtime::save::{unwrap, wrap};
use evrecomp_runtime::{ContentHash, SaveError};
use serde::{Deserialize, Serialize};

use crate::session::{Saved, encode};
use crate::{AnyGame, Error, Run};

const KIND: u8 = b'h';

/// Version 2 has the layout of version 1, with keys for dialogue choices in the EVD engine's table.
const VERSION: u8 = 2;

/// Far above any real save, which has a few kilobytes.
pub const MAX_MEGABYTES: u64 = 16;

/// The stand-in engine's part follows it.
#[derive(Serialize, Deserialize)]
struct RunV1 {
    game: u64,
    frames: u64,
    edits: u32,
    faults: u64,
    machine: Vec<u8>,
}

/// Whether these bytes are no state of a whole run, but perhaps of a port's machine.
pub fn is_from_a_port(bytes: &[u8]) -> bool {
    unwrap(KIND, VERSION, bytes) == Err(SaveError::OtherKind)
}

impl Run {
    /// The whole run as bytes, which either engine and any build of the same scripts can restore.
    pub fn save(&self) -> Vec<u8> {
        let [machine, host] = self.session.save();
        let (game, frames, faults) = (self.game.hash().0, self.frames, self.faults());
        let run = encode(&RunV1 { game, frames, edits: self.edits, faults, machine });
        wrap(KIND, VERSION, &[run, host].concat())
    }

    /// The run that [`save`](Self::save) gave these bytes for. No script of `game` may differ.
    ///
    /// What a port's `Machine::save` gave is taken too. That run is at frame 0, the stand-in
    /// engine has its defaults, and only the running scripts must be unchanged.
    pub fn restore(game: impl Into<AnyGame>, bytes: &[u8]) -> Result<Run, Error> {
        let game = game.into();
        let (data, is_from_version_1) = match unwrap(KIND, VERSION, bytes) {
            Err(SaveError::Version(1)) => (unwrap(KIND, 1, bytes)?, true),
            Err(SaveError::OtherKind) => {
                let session = game.restore(Saved { machine: bytes, stand_in: None, faults: 0 })?;
                return Ok(Run::of(session, game));
            }
            data => (data?, false),
        };
        let (saved, host) = postcard::take_from_bytes::<RunV1>(data).or(Err(SaveError::Damaged))?;
        if saved.frames.max(saved.faults) > i64::MAX as u64 {
            return Err(SaveError::Damaged.into());
        }
        let (machine, stand_in) = (&saved.machine, Some(host));
        let session = game.restore(Saved { machine, stand_in, faults: saved.faults })?;
        // After the machine, whose error can name the script.
        if game.hash().0 != saved.game {
            return Err(Error::GameChanged { saved: ContentHash(saved.game), found: game.hash() });
        }
        Ok(Run {
            frames: saved.frames,
            edits: saved.edits,
            is_from_version_1,
            ..Run::of(session, game)
        })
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
