//! The search: find a plan, shorten it, walk it, and begin again from one of the best.
//!
//! | Level | Module | One move |
//! |---|---|---|
//! | Keys | `keys`, `walk`, `prove` | A key and its answers, on the real world |
//! | Stops | `sketch`, `find`, `shorten` | A trigger, an inn, a spell or a rest, with the walk there |

mod company;
mod find;
pub mod keys;
pub mod outlook;
mod prove;
mod shorten;
mod sketch;
mod stop;
mod sweep;
mod walk;
pub mod worker;

use std::sync::atomic::Ordering::Relaxed;

use find::{Mode, Trip};
use outlook::Leaning;
use stop::Stop;
use walk::{Care, Walked};
use worker::{KEPT_PLANS, Worker};

use crate::model::NeedId;
use crate::model::ground::Gate;

/// After this many rounds without a shorter route, more time would not help.
const MOST_IDLE_ROUNDS: u32 = 400;

impl Worker<'_> {
    /// Works until the time is up. The one that `proves` spends up to half of it on that.
    pub fn work(&mut self, mut proves: bool, must_gamble: bool) {
        let (shared, mut failures) = (self.shared, 0);
        for round in 0.. {
            let gambles = must_gamble
                || round > 0 && self.random.u8(..if failures > 1 { 3 } else { 12 }) == 0;
            let noise = if round == 0 && proves { 0.0 } else { 3.0 * self.random.f64() };
            let weights = self
                .model
                .actions
                .iter()
                .map(|_| 1.0 + noise * self.random.f64().powi(2))
                .collect();
            let is_first = shared.keys().is_none();
            let found = self.round(
                &Leaning { weights, gambles },
                if is_first { 400 << (failures / 2).min(8) } else { 200 },
            );
            failures += u32::from(!found);
            shared.presses.fetch_add(std::mem::take(&mut self.presser.presses), Relaxed);
            if proves && round == 1 {
                // Far from the lower bound there is no hope, and a short try will do.
                self.prove(
                    std::time::Instant::now()
                        + (shared.after(0.01) - shared.began)
                            .min(std::time::Duration::from_secs(1)),
                );
                if shared.keys().is_none_or(|keys| keys <= shared.lower_bound() + 30) {
                    self.prove(shared.after(if shared.keys().is_some() { 0.6 } else { 0.2 }));
                }
                proves = false;
            }
            let mut findings = shared.findings();
            findings.idle_rounds += 1;
            let is_idle = findings.idle_rounds > MOST_IDLE_ROUNDS && !proves;
            let has_route = findings.route.is_some();
            drop(findings);
            if is_idle || self.is_over() || self.is_late() && has_route {
                break;
            }
        }
        let stops = shared.findings().stops.clone();
        self.follow(&stops, Care::BEST);
        shared.presses.fetch_add(self.presser.presses, Relaxed);
    }

    /// Says whether it came to the goal.
    fn round(&mut self, leaning: &Leaning, turns: usize) -> bool {
        let plans = self.shared.findings().plans.clone();
        let is_fresh = plans.is_empty() || self.random.u8(..4) == 0;
        let mut stops = if is_fresh {
            Vec::new()
        } else {
            plans[self.random.usize(..plans.len()).min(self.random.usize(..plans.len()))].1.clone()
        };
        // Some stops are forgotten, for the search to make up for in another way.
        for _ in 0..if stops.is_empty() { 0 } else { self.random.usize(..4) } {
            let at = self.random.usize(..stops.len().max(1));
            stops.drain(at.min(stops.len())..stops.len().min(at + self.random.usize(1..4)));
        }
        let later = stops
            .split_off(self.random.usize(..=stops.len()).min(self.random.usize(..=stops.len())));
        // Only a walked trip is a route, and there is to be one as soon as can be.
        let mode = if self.shared.keys().is_none() { Mode::Walked } else { Mode::Sketched };
        let mut trip = self.resume(self.set_out(), &stops, mode);
        for _ in 0..if plans.is_empty() { 0 } else { self.random.usize(..3) } {
            let wished = self
                .wish()
                .and_then(|wish| self.find(trip.clone(), Some(wish), leaning, (30, mode)));
            trip = wished.unwrap_or(trip);
        }
        let Some(mut trip) = self.complete(trip, &later, leaning, (turns, mode)) else {
            return false;
        };
        if mode == Mode::Walked {
            self.shared.offer_trip(trip.end.keys, &trip.end.inputs(), &trip.stops);
            // Sketches and walks drift apart, as in whose pack has room, so each mends the other's plans.
            trip = self
                .complete(self.set_out(), &trip.stops, leaning, (turns, Mode::Sketched))
                .unwrap_or(trip);
        }
        let heat = if is_fresh { 1.0 } else { 0.2 + 0.6 * self.random.f64() };
        let (keys, mut stops) =
            self.shorten(&trip.stops, heat).unwrap_or((trip.end.keys, trip.stops));
        // Only a plan that can be walked is worth going on from.
        if plans.len() >= KEPT_PLANS && plans.iter().all(|plan| plan.0 <= keys) {
            return true;
        }
        let best = self.shared.keys().unwrap_or(u32::MAX);
        let walked = self.follow(&stops, Care::GOOD).or_else(|| {
            let Trip { stops: mended, end } =
                self.complete(self.set_out(), &stops, leaning, (turns, Mode::Walked))?;
            self.shared.offer_trip(end.keys, &end.inputs(), &mended);
            stops = mended;
            Some(end.keys)
        });
        if let Some(walked) = walked
            && self.shared.offer_plan(keys.max(walked - walked / 50), &stops)
            // Luck saves up to an eighth.
            && walked - walked / 8 < best
        {
            self.follow(&stops, Care::BEST);
        }
        true
    }

    fn set_out(&self) -> Trip {
        Trip { stops: Vec::new(), end: Walked::start(&self.task.start) }
    }

    /// Makes what it can of `stops`, and finds the rest of the way to the goal.
    fn complete(
        &mut self,
        trip: Trip,
        stops: &[Stop],
        leaning: &Leaning,
        effort: (usize, Mode),
    ) -> Option<Trip> {
        let trip = self.resume(trip, stops, effort.1);
        self.find(trip, None, leaning, effort)
    }

    /// Something that would open a way, which the goal does not need but may be reached sooner with.
    /// What opens many ways is wished for often.
    fn wish(&mut self) -> Option<NeedId> {
        let gated = &self.model.regions.gated;
        let weight = |gate: usize| {
            if gate > Gate::REST.index() { (gated[gate].len() as f64).powf(0.75) } else { 0.0 }
        };
        let mut left = self.random.f64() * (0..gated.len()).map(weight).sum::<f64>();
        let chosen = (0..gated.len()).find(|&gate| {
            left -= weight(gate);
            left < 0.0
        });
        Some(self.model.gates[chosen?])
    }

    /// Makes those of the stops that can still be made, and that leave the goal in reach.
    fn resume(&mut self, mut trip: Trip, stops: &[Stop], mode: Mode) -> Trip {
        let leaning = Leaning { weights: vec![1.0; self.model.actions.len()], gambles: true };
        for &stop in stops {
            let world = &trip.end.world;
            if !self.is_goal(world)
                && stop.errand(self.model, world).is_some()
                && let Some(end) = self.advance(&trip.end, stop, mode)
                && (self.is_goal(&end.world)
                    || outlook::Outlook::new(self.model, &end.world, &leaning)
                        .can_meet(self.model.goal))
            {
                trip.stops.push(stop);
                trip.end = end;
            }
        }
        trip
    }

    /// Walks a plan, offers the route, and gives its keys.
    fn follow(&mut self, stops: &[Stop], care: Care) -> Option<u32> {
        let mut ends = vec![Walked::start(&self.task.start)];
        for &stop in stops {
            // More tries at each view can use up the states before the end is in sight.
            let walked = self.walk(&ends, stop, care);
            ends = if walked.is_empty() { self.walk(&ends, stop, Care::QUICK) } else { walked };
            if let Some(end) = ends.iter().find(|end| self.is_goal(&end.world)) {
                self.shared.offer_trip(end.keys, &end.inputs(), stops);
                return Some(end.keys);
            }
            if ends.is_empty() {
                break;
            }
        }
        None
    }
}
