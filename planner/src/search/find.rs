//! Finds a first plan: greedy best-first search over stops, by the length of the relaxed plan.
//!
//! Stops that the relaxed plan asks for have a queue of their own, nearest first. When that gains
//! nothing, every second turn dives on from the latest state, since a plan often has to get longer
//! before it gets shorter. Later, all other stops that can matter get every fourth turn, which finds
//! what the relaxation is blind to, such as whose pack an item must go into. States that agree in
//! all that matters are one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::{BuildHasher, Hash, Hasher};

use evrecomp_runtime::mm2::world::World;
use evrecomp_runtime::mm2::{Field, Member};
use rustc_hash::{FxBuildHasher, FxHashSet, FxHasher};

use super::company::Company;
use super::keys::Press;
use super::outlook::{Agenda, Leaning, Outlook};
use super::stop::{Aim, Stop};
use super::sweep::Luck;
use super::walk::{Care, Walked};
use super::worker::Worker;
use crate::model::fact::Measure;
use crate::model::ground::View;
use crate::model::{Means, NeedId};

/// The most ways to one fact that count as asked for.
const MOST_CHOICES: usize = 3;

/// Stops that are more keys away than this count as equally far.
const NEAR: u16 = 40;
/// How many turns without progress pass before stops are tried that were not asked for.
const PATIENCE: usize = 24;
/// How often one search fetches a hireling to carry an item.
const MOST_PORTERS: usize = 8;
/// How many stops a dive makes without progress.
const DEEPEST_DIVE: u32 = 14;

/// Stops, and the state that they lead to.
#[derive(Clone)]
pub struct Trip {
    pub stops: Vec<Stop>,
    pub end: Walked,
}

/// How a trip is made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Walked,
    /// It has no keys then, only their count.
    Sketched,
}

struct Step {
    trip: Trip,
    /// The shortest agenda on the way here, and how much has been done since.
    best: u32,
    stale: u32,
    /// The stops that were not asked for, the next one last.
    others: Vec<Stop>,
}

#[derive(Default)]
struct Queues {
    steps: Vec<Step>,
    /// Those that were asked for and are not yet tried, each with its step.
    stops: Vec<Option<(usize, Stop)>>,
    /// Indexes of stops from the latest steps, the next one last.
    dive: Vec<usize>,
    /// The shortest agenda so far.
    best: Option<u32>,
    /// By promise and by distance: an index of a stop.
    asked: BinaryHeap<Reverse<(u32, u32, usize)>>,
    /// By promise: an index of a step.
    others: BinaryHeap<Reverse<(u32, u32, usize)>>,
    seen: FxHashSet<u64>,
}

impl Queues {
    /// A step, a stop from there, and how stale that makes it. `idle` counts the turns since the
    /// shortest agenda so far was met.
    fn next(&mut self, idle: usize) -> Option<(usize, Stop, u32)> {
        while idle > PATIENCE && idle % 4 == 3 || self.asked.is_empty() {
            let Some(&Reverse((.., step))) = self.others.peek() else { break };
            match self.steps[step].others.pop() {
                Some(stop) => return Some((step, stop, 4)),
                None => _ = self.others.pop(),
            }
        }
        loop {
            let dive = self.dive.pop_if(|_| idle > 3 && idle.is_multiple_of(2));
            let Some(index) = dive.or_else(|| Some(self.asked.pop()?.0.2)) else {
                return if self.others.is_empty() { None } else { self.next(idle) };
            };
            if let Some((step, stop)) = self.stops[index].take() {
                return Some((step, stop, 1));
            }
        }
    }
}

impl Worker<'_> {
    /// Goes on from `trip` until the goal is reached or, if there is one, `wish` is met. It gives up
    /// after this many `turns` without progress.
    pub fn find(
        &mut self,
        trip: Trip,
        wish: Option<NeedId>,
        leaning: &Leaning,
        (turns, mode): (usize, Mode),
    ) -> Option<Trip> {
        let model = self.model;
        let is_done = |this: &Self, world: &World| {
            this.is_goal(world) || wish.is_some_and(|wish| model.meets(wish, world))
        };
        if is_done(self, &trip.end.world) {
            return Some(trip);
        }
        let mut queues = Queues::default();
        self.expand(
            &mut queues,
            Step { trip, best: u32::MAX, stale: 0, others: Vec::new() },
            wish,
            leaning,
        );
        let (mut best, mut idle, mut porters) = (queues.best, 0, 0);
        while idle < turns {
            (best, idle) = (queues.best, if queues.best == best { idle + 1 } else { 0 });
            if self.is_over() || queues.steps.len() > self.most_states / 4 {
                break;
            }
            let (from, stop, staleness) = queues.next(idle)?;
            let Step { trip, best: record, stale, .. } = &queues.steps[from];
            let Some(end) = self.advance(&trip.end, stop, mode) else { continue };
            let trip = Trip { stops: [&trip.stops[..], &[stop]].concat(), end };
            if is_done(self, &trip.end.world) {
                return Some(trip);
            }
            let (before, best, stale) = (&queues.steps[from].trip, *record, *stale);
            let is_item = |measure| matches!(measure, Measure::Held { .. } | Measure::Packed(_));
            let gives_item =
                matches!(stop.aim, Aim::Fact(fact, _) if is_item(model[fact].test.measure));
            let needs_porter = gives_item
                && wish.is_none()
                && porters < MOST_PORTERS
                && !model.meets(model.porter, &before.end.world);
            let before = needs_porter.then(|| before.clone());
            let step = Step { trip, best, stale: stale + staleness, others: Vec::new() };
            // An item that shuts the party in may do no harm in the pack of someone who can be dismissed.
            if !self.expand(&mut queues, step, wish, leaning)
                && let Some(before) = before
            {
                porters += 1;
                let fetched = self.find(before, Some(model.porter), leaning, (PATIENCE, mode));
                if let Some(trip) = fetched {
                    let step = Step { trip, best, stale: 0, others: Vec::new() };
                    self.expand(&mut queues, step, wish, leaning);
                }
            }
        }
        None
    }

    pub fn advance(&mut self, from: &Walked, stop: Stop, mode: Mode) -> Option<Walked> {
        // A walk that is bound to fail would take long to find that out.
        let mut sketched = Walked::start(&from.world);
        sketched.keys = from.keys + self.sketch(&mut sketched.world, stop)?;
        match mode {
            Mode::Walked => self.walk(std::slice::from_ref(from), stop, Care::QUICK).pop(),
            Mode::Sketched => Some(sketched),
        }
    }

    /// False if the goal is out of reach from there.
    fn expand(
        &mut self,
        queues: &mut Queues,
        mut step: Step,
        wish: Option<NeedId>,
        leaning: &Leaning,
    ) -> bool {
        let (model, world) = (self.model, &step.trip.end.world);
        if !queues.seen.insert(self.essence(world)) {
            return true;
        }
        let outlook = Outlook::new(model, world, leaning);
        let Some(agenda) =
            outlook.agenda(wish.unwrap_or(model.goal)).filter(|_| outlook.can_meet(model.goal))
        else {
            return false;
        };
        if wish.is_none() {
            self.note_agenda(&agenda, &outlook);
        }
        if agenda.length < step.best {
            (step.best, step.stale) = (agenda.length, 0);
        }
        if queues.best.is_none_or(|best| agenda.length < best) {
            queues.best = Some(agenda.length);
            queues.dive.clear();
        }
        let (mut asked, index) =
            (self.asked_for(world, &outlook, &agenda, leaning), queues.steps.len());
        // Two visits to an inn in a row do what one could.
        let is_formed = |stop: &Stop| matches!(stop.aim, Aim::Form(_));
        let last = step.trip.stops.last().copied().filter(is_formed);
        asked.retain(|(_, stop)| last.is_none_or(|last| last.action != stop.action));
        asked.sort_by_key(|(keys, stop)| Reverse((is_formed(stop), *keys)));
        let end = queues.stops.len() + asked.len();
        queues.dive.extend((end - asked.len().min(2)..end).filter(|_| step.stale < DEEPEST_DIVE));
        for &(keys, stop) in &asked {
            queues.asked.push(Reverse((2 * agenda.length + step.stale, keys, queues.stops.len())));
            queues.stops.push(Some((index, stop)));
        }
        step.others = self.possible(world, &outlook);
        step.others.retain(|stop| {
            asked.iter().all(|asked| asked.1 != *stop) && !(last.is_some() && is_formed(stop))
        });
        queues.others.push(Reverse((agenda.length, step.stale, index)));
        queues.steps.push(step);
        true
    }

    /// A hash of all that can matter.
    fn essence(&self, world: &World) -> u64 {
        let (mut hasher, view) = (FxHasher::default(), View::of(world));
        self.model.facts.iter().for_each(|fact| fact.gap(world).min(64).hash(&mut hasher));
        let region = self.model.ground.layers.node(view).map(|node| self.model.regions.of(node));
        (region, view.map).hash(&mut hasher);
        // Of the order, only the first counts: that member's pack is filled first.
        let party = world.state().party();
        let one = |member @ Member { roster, record, .. }: &Member| {
            let quests = &record[usize::from(Field::STANDING.base)..];
            let own = (roster, &record[Member::PACK..][..6], record[Member::SKILLS], quests);
            FxBuildHasher.hash_one((own, member.get(Field::TOWN), member.get(Field::GOLD) / 1024))
        };
        (party[0].roster, party.iter().map(one).fold(0, u64::wrapping_add)).hash(&mut hasher);
        hasher.finish()
    }

    /// The stops that can be made now for what the agenda wants, with the keys that they would take.
    fn asked_for(
        &mut self,
        world: &World,
        outlook: &Outlook<'_>,
        agenda: &Agenda,
        leaning: &Leaning,
    ) -> Vec<(u32, Stop)> {
        let (model, mut asked) = (self.model, Vec::<(u32, Stop)>::new());
        let (open, here) = (self.open_gates(world), model.ground.layers.node(View::of(world)));
        self.sweep.run(
            &model.ground.forward,
            here.as_slice(),
            (Luck::Usual, NEAR),
            |gate| open[gate.index()],
            |_| true,
        );
        for &fact in &agenda.facts {
            if agenda.length > 0 && matches!(model[fact].test.measure, Measure::Area(_)) {
                continue;
            }
            let is_fair = |offer| {
                outlook.is_ready(offer)
                    && outlook.cost(offer, leaning) <= outlook.fact_cost(fact) + 0.5
            };
            let mut actions: Vec<_> = outlook
                .offers
                .iter()
                .filter(|&o| o.fact == fact && is_fair(o))
                .map(|o| o.action)
                .collect();
            actions.sort_unstable();
            actions.dedup();
            let mut stops = Vec::new();
            for action in actions {
                let mut aims: Vec<_> = match model[action].means {
                    Means::Inn(map) => Company::options(world, map + 1, Some(&model[fact]))
                        .into_iter()
                        .map(Aim::Form)
                        .collect(),
                    Means::Dismiss => {
                        Press::dismissals(world).map(|(number, _)| Aim::Dismiss(number)).collect()
                    }
                    _ => vec![Aim::Fact(fact, 0)],
                };
                self.random.shuffle(&mut aims);
                stops.extend(aims.into_iter().take(MOST_CHOICES).map(|aim| Stop { action, aim }));
            }
            // Another fact may have asked for the same visit.
            let is_same = |a: &Stop, b: &Stop| {
                a.action == b.action && (a.aim == b.aim || matches!(a.aim, Aim::Fact(..)))
            };
            if stops.iter().any(|stop| {
                asked
                    .iter()
                    .any(|known| known.1.action == stop.action && matches!(stop.aim, Aim::Form(_)))
            }) {
                stops.truncate(1);
            }
            stops.retain(|stop| !asked.iter().any(|known| is_same(&known.1, stop)));
            self.random.shuffle(&mut stops);
            let keys = |stop: &Stop| match model[stop.action].site {
                Some(site) => {
                    model[site].nodes.iter().filter_map(|&node| self.sweep.distance(node)).min()
                }
                None => Some(1),
            };
            let mut tried: Vec<_> =
                stops.into_iter().filter_map(|stop| Some((keys(&stop)?, stop))).collect();
            tried.sort_by_key(|stop| stop.0);
            asked.extend(tried.into_iter().take(MOST_CHOICES));
        }
        asked
    }

    /// Every stop that can be made now and can matter, in a random order with changes of party last.
    fn possible(&mut self, world: &World, outlook: &Outlook<'_>) -> Vec<Stop> {
        let (model, mut stops, mut changes) = (self.model, Vec::new(), Vec::new());
        let mut listed = vec![false; model.actions.len()];
        for action in model.action_ids().filter(|&action| outlook.delay(action) == 0.0) {
            let aims = match model[action].means {
                Means::Inn(map) => {
                    Company::options(world, map + 1, None).into_iter().map(Aim::Form).collect()
                }
                Means::Dismiss => {
                    Press::dismissals(world).map(|(number, _)| Aim::Dismiss(number)).collect()
                }
                _ => continue,
            };
            changes.extend(Vec::into_iter(aims).map(|aim| Stop { action, aim }));
            listed[action.index()] = true;
        }
        for offer in outlook.offers.iter().filter(|offer| outlook.is_ready(offer)) {
            if !std::mem::replace(&mut listed[offer.action.index()], true) {
                stops.push(Stop { action: offer.action, aim: Aim::Fact(offer.fact, 0) });
            }
        }
        self.random.shuffle(&mut stops);
        self.random.shuffle(&mut changes);
        [stops, changes].concat()
    }
}
