//! Save states of a world.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::task::Cause;
use super::*;
use crate::SaveError;
use crate::save::{exactly, open, seal};

const KIND: u8 = b'w';

#[derive(Serialize, Deserialize)]
struct WorldV1 {
    machine: Vec<u8>,
    facing: u8,
    /// In the order of `counters`.
    counters: [u8; 8],
    years: [u16; 9],
    bench: Vec<Vec<u8>>,
    task: Task,
}

#[rustfmt::skip]
fn counters(j: &mut Journey) -> [&mut u8; 8] {
    [
        &mut j.clock, &mut j.near, &mut j.far, &mut j.light,
        &mut j.magic, &mut j.waterwalk, &mut j.guard, &mut j.shelter,
    ]
}

impl World {
    /// Everything that can change, as bytes, at any prompt. The atlas is not among them.
    pub fn save(&self) -> Vec<u8> {
        let records = (0..Roster::COUNT).filter_map(|number| self.bench.record(number));
        let saved = WorldV1 {
            machine: self.machine.save(),
            facing: self.journey.facing as u8,
            counters: counters(&mut self.journey.clone()).map(|counter| *counter),
            years: self.journey.years,
            bench: records.map(|record| record.to_vec()).collect(),
            task: self.task,
        };
        seal(KIND, 1, &saved)
    }

    /// The world that [`save`](Self::save) gave these bytes for, as [`Machine::restore`].
    pub fn restore(game: &Game, atlas: &Atlas, bytes: &[u8]) -> Result<World, SaveError> {
        let saved: WorldV1 = open(KIND, 1, bytes)?;
        let machine = Machine::restore(game, &saved.machine)?;
        let in_script =
            matches!(saved.task, Task::Script | Task::Fight { cause: Cause::Script, .. });
        if in_script != machine.request().is_some() {
            return Err(SaveError::Damaged);
        }
        let facing = *Facing::ALL.get(usize::from(saved.facing)).ok_or(SaveError::Damaged)?;
        let mut journey = Journey { facing, years: saved.years, ..Journey::default() };
        counters(&mut journey).into_iter().zip(saved.counters).for_each(|(kept, n)| *kept = n);
        let records = saved.bench.into_iter().map(exactly).collect::<Result<_, _>>()?;
        let bench = Roster::new(exactly(records)?);
        Ok(World { machine, atlas: atlas.clone(), journey, bench, task: saved.task })
    }
}
