//! EVD's part in the search for dead ends. A move is one frame of pad input.

use std::collections::BTreeMap;

use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_headless::observe::Taps;
use evrecomp_headless::{Input, Run};
use evrecomp_runtime::evd::table::{Effect, active};
use evrecomp_runtime::evd::{Address, Flag, Machine, StartMode, Value};

use super::Evd;
use super::dialect::{Destination, Expression, Op, Question, Source, Store};
use crate::Diagnostic;
use crate::ir::{Block, Dialect, Terminator};
use crate::pipeline::lifted;
use crate::symbols::Kind;
use crate::tools::dead_ends::{
    self, ANY, Atom, DeadEnds, Graph, Move, Node, NodeId, RUNNING, Slice, Term, set, terms,
};
use crate::tools::inspect::xref::{Role, Subject, Xref};
use crate::tools::inspect::{Catalogue, ScriptIndex};

pub static DEAD_ENDS: DeadEnds = DeadEnds(|game, trial| Ok(Box::new(Rules::new(game, trial)?)));

const RANDOM: Atom = (Kind::Value, 0);
const CLOCK: Atom = (Kind("clock"), 0);
/// The party, properties and the rest of what the engine answers from.
const ENGINE: Atom = (Kind("engine"), 0);
/// The event file, map and lists, which decide what a start finds.
const CURRENT: Atom = (Kind("current"), 0);

/// The dialogue choices that one frame may make.
const MOST_CHOICES: usize = 4;

struct Rules<'a> {
    game: &'a Catalogue<'a>,
    slice: Slice,
    pads: Vec<u16>,
    /// For each 32 flags, those that matter.
    flags: Vec<u32>,
    /// The scripts that matter and that the engine starts when the player meets a character.
    reactions: Vec<(&'a str, u16)>,
}

fn machine(run: &Run) -> &Machine {
    run.evd().expect("the run is of this game")
}

fn atoms(&Term { place, .. }: &Term) -> Vec<Atom> {
    let first = place.indexes[0];
    match place.family.name {
        "flag" | "flags" => {
            (0..place.indexes.get(1).unwrap_or(1)).map(|it| (Kind::Flag, first + it)).collect()
        }
        "value" => vec![(Kind::Value, first)],
        "item" => vec![(Kind::Item, first)],
        "random" => vec![RANDOM],
        "clock" => vec![CLOCK],
        _ => vec![ENGINE, CURRENT],
    }
}

fn graph(game: &Catalogue<'_>) -> Result<Graph, Diagnostic> {
    let (xref, mut graph) = (Xref::new(game)?, Graph::default());
    let scripts = || (0..game.scripts.len()).map(ScriptIndex);
    let mut meant = BTreeMap::<_, Vec<_>>::new();
    for script in scripts() {
        for subject in
            xref.wildcard(&Subject::Script(script)).into_iter().chain([Subject::Script(script)])
        {
            meant.entry(subject).or_default().push((RUNNING, script.0 as u32));
        }
    }
    for script in scripts() {
        let function = lifted::<Evd>(game.data, &game.scripts[script.0])?;
        let ids = graph.add_script(script, &function)?;
        let resumes =
            Vec::from_iter(function.resume_points.iter().filter_map(|it| ids.get(&it.0).copied()));
        for block in &function.blocks {
            ids.get(&block.offset)
                .into_iter()
                .for_each(|&id| describe(&mut graph[id], block, &resumes));
        }
        for (offset, subject, role, _) in xref.made_by(script, &function) {
            let Some(node) = ids.get(&offset).map(|&id| &mut graph[id]) else { continue };
            let atoms = match subject {
                Subject::Number(Kind::Character, _) => continue,
                Subject::Number(kind, number) => vec![(kind, number)],
                Subject::Any(kind) => vec![(kind, ANY)],
                _ => meant.get(&subject).cloned().unwrap_or_default(),
            };
            match role {
                Role::Reads | Role::Tests => node.reads.extend(atoms),
                Role::Starts | Role::Chains | Role::Stops => {
                    node.reads.push(CURRENT);
                    node.writes.extend(atoms);
                }
                _ => node.writes.extend(atoms),
            }
        }
    }
    Ok(graph)
}

/// Adds what has no cross-reference.
fn describe(node: &mut Node, block: &Block<Evd>, resumes: &[NodeId]) {
    let mut sources = Vec::new();
    for statement in &block.statements {
        match statement.op {
            Op::Assign(destination, expression) => {
                node.writes.extend(
                    matches!(destination, Destination::Store(Store::Property(..)))
                        .then_some(ENGINE),
                );
                match expression {
                    Expression::Read(source) => sources.push(source),
                    Expression::Binary(left, _, right) => sources.extend([left, right]),
                }
            }
            Op::TableSeek { key, .. } => {
                sources.push(key);
                node.next.extend(resumes);
            }
            Op::UseEventFile(_) => node.writes.push(CURRENT),
            Op::Engine(ref commands) => {
                let effects = commands.iter().flat_map(|it| {
                    let arg = it.raw().at(it.offset).arg();
                    it.opcode().row().into_iter().flat_map(move |row| active(row.effects, arg))
                });
                node.writes.extend(effects.flat_map(|effect| match effect {
                    Effect::Clock => &[CLOCK][..],
                    Effect::Party => &[ENGINE],
                    Effect::CurrentMap | Effect::Lists => &[ENGINE, CURRENT],
                    _ => &[],
                }));
            }
            _ => {}
        }
    }
    for test in block.terminator.tests() {
        match test.question {
            Question::Compare(left, _, right) => sources.extend([left, right]),
            _ => node.reads.extend((!Evd::is_pure(test)).then_some(ENGINE)),
        }
    }
    if let Terminator::Switch { key, .. } = block.terminator {
        sources.push(key);
    }
    node.reads.extend(sources.into_iter().filter_map(|source| match source {
        Source::Time(_) | Source::SecondOfDay => Some(CLOCK),
        Source::Engine { .. } | Source::Store(Store::Property(..)) => Some(ENGINE),
        _ => None,
    }));
}

impl<'a> Rules<'a> {
    fn new(game: &'a Catalogue<'a>, trial: &Trial) -> Result<Self, Diagnostic> {
        let slice = Slice::new(graph(game)?, terms(&trial.goal).iter().flat_map(atoms));
        let word = |first: u32| {
            (0..32).filter(|bit| slice.has((Kind::Flag, first + bit))).map(|bit| 1 << bit).sum()
        };
        let flags = (0..u32::from(Flag::COUNT)).step_by(32).map(word).collect();
        let scripts = (0..game.scripts.len()).map(ScriptIndex).filter(|&it| slice.has_script(it));
        let reactions = scripts.map(|it| game.name(it)).filter_map(|name| {
            let at: Address = name.parse().ok()?;
            matches!(at.mode, StartMode::KICK | StartMode::TALK).then_some((name, at.container))
        });
        let mut pads = super::stand_in::survey(game.data).tested;
        pads.retain(|&buttons| buttons != 0);
        pads.insert(0, 0);
        Ok(Rules { game, reactions: reactions.collect(), slice, pads, flags })
    }
}

impl dead_ends::Rules for Rules<'_> {
    fn slice(&self) -> &Slice {
        &self.slice
    }

    fn atoms(&self, term: &Term) -> Vec<Atom> {
        atoms(term)
    }

    /// The hash of a copy from which all that does not matter has been taken.
    fn key(&self, run: &Run) -> u64 {
        let (mut copy, slice) = (run.clone(), &self.slice);
        let names = machine(run).slots().map(|(_, slot)| machine(run).game().name(slot.script()));
        for name in
            names.filter(|name| self.game.named(name).is_some_and(|it| !slice.has_script(it)))
        {
            _ = Statement::Stop { script: name.into() }.apply(&mut copy, &mut Taps::default());
        }
        let (state, mut lines) = (machine(&copy).state(), Vec::new());
        for (first, &kept) in (0..).step_by(32).zip(&self.flags) {
            let now = state.flags(Flag(first), 32) as u32;
            lines.extend(
                (now & !kept != 0).then(|| set(run, "flags", &[first.into(), 32], now & kept)),
            );
        }
        let values = (1..=255)
            .filter(|&id| state.value(Value(id)) != 0 && !slice.has((Kind::Value, id.into())));
        lines.extend(values.map(|id| set(run, "value", &[id.into()], 0)));
        let others =
            [(RANDOM, "random"), (CLOCK, "clock")].into_iter().filter(|it| !slice.has(it.0));
        lines.extend(others.map(|it| set(run, it.1, &[], 0)));
        lines.iter().for_each(|line| _ = line.apply(&mut copy, &mut Taps::default()));
        copy.state_hash()
    }

    fn run_bytes(&self) -> usize {
        32 << 10
    }

    fn moves(&self, _: &Run) -> Vec<Move> {
        self.pads
            .iter()
            .map(|&buttons| vec![Statement::Input(Input::Pad { buttons, frames: 1 })])
            .collect()
    }

    fn engine_moves(&self, run: &Run) -> Vec<(&'static str, Move)> {
        let machine = machine(run);
        let is_idle = |name: &str| {
            machine.slots().all(|(_, slot)| machine.game().name(slot.script()) != name)
        };
        let start = |&(name, character): &(&str, u16)| {
            vec![Statement::Start { script: name.into(), character }]
        };
        self.reactions
            .iter()
            .filter(|it| is_idle(it.0))
            .map(|it| ("a character's reaction", start(it)))
            .collect()
    }

    fn branches(&self, before: &Run, made: &Move, after: &Run, _: &[NodeId]) -> Option<Vec<Move>> {
        let (last, chosen) = made.split_last().filter(|_| after.has_question())?;
        let mut asking = before.clone();
        chosen.iter().for_each(|line| _ = line.apply(&mut asking, &mut Taps::default()));
        let answers =
            if let Statement::Input(input) = last { asking.choices(*input) } else { 1..=2 };
        let answered =
            |choice| [chosen, &[Statement::Input(Input::Choose(choice)), last.clone()]].concat();
        Some(answers.filter(|_| chosen.len() < MOST_CHOICES).map(answered).collect())
    }

    fn left_out(&self) -> Vec<&'static str> {
        let seeds = self
            .slice
            .has(RANDOM)
            .then_some("other seeds, although the goal depends on random numbers");
        let always = [
            "the game's engine: its answers are the stand-in's or those of --set, and it starts no event",
            "buttons that no script tests, and dialogue choices above the highest that one tests for",
            "delays that depend on state which the goal does not",
        ];
        always.into_iter().chain(seeds).collect()
    }
}
