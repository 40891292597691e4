//! MM2's part in the search for dead ends. Every trigger is one move away.

mod graph;
mod moves;
mod stock;

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;

use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_headless::{Input, Run};
use evrecomp_runtime::mm2::{Field, Machine, Member, Request, Variable};

use self::graph::{COND, DAY, ERA, PURSES, ROLL, Scripts, TYPED, YEAR, bits, bytes, purse};
use self::moves::Choices;
use self::stock::Stock;
use super::Action;
use super::engine::{SMITH, Services, TIME_MACHINE, is_engines};
use crate::Diagnostic;
use crate::symbols::Kind;
use crate::tools::dead_ends::{self, Atom, DeadEnds, Move, NodeId, Slice, Term, set, terms};
use crate::tools::inspect::Catalogue;

pub static DEAD_ENDS: DeadEnds = DeadEnds(|game, trial| Ok(Box::new(Rules::new(game, trial)?)));

const LEFT_OUT: [&str; 4] = [
    "walls and doors: every trigger is in reach, and comes back when its map is left",
    "other parties, and what fights, shops and training give or take",
    "deaths and full packs: the party heals, and drops what it does not need, between moves",
    "what fires where a random journey ends",
];

/// Where the time machine leads, and the era to which rest returns.
const MACHINE_ERAS: RangeInclusive<u8> = 5..=9;

struct Rules {
    slice: Slice,
    /// The eras that any walk can lead to. If there are none, only scripts change the era.
    eras: BTreeSet<u8>,
    choices: Choices,
    stock: Stock,
    services: Services,
    /// The bits of a member's record that matter, by byte.
    masks: BTreeMap<usize, u8>,
    /// Each member's hit points and status at the start, unless they matter.
    health: Vec<(u32, u8)>,
}

fn machine(run: &Run) -> &Machine {
    run.mm2().expect("the run is of this game")
}

/// `None` for a place that the moves treat as not lasting.
fn atoms(&Term { place, mask }: &Term) -> Option<Vec<Atom>> {
    let (index, whole) = (place.indexes, |field: Field| bytes(field.base, field.width));
    let money = |field| if index.get(0).is_some() { whole(field) } else { vec![purse(field)] };
    Some(match place.family.name {
        "var" => vec![(Kind::Variable, index[0])],
        "era" => vec![ERA],
        "day" => vec![ERA, DAY],
        "year" => vec![YEAR],
        "item" | "loot" => vec![(Kind::Item, index[0])],
        "gold" | "loot_gold" => money(Field::GOLD),
        "gems" | "loot_gems" => money(Field::GEMS),
        "experience" => whole(Field::EXPERIENCE),
        "hp" => whole(Field::HIT_POINTS),
        "class" => bits(Member::CLASS, 0xFF),
        "status" => bits(Member::STATUS, mask as u8),
        "byte" if index.get(2).is_none() => bits(index[1] as usize, mask as u8),
        "byte" => bytes(index[1] as u8, index[2] as u8),
        "bit" => bits(index[0] as usize, index[1] as u8),
        "skill" => bits(Member::SKILLS, 0xFF),
        "spell" => [bytes(Member::SPELLS, 6u8), bits(Member::CLASS, 0xFF)].concat(),
        "map" | "x" | "y" | "at" | "size" | "roster" | "ward" => Vec::new(),
        _ => return None,
    })
}

impl Rules {
    fn new(game: &Catalogue<'_>, trial: &Trial) -> Result<Rules, Diagnostic> {
        let mut goal = Vec::new();
        for term in terms(&trial.goal) {
            goal.extend(atoms(&term).ok_or_else(|| {
                Diagnostic::error(
                    "goal",
                    format!("a search for dead ends cannot follow `{}`", term.place),
                )
                .help("state the goal in variables, quest bits, items, the party or its place")
            })?);
        }
        let (start, services) = (machine(trial.start()), Services::of(game.data));
        let Scripts { mut graph, mut actions, views } = graph::scripts(game, start.game())?;
        // With a time machine an era is in reach like a place, and how one gets there is no matter.
        let mut eras = BTreeSet::new();
        if services.has(TIME_MACHINE) && !goal.contains(&ERA) {
            eras.extend(MACHINE_ERAS.chain([start.state().era]));
            for (&id, action) in &actions {
                if let Action::WriteVariable { variable: Variable::ERA, number } = *action {
                    eras.extend((number <= 9).then_some(number));
                    graph[id].writes.clear();
                }
            }
        }
        let slice = Slice::new(graph, goal);
        actions.retain(|&id, _| slice.matters(id));

        let mut masks = BTreeMap::new();
        for bit in slice.numbers(Kind::Bit).map(|bit| bit as usize).filter(|bit| bit / 8 < 130) {
            *masks.entry(bit / 8).or_default() |= 1 << (bit % 8);
        }
        // Income does not say that it reads the rest of its number.
        for (Field { base, width, .. }, _) in PURSES {
            let all = usize::from(base)..usize::from(base + width);
            if masks.range(all.clone()).next().is_some() {
                masks.extend(all.map(|byte| (byte, 0xFF)));
            }
        }
        let health_matters = masks.contains_key(&Member::STATUS)
            || bytes(Field::HIT_POINTS.base, 2u8).into_iter().any(|it| slice.has(it));
        let party = start.state().party().iter().filter(|_| !health_matters);
        let health = party.map(|member| (member.get(Field::HIT_POINTS), member.status())).collect();
        let choices = Choices::new(trial, &slice, &actions, &views);
        let stock = Stock::new(trial, &slice, &actions);
        Ok(Rules { slice, eras, choices, stock, services, masks, health })
    }
}

impl dead_ends::Rules for Rules {
    fn slice(&self) -> &Slice {
        &self.slice
    }

    fn atoms(&self, term: &Term) -> Vec<Atom> {
        atoms(term).unwrap_or_default()
    }

    fn key(&self, run: &Run) -> u64 {
        let (machine, slice, hasher) = (machine(run), &self.slice, &mut DefaultHasher::new());
        let state = machine.state();
        let has_era = self.eras.is_empty() || machine.request().is_some();
        for id in slice.numbers(Kind::Variable).filter(|&id| has_era || id != ERA.1) {
            state.variable(Variable(id as u8)).hash(hasher);
        }
        for member in state.party() {
            self.masks.iter().for_each(|(&byte, mask)| (member.record[byte] & mask).hash(hasher));
        }
        self.stock.hash(state, hasher);
        (slice.has(DAY).then_some(state.days), slice.has(YEAR).then_some(state.year)).hash(hasher);
        let registers = if machine.request().is_some() { !0 } else { slice.carried };
        (
            (registers & COND != 0).then_some(state.cond),
            (registers & TYPED != 0).then_some(state.typed),
        )
            .hash(hasher);
        if let Some(request) = machine.request() {
            let position = machine.position();
            (request, position, state.selected, state.screen, state.cell(), state.won).hash(hasher);
            self.choices.keeps_facing.then(|| Trial::stand_in(run)).hash(hasher);
        }
        hasher.finish()
    }

    fn run_bytes(&self) -> usize {
        size_of::<Machine>() + 256
    }

    fn tidy(&self, run: &Run) -> Move {
        let (state, mut lines) = (machine(run).state(), Vec::new());
        if machine(run).request().is_some() {
            return lines;
        }
        for ((number, member), &(points, status)) in (1..).zip(state.party()).zip(&self.health) {
            lines.extend(
                (member.get(Field::HIT_POINTS) < points).then(|| set(run, "hp", &[number], points)),
            );
            lines
                .extend((member.status() != status).then(|| set(run, "status", &[number], status)));
        }
        lines.extend(self.stock.tidy(run, state));
        lines
    }

    fn moves(&self, run: &Run) -> Vec<Move> {
        let (machine, alone) = (machine(run), |input| vec![Statement::Input(input)]);
        let answers = match machine.request() {
            None => {
                let take = self.stock.is_in_loot(machine.state()).then(|| alone(Input::TakeLoot));
                let walks = Vec::from_iter(self.choices.walks(machine));
                let others = self.eras.iter().filter(|&&era| era != machine.state().era);
                let journeys = others.flat_map(|&era| {
                    walks.iter().map(move |walk| [&[set(run, "era", &[], era)], &walk[..]].concat())
                });
                return take.into_iter().chain(walks.iter().cloned()).chain(journeys).collect();
            }
            Some(Request::YesNo { .. }) => vec![Input::Yes, Input::No],
            Some(Request::Member { .. }) => {
                (1..=8).map(Input::Member).chain([Input::Cancel]).collect()
            }
            Some(Request::Line) => self.choices.words.iter().copied().map(Input::Say).collect(),
            Some(Request::Combat { .. }) => vec![Input::Win, Input::Flee],
            Some(_) => vec![Input::Continue],
        };
        answers.into_iter().map(alone).collect()
    }

    fn engine_moves(&self, run: &Run) -> Vec<(&'static str, Move)> {
        let (state, slice, mut moves) = (machine(run).state(), &self.slice, Vec::new());
        if machine(run).request().is_some() {
            return moves;
        }
        if slice.has(ERA) && self.eras.is_empty() && self.services.has(TIME_MACHINE) {
            moves.extend(
                MACHINE_ERAS.map(|era| ("the time machine", vec![set(run, "era", &[], era)])),
            );
        }
        moves.extend(
            self.choices.days.iter().map(|&day| ("passing days", vec![set(run, "day", &[], day)])),
        );
        for id in slice
            .numbers(Kind::Variable)
            .filter(|&id| id != ERA.1 && is_engines(Variable(id as u8)))
        {
            moves.extend([0, 1].map(|on| ("a spell", vec![set(run, "var", &[id], on)])));
        }
        for bit in slice.numbers(Kind::Bit).filter(|&bit| self.services.set(bit)) {
            let line = |(number, member): (u32, &Member)| {
                set(
                    run,
                    "byte",
                    &[number, bit / 8],
                    member.record[bit as usize / 8] | 1 << (bit % 8),
                )
            };
            moves.push(("a service's quest", (1..).zip(state.party()).map(line).collect()));
        }
        if self.services.has(SMITH) {
            moves.extend(
                self.stock.trades(run, state).into_iter().map(|line| ("trade", vec![line])),
            );
        }
        moves
    }

    fn branches(&self, _: &Run, made: &Move, _: &Run, ran: &[NodeId]) -> Option<Vec<Move>> {
        let rolls =
            |&id: &NodeId| self.slice.matters(id) && self.slice.graph[id].reads.contains(&ROLL);
        let is_seeded =
            matches!(made[0], Statement::Set(place, _) if place.family.name == "random");
        let seeded = |seed: &Statement| [std::slice::from_ref(seed), made].concat();
        (!is_seeded && ran.iter().any(rolls))
            .then(|| self.choices.seeds.iter().map(seeded).collect())
    }

    fn is_fatal(&self, run: &Run) -> bool {
        !machine(run).state().party().iter().any(Member::is_able)
    }

    fn left_out(&self) -> Vec<&'static str> {
        let rolls =
            self.choices.samples_rolls.then_some("rare combinations of the rolls in one script");
        let eras = (!self.eras.is_empty())
            .then_some("the way to each era, since the game has a time machine");
        LEFT_OUT.into_iter().chain(self.stock.left_out()).chain(rolls).chain(eras).collect()
    }
}
