//! The shortest route for certain: iterative deepening A* over every key and answer.
//!
//! Nothing is merged but equal states, and the estimate is the distance to the goal's area with
//! every gate open and every roll lucky. It ends in time only if that is near the truth.

use std::time::Instant;

use evrecomp_headless::Input;
use evrecomp_runtime::mm2::world::World;
use rustc_hash::FxHashMap;

use super::keys::{AtInn, Press, Presser};
use super::sweep::{Luck, Sweep};
use super::worker::Worker;
use crate::model::ground::{Gate, View};
use crate::model::home;

/// The search recurses once for each key.
const LONGEST: u32 = 400;

struct Proof<'w, 'a> {
    worker: &'w mut Worker<'a>,
    /// Distances while the player characters are all in their first town, and once they are not.
    guides: [Sweep; 2],
    /// The fewest keys to each state, in this round.
    seen: FxHashMap<u64, u32>,
    inputs: Vec<Input>,
    until: Instant,
}

/// Why a round stops early.
enum Halt {
    Found,
    GaveUp,
}

impl Worker<'_> {
    /// Raises the lower bound until it meets the best route, or until it is too late.
    pub fn prove(&mut self, until: Instant) {
        let (ground, area) = (&self.model.ground, self.model.area);
        let inside =
            ground.layers.views().filter(|(_, view)| area.contains(view.era, view.map, view.cell));
        let targets: Vec<_> = inside.map(|(node, _)| node).collect();
        let guides = [false, true].map(|away| {
            let mut sweep = Sweep::new(ground);
            sweep.run(
                &ground.backward,
                &targets,
                (Luck::Best, 0),
                |gate| away || gate != Gate::AWAY,
                |_| false,
            );
            sweep
        });
        // Only what this search leaves out counts against it.
        let presser = std::mem::replace(&mut self.presser, Presser::new(&self.model.words));
        let (start, shared) = (&self.task.start, self.shared);
        let mut proof =
            Proof { worker: self, guides, seen: Default::default(), inputs: Vec::new(), until };
        for bound in proof.estimate(start).unwrap_or(LONGEST).max(shared.lower_bound())..LONGEST {
            if !proof.worker.presser.was_cut_short {
                shared.raise_lower_bound(bound);
            }
            if shared.keys().is_some_and(|best| best <= bound) {
                break;
            }
            proof.seen.clear();
            match proof.descend(start, 0, bound) {
                Ok(()) => {}
                Err(Halt::Found) => {
                    shared.offer_route(bound, &proof.inputs);
                    break;
                }
                Err(Halt::GaveUp) => break,
            }
        }
        self.presser.presses += presser.presses;
    }
}

impl Proof<'_, '_> {
    /// At least this many more keys are needed, given that the goal is not reached yet.
    fn estimate(&self, world: &World) -> Option<u32> {
        let model = self.worker.model;
        let node = model.ground.layers.node(View::of(world))?;
        let [near, far] = [1, 0].map(|guide| self.guides[guide].distance(node));
        Some(if near == far || home(world) != model.home { near } else { far }?.max(1))
    }

    fn descend(&mut self, world: &World, keys: u32, bound: u32) -> Result<(), Halt> {
        let is_full = self.seen.len() > 200 * self.worker.most_states;
        if is_full
            || self.seen.len().is_multiple_of(64)
                && (self.worker.is_over() || Instant::now() > self.until)
        {
            return Err(Halt::GaveUp);
        }
        for press in Press::all(world) {
            let (mut children, mut found) = (Vec::new(), None);
            let mut presser = std::mem::replace(&mut self.worker.presser, Presser::new(&[]));
            presser.press(world, press, AtInn::Every, &mut |outcome| {
                if self.worker.is_goal(outcome.world) {
                    found = Some(outcome.inputs.to_vec());
                } else if self.estimate(outcome.world).is_some_and(|more| keys + 1 + more <= bound)
                {
                    let known = self.seen.entry(outcome.world.state_hash()).or_insert(u32::MAX);
                    if keys + 1 < *known {
                        *known = keys + 1;
                        children
                            .push((self.worker.spare.copy(outcome.world), outcome.inputs.to_vec()));
                    }
                }
            });
            self.worker.presser = presser;
            if let Some(inputs) = found {
                self.inputs.extend(inputs);
                return Err(Halt::Found);
            }
            for (child, inputs) in children {
                self.inputs.extend(&inputs);
                self.descend(&child, keys + 1, bound)?;
                self.inputs.truncate(self.inputs.len() - inputs.len());
                self.worker.spare.recycle(child);
            }
        }
        Ok(())
    }
}
