//! Shortens a plan by simulated annealing on its stops, each trial being a sketch.
//!
//! Nearly all changes are for the worse. Most are turned down without a sketch, by what their legs
//! took before, or because they begin like a plan that has failed.

use std::hash::{Hash, Hasher};

use evrecomp_runtime::mm2::world::{Roster, World};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};

use super::company::Company;
use super::stop::{Aim, Stop};
use super::worker::Worker;
use crate::model::{ActionId, Means, Model, SiteId};

/// The site of the last stop that had one, and the next action.
pub type Leg = (Option<SiteId>, ActionId);

/// The state before each stop and after the last, with the keys up to there.
struct Sketched {
    stops: Vec<Stop>,
    states: Vec<(Box<World>, u32)>,
    /// The keys of its legs.
    legs: FxHashMap<Leg, u32>,
    /// The hashes of beginnings whose last stop cannot be made, and of plans that miss the goal.
    failed: FxHashSet<u64>,
}

impl Sketched {
    fn keys(&self) -> u32 {
        self.states.last().map_or(0, |state| state.1)
    }
}

fn legs<'a>(model: &'a Model, stops: &'a [Stop]) -> impl Iterator<Item = Leg> + 'a {
    stops.iter().scan(None, |site, stop| {
        let from = *site;
        *site = model[stop.action].site.or(from);
        Some((from, stop.action))
    })
}

fn note_least(known: &mut FxHashMap<Leg, u32>, leg: Leg, keys: u32) {
    known.entry(leg).and_modify(|least| *least = keys.min(*least)).or_insert(keys);
}

/// A hash of each beginning of a plan, from the first stop alone.
fn beginnings(stops: &[Stop]) -> Vec<u64> {
    let hash = |hasher: &mut FxHasher, stop: &Stop| {
        stop.hash(hasher);
        Some(hasher.finish())
    };
    stops.iter().scan(FxHasher::default(), hash).collect()
}

impl Worker<'_> {
    /// The best plan that was met, and its keys by the sketch. `heat` is 1 to stray far.
    pub fn shorten(&mut self, stops: &[Stop], heat: f64) -> Option<(u32, Vec<Stop>)> {
        let states = vec![(Box::new(self.task.start.clone()), 0)];
        let (legs, failed) = Default::default();
        let mut plan = Sketched { stops: Vec::new(), states, legs, failed };
        if !self.adopt(&mut plan, stops, u32::MAX, 0) {
            return None;
        }
        let mut best = (plan.keys(), plan.stops.clone());
        let trials = (200 + 40 * stops.len().pow(2)).min(100_000);
        let hottest = heat * (2.0 + f64::from(plan.keys()) / 100.0);
        for trial in 0..trials {
            if plan.stops.is_empty() || trial % 16 == 0 && self.is_late() {
                break;
            }
            let temperature = hottest * 0.05f64.powf(trial as f64 / trials as f64);
            let most = plan
                .keys()
                .saturating_add((-temperature * self.random.f64().max(1e-9).ln()) as u32);
            // Now and then a change is given the chance to make other legs shorter, as a skill does.
            let hope = (f64::from(plan.keys() / 8) * self.random.f64().powi(40)) as u32;
            let changed = self.vary(&plan);
            if changed != plan.stops
                && self.adopt(&mut plan, &changed, most, hope)
                && (plan.keys(), plan.stops.len()) < (best.0, best.1.len())
            {
                best = (plan.keys(), plan.stops.clone());
            }
        }
        Some(best)
    }

    /// Makes `stops` the plan if they reach the goal within `most` keys. Needless ones are dropped.
    ///
    /// It gives up once the legs to come would have to take `hope` keys fewer than they used to.
    fn adopt(&mut self, plan: &mut Sketched, stops: &[Stop], most: u32, hope: u32) -> bool {
        let model = self.model;
        let same = plan.stops.iter().zip(stops).take_while(|(old, new)| old == new).count();
        let guess = |leg| plan.legs.get(&leg).or(self.legs.get(&leg)).copied().unwrap_or(0);
        let guesses = Vec::from_iter(legs(model, stops).skip(same).map(guess));
        let mut to_come: u32 = guesses.iter().sum();
        let is_promising = |keys: u32, to_come: u32| keys + to_come.saturating_sub(hope) <= most;
        if !is_promising(plan.states[same].1, to_come) {
            return false;
        }
        let hashes = beginnings(stops);
        let whole = !hashes.last().unwrap_or(&0);
        if hashes[same..].iter().chain([&whole]).any(|hash| plan.failed.contains(hash)) {
            return false;
        }
        let (mut kept, mut states) = (Vec::new(), Vec::<(Box<World>, u32)>::new());
        let mut site = stops[..same].iter().rev().find_map(|stop| model[stop.action].site);
        let mut rest = stops[same..].iter().zip(guesses).zip(&hashes[same..]);
        let reached = loop {
            let (before, keys) = states.last().unwrap_or(&plan.states[same]);
            if self.is_goal(before) {
                break true;
            }
            let Some(((&stop, guess), &hash)) = rest.next() else {
                plan.failed.insert(whole);
                break false;
            };
            to_come -= guess;
            if stop.errand(model, before).is_none() {
                continue;
            }
            let (mut world, keys) = (self.spare.copy(before), *keys);
            let more = self.sketch(&mut world, stop);
            kept.push(stop);
            states.push((world, keys + more.unwrap_or(0)));
            let Some(more) = more else {
                plan.failed.insert(hash);
                break false;
            };
            note_least(&mut self.legs, (site, stop.action), more);
            site = model[stop.action].site.or(site);
            if !is_promising(keys + more, to_come) {
                break false;
            }
        };
        if reached {
            plan.stops.splice(same.., kept);
            states = plan.states.splice(same + 1.., states).collect();
            plan.legs.clear();
            for (leg, ends) in legs(model, &plan.stops).zip(plan.states.windows(2)) {
                note_least(&mut plan.legs, leg, ends[1].1 - ends[0].1);
            }
        }
        states.into_iter().for_each(|state| self.spare.recycle(state.0));
        reached
    }

    fn vary(&mut self, plan: &Sketched) -> Vec<Stop> {
        let mut stops = plan.stops.clone();
        let at = self.random.usize(..stops.len());
        match self.random.u8(..100) {
            0..50 => self.shift(&mut stops, at),
            50..58 => {
                self.shift(&mut stops, at);
                let at = self.random.usize(..stops.len());
                self.shift(&mut stops, at);
            }
            58..62 => {
                let end = stops.len().min(at + self.random.usize(2..8));
                stops[at..end].reverse();
            }
            62..68 => _ = stops.remove(at),
            68..72 => {
                stops.remove(at);
                if !stops.is_empty() {
                    stops.remove(if self.random.bool() {
                        at.min(stops.len() - 1)
                    } else {
                        self.random.usize(..stops.len())
                    });
                }
            }
            72..92 => {
                stops[at] = self.substitute(stops[at], &plan.states[at].0);
                if self.random.bool() {
                    self.shift(&mut stops, at);
                }
            }
            _ => {
                let any = self.random.choice(&self.model.offers);
                stops.splice(
                    at..at,
                    any.map(|offer| Stop { action: offer.action, aim: Aim::Fact(offer.fact, 0) }),
                );
                if self.random.bool() {
                    stops.remove(self.random.usize(..stops.len()));
                }
            }
        }
        stops
    }

    /// Moves one stop, or some in a row, mostly not far.
    fn shift(&mut self, stops: &mut Vec<Stop>, at: usize) {
        let length = if self.random.bool() { 1 } else { self.random.usize(2..10) };
        let moved: Vec<_> = stops.drain(at..stops.len().min(at + length)).collect();
        let reach = if self.random.bool() { 6 } else { stops.len() };
        let to = self.random.usize(at.saturating_sub(reach)..=stops.len().min(at + reach));
        stops.splice(to..to, moved);
    }

    /// Another way to the same aim, or a like aim.
    fn substitute(&mut self, stop: Stop, world: &World) -> Stop {
        let model = self.model;
        match stop.aim {
            Aim::Fact(fact, _) if self.random.u8(..5) == 0 => {
                Stop { aim: Aim::Fact(fact, self.random.u8(..8)), ..stop }
            }
            Aim::Fact(fact, _) => self
                .random
                .choice(model.offers_of(fact))
                .map_or(stop, |offer| Stop { action: offer.action, ..stop }),
            Aim::Dismiss(_) => stop,
            Aim::Form(company) => {
                let inns = model.action_ids().filter_map(|id| {
                    if let Means::Inn(map) = model[id].means { Some((id, map + 1)) } else { None }
                });
                let (mut numbers, other_inn) =
                    (company.numbers().to_vec(), self.random.choice(inns.collect::<Vec<_>>()));
                let is_there = |&number: &u8| {
                    world.benched(number).is_none() || world.is_for_hire(number, company.town)
                };
                match (
                    self.random.u8(..4),
                    self.random.choice((0..Roster::COUNT).filter(is_there).collect::<Vec<_>>()),
                ) {
                    (0, _) => {
                        return other_inn.map_or(stop, |(action, town)| Stop {
                            action,
                            aim: Aim::Form(Company::new(town, numbers)),
                        });
                    }
                    (1, _) if numbers.len() > 1 => {
                        _ = numbers.remove(self.random.usize(..numbers.len()))
                    }
                    (_, one) => {
                        numbers.retain(|&number| Some(number) != one);
                        let to = self.random.usize(..=numbers.len());
                        numbers.splice(to..to, one);
                    }
                }
                Stop { aim: Aim::Form(Company::new(company.town, numbers)), ..stop }
            }
        }
    }
}
