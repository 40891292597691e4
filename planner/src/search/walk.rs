//! The real keys from one stop to the next: A* on whole worlds, guided by distances on the ground.
//!
//! Every state has been simulated, rolls and all, so a walk that is found is right. Only a few
//! states are kept for each view, which makes the cost depend on the maps and not on the seeds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::rc::Rc;

use evrecomp_headless::Input;
use evrecomp_runtime::mm2::Member;
use evrecomp_runtime::mm2::world::{Key, Map, World};
use rustc_hash::FxHashMap;

use super::keys::{Outcome, Press};
use super::stop::{Aim, Errand, Stop, has_loss};
use super::sweep::Luck;
use super::worker::Worker;
use crate::model::Means;
use crate::model::fact::Measure;
use crate::model::ground::{Gate, HOME_ERA, Node, View};

/// Three rests make a day, and 180 days a year.
const MOST_RESTS: usize = 3 * 181;

/// A state, and how the party came to it.
#[derive(Clone)]
pub struct Walked {
    pub world: World,
    pub keys: u32,
    trail: Option<Rc<Trail>>,
}

struct Trail {
    before: Option<Rc<Trail>>,
    inputs: Vec<Input>,
}

/// One link at a time, since a long chain would exhaust the stack.
impl Drop for Trail {
    fn drop(&mut self) {
        while let Some(mut trail) = self.before.take().and_then(Rc::into_inner) {
            self.before = trail.before.take();
        }
    }
}

impl Walked {
    pub fn start(world: &World) -> Walked {
        Walked { world: world.clone(), keys: 0, trail: None }
    }

    pub fn inputs(&self) -> Vec<Input> {
        let trails = std::iter::successors(self.trail.as_deref(), |trail| trail.before.as_deref());
        trails
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .flat_map(|trail| trail.inputs.iter().copied())
            .collect()
    }
}

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Care {
    /// How many ends are kept, for the next walk to choose from.
    pub width: usize,
    /// How many states are tried at each view.
    pub tries: u16,
    /// How many states are tried in all.
    pub states: usize,
    pub luck: Luck,
}

impl Care {
    pub const QUICK: Care = Care { width: 1, tries: 2, states: 20_000, luck: Luck::Usual };
    pub const GOOD: Care = Care { width: 6, tries: 4, states: 40_000, luck: Luck::Usual };
    pub const BEST: Care = Care { width: 24, tries: 24, states: 80_000, luck: Luck::Best };
}

/// An end that takes this many keys more than the best can still turn out better.
const SLACK: u32 = 2;

struct State {
    world: Option<Box<World>>,
    /// An index of a state, or else of a source.
    parent: Result<u32, usize>,
    inputs: Range<u32>,
    keys: u32,
    /// Whether the party has been on another map, so that events are back.
    has_left: bool,
    node: Node,
}

#[derive(Default)]
struct Frontier {
    states: Vec<State>,
    inputs: Vec<Input>,
    /// By the estimate of the whole, and then the farthest along.
    open: BinaryHeap<(Reverse<u32>, u32, Reverse<u32>)>,
    tried: FxHashMap<(Node, [bool; 2]), u16>,
    /// The fewest keys for each view, seed and cell byte.
    known: FxHashMap<(Node, u32, u8, [bool; 2]), u32>,
    ends: Vec<u32>,
}

impl Frontier {
    fn add(&mut self, mut state: State, inputs: &[Input]) -> u32 {
        state.inputs = self.inputs.len() as u32..(self.inputs.len() + inputs.len()) as u32;
        self.inputs.extend(inputs);
        self.states.push(state);
        self.states.len() as u32 - 1
    }

    fn walked(&self, end: u32, sources: &[Walked]) -> Walked {
        let (mut parts, mut at) = (Vec::new(), Ok(end));
        let source = loop {
            let State { inputs, parent, .. } = match at {
                Ok(index) => &self.states[index as usize],
                Err(source) => break &sources[source],
            };
            parts.push(&self.inputs[inputs.start as usize..inputs.end as usize]);
            at = *parent;
        };
        parts.reverse();
        let trail = Some(Rc::new(Trail { before: source.trail.clone(), inputs: parts.concat() }));
        let end = &self.states[end as usize];
        Walked {
            world: World::clone(end.world.as_ref().expect("an end keeps its world")),
            keys: end.keys,
            trail,
        }
    }
}

fn has_slept(before: &World, after: &World) -> bool {
    after.journey().clock.wrapping_sub(before.journey().clock) == 85
}

/// Whether a roll has cost what the plan may need later, although another key could have drawn it.
fn is_wasteful(before: &World, key: Key, after: &World) -> bool {
    let (old, new) = (before.state(), after.state());
    let able = |party: &[Member]| party.iter().filter(|member| member.is_able()).count();
    match key {
        Key::Rest => {
            let costs_wages = old.party().iter().any(Member::is_hireling);
            costs_wages && has_slept(before, after) && new.era == old.era
        }
        Key::Bash | Key::Unlock => able(new.party()) < able(old.party()),
        _ => false,
    }
}

impl Worker<'_> {
    /// The states after a stop, the shortest first. There are none if it cannot be done.
    pub fn walk(&mut self, sources: &[Walked], stop: Stop, care: Care) -> Vec<Walked> {
        let Some(errand) = stop.errand(self.model, &sources[0].world) else {
            return sources.to_vec();
        };
        let usual = Care { luck: Luck::Usual, ..care };
        let mut ends = self.search(sources, stop, &errand, usual, u32::MAX);
        if let Some(best) = ends.first().filter(|_| care.luck == Luck::Best) {
            let lucky = self.search(sources, stop, &errand, care, best.keys - 1);
            ends.splice(..0, lucky);
        }
        if matches!(stop.aim, Aim::Fact(fact, _) if matches!(self.model[fact].test.measure, Measure::Day { .. }))
        {
            for _ in 0..MOST_RESTS {
                match ends.first() {
                    Some(end)
                        if !self.is_goal(&end.world)
                            && stop.errand(self.model, &end.world).is_some() =>
                    {
                        ends = self.search(&ends, stop, &errand, Care::QUICK, u32::MAX)
                    }
                    _ => return ends,
                }
            }
            ends.clear();
        }
        ends
    }

    fn search(
        &mut self,
        sources: &[Walked],
        stop: Stop,
        errand: &Errand<'_>,
        care: Care,
        mut most: u32,
    ) -> Vec<Walked> {
        let (model, first) = (self.model, &sources[0].world);
        let (action, ground) = (&model[stop.action], &model.ground);
        let node_of = |world: &World| ground.layers.node(View::of(world));
        if let Some(site) = action.site {
            let (open, start) = (self.open_gates(first), node_of(first));
            let reach = (care.luck, if care.width == 1 { 6 } else { 12 });
            // From home, a way through another era is rare, and would have all the eras swept.
            let mut sweep = |rests: bool| {
                let passes = |gate: Gate| open[gate.index()] && (rests || gate != Gate::REST);
                let is_start = |node| Some(node) == start;
                self.sweep
                    .run(&ground.backward, &model[site].nodes, reach, passes, is_start)
                    .is_some()
            };
            if !(first.state().era == HOME_ERA && sweep(false) || sweep(true)) {
                return Vec::new();
            }
        }
        let mut frontier = Frontier::default();
        for (index, source) in sources.iter().enumerate() {
            let Some(node) = node_of(&source.world) else { continue };
            let world = Some(self.spare.copy(&source.world));
            let state = State {
                world,
                parent: Err(index),
                inputs: 0..0,
                keys: source.keys,
                has_left: false,
                node,
            };
            let added = frontier.add(state, &[]);
            self.open(&mut frontier, added, action.site.is_some());
        }
        let mut left = if action.site.is_some() { care.states.min(self.most_states) } else { 500 };
        let (mut presses, mut outcomes) = (Vec::new(), Vec::new());
        while let Some((Reverse(estimate), keys, Reverse(index))) = frontier.open.pop() {
            if estimate > most || left == 0 || left % 256 == 0 && self.is_over() {
                break;
            }
            let state = &mut frontier.states[index as usize];
            let (world, node, has_left) =
                (state.world.take().expect("a state is tried once"), state.node, state.has_left);
            let era_left = world.state().era != HOME_ERA;
            let allowed = care.tries * if ground.chancy[node.index()] { 12 } else { 1 };
            let tried = frontier
                .tried
                .entry((node, [has_left, world.state().loot.is_empty()]))
                .or_default();
            if *tried < allowed {
                (*tried, left) = (*tried + 1, left - 1);
                presses.extend(Press::STEPS.into_iter().chain(Press::at_door(&world)));
                match (action.means, stop.aim) {
                    (Means::Cast(cast), _) => presses.extend(Press::casts(&world, cast)),
                    (_, Aim::Dismiss(number)) => presses.extend(
                        Press::dismissals(&world)
                            .filter(|found| found.0 == number)
                            .map(|found| found.1),
                    ),
                    _ => {}
                }
                presses.extend((!world.state().loot.is_empty()).then_some(Press::of(Key::Search)));
                presses.extend(
                    (era_left || action.means == Means::Rest).then(|| Press::rest(&world, true)),
                );
                presses.extend(
                    (world.state().here >= Map::EVENT && estimate == keys + 1)
                        .then(|| Press::rest(&world, false)),
                );
            }
            for press in presses.drain(..) {
                let (task, mut done, mut views) = (self.task, Vec::new(), [None; 12]);
                self.presser.press(&world, press, errand.inn, &mut |outcome: Outcome<'_>| {
                    let slept = action.means == Means::Rest && has_slept(&world, outcome.world);
                    let (is_goal, node) = (task.is_reached(outcome.world), node_of(outcome.world));
                    if !is_goal && has_loss(&world, outcome.world) {
                        return;
                    }
                    let is_end = is_goal || slept || errand.is_done(&outcome);
                    if !is_end && is_wasteful(&world, press.key, outcome.world) {
                        return;
                    }
                    // Of the answers that lead to one place, the first has changed least. Another
                    // may have left loot there.
                    let Some(node) = node else { return };
                    let view = Some((node, outcome.world.state().loot.is_empty()));
                    let place = views.iter_mut().find(|seen| seen.is_none() || **seen == view);
                    if !is_end && place.is_none_or(|seen| std::mem::replace(seen, view).is_some()) {
                        return;
                    }
                    let has_left = has_left || outcome.world.state().screen != first.state().screen;
                    let state = State {
                        world: Some(self.spare.copy(outcome.world)),
                        parent: Ok(index),
                        inputs: 0..0,
                        keys: keys + 1,
                        has_left,
                        node,
                    };
                    let added = frontier.add(state, outcome.inputs);
                    match is_end {
                        true if is_goal => done.insert(0, (added, true)),
                        true => done.push((added, false)),
                        false => outcomes.push(added),
                    }
                });
                if let Some(&(first_end, is_goal)) = done.first() {
                    frontier.ends.push(if is_goal {
                        first_end
                    } else {
                        done[errand.passes_over() % done.len()].0
                    });
                    let enough = frontier.ends.len() >= 2 * care.width - 1;
                    most = most.min(if enough { keys } else { keys + 1 + SLACK });
                }
                outcomes
                    .drain(..)
                    .for_each(|added| self.open(&mut frontier, added, action.site.is_some()));
            }
            self.spare.recycle(world);
        }
        let mut ends = std::mem::take(&mut frontier.ends);
        ends.sort_by_key(|&end| frontier.states[end as usize].keys);
        let mut seen = Vec::new();
        ends.retain(|&end| {
            let State { world, node, .. } = &frontier.states[end as usize];
            let sameness = (*node, world.as_ref().map(|world| world.state().random));
            let is_new = !seen.contains(&sameness) && seen.len() < care.width;
            seen.extend(is_new.then_some(sameness));
            is_new
        });
        let walked = ends.into_iter().map(|end| frontier.walked(end, sources)).collect();
        frontier
            .states
            .into_iter()
            .filter_map(|state| state.world)
            .for_each(|world| self.spare.recycle(world));
        walked
    }

    /// Puts a state in the queue, unless it is no better than one that was.
    fn open(&mut self, frontier: &mut Frontier, index: u32, guided: bool) {
        let state = &mut frontier.states[index as usize];
        let Some(world) = state.world.take() else { return };
        let distance = match if guided { self.sweep.distance(state.node) } else { Some(1) } {
            // What is wanted may lie at the party's feet.
            _ if !world.state().loot.is_empty() && state.parent.is_ok() => Some(1),
            distance => distance,
        };
        let marks = [state.has_left, world.state().loot.is_empty()];
        let sameness = (state.node, world.state().random.0, world.state().here, marks);
        let known = frontier.known.entry(sameness).or_insert(u32::MAX);
        match distance.filter(|_| state.keys < *known) {
            Some(distance) => {
                (*known, state.world) = (state.keys, Some(world));
                frontier.open.push((Reverse(state.keys + distance), state.keys, Reverse(index)));
            }
            None => self.spare.recycle(world),
        }
    }
}
