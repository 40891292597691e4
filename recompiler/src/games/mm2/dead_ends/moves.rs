//! The walks, words, rolls and days that can make a difference to a goal.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_headless::jobs::{Statement, Trial};
use evrecomp_headless::{Input, Word};
use evrecomp_runtime::mm2::{Facing, Game, Machine, RecordId};

use super::graph::{DAY, ROLL, View};
use super::machine;
use crate::games::mm2::Action;
use crate::games::mm2::decode::Days;
use crate::tools::dead_ends::{Move, NodeId, Slice, compared_with, set};

/// The inverse of the multiplier of the game's generator, and its increment.
const UNDO_DRAW: (u32, u32) = (0xEEB9_EB65, 0x3039);

pub struct Choices {
    views: Vec<View>,
    /// By map, the cells whose events can fire.
    events: Vec<Vec<usize>>,
    /// Whether the facing decides what matters after some journey.
    pub keeps_facing: bool,
    /// A wrong one too.
    pub words: BTreeSet<Word>,
    /// Between them they give every result of a move's first roll.
    pub seeds: Vec<Statement>,
    /// Whether a move can have several rolls that matter.
    pub samples_rolls: bool,
    /// One for each stretch of the year that the tests tell apart.
    pub days: BTreeSet<u16>,
}

impl Choices {
    /// `actions` are those that matter.
    pub fn new(
        trial: &Trial,
        slice: &Slice,
        actions: &BTreeMap<NodeId, Action>,
        fired: &BTreeMap<NodeId, Vec<View>>,
    ) -> Choices {
        let (mut words, mut days, mut sides, mut travels) =
            (BTreeSet::new(), BTreeSet::new(), 32, false);
        for (&id, action) in actions {
            match *action {
                Action::TypedIs { word: Some(letters) } => {
                    let line = String::from_utf8_lossy(&letters);
                    words.extend(line.get(..line.trim_end().len().max(1)).and_then(Word::new));
                }
                Action::DayIs { days: Days::Between(first, last) } => {
                    days.extend([first.into(), u16::from(last) + 1])
                }
                Action::Roll { high } => sides = sides.max(high.into()),
                Action::Hurt { .. } => sides = sides.max(100),
                Action::Travel { .. } => {
                    let after =
                        slice.graph[id].next.iter().map(|&it| slice.leads(it).then_some(it));
                    travels |= BTreeSet::from_iter(after).len() > 1;
                }
                _ => {}
            }
        }
        words.extend(
            (0..).filter_map(|it| Word::new(&format!("?{it}"))).find(|it| !words.contains(it)),
        );
        let asked = compared_with(&trial.goal, "day").into_iter().flat_map(|day| [day, day + 1]);
        days.extend(asked.flat_map(u16::try_from).chain([1, 2]).filter(|_| slice.has(DAY)));

        let rolling =
            slice.ids().map(|id| &slice.graph[id]).filter(|node| node.reads.contains(&ROLL));
        let rolling = Vec::from_iter(rolling.map(|node| node.script));
        let samples_rolls = rolling.windows(2).any(|pair| pair[0] == pair[1]);
        let count: u32 = if samples_rolls { 1024 } else { 2 * sides };
        let seed = |step: u32| {
            let drawn = (step * 0x7FFF / count) << 16 | step.wrapping_mul(40_503) & 0xFFFF;
            set(
                trial.start(),
                "random",
                &[],
                drawn.wrapping_sub(UNDO_DRAW.1).wrapping_mul(UNDO_DRAW.0),
            )
        };

        let mut views = Vec::new();
        for (_, all) in fired.iter().filter(|it| slice.leads(*it.0)) {
            let facings =
                Facing::ALL.iter().filter_map(|&facing| all.iter().find(|it| it.facing == facing));
            views.extend(facings.take(if travels { 4 } else { 1 }));
        }
        views.extend(named_by_goal(trial));
        let game = machine(trial.start()).game();
        let events = |plane: [u8; 256]| (0..256).filter(|&cell| plane[cell] != 0).collect();
        let events = (0..RecordId::MAPS).map(|map| events(game.event_cells(map))).collect();
        Choices {
            views,
            events,
            keeps_facing: travels,
            words,
            seeds: (0..=count).map(seed).collect(),
            samples_rolls,
            days,
        }
    }

    pub fn walks(&self, machine: &Machine) -> impl Iterator<Item = Move> {
        let go = |View { map, x, y, facing }| {
            Statement::Input(Input::Go { map: Some(map), x, y, facing })
        };
        let (state, game) = (machine.state(), machine.game());
        // Leaving a map brings back the events that were cleared on it.
        let events = self.events.get(usize::from(state.screen));
        let is_cleared = events.into_iter().flatten().any(|&cell| state.cells[cell] < 0x80);
        let mut others = (0..RecordId::MAPS).filter(|&map| is_cleared && map != state.screen);
        let away = others.find_map(|map| quiet(game, map));
        self.views.iter().map(move |&view| {
            let away = away.filter(|_| view.map == state.screen);
            away.into_iter().chain([view]).map(go).collect()
        })
    }
}

/// A view on a map in which nothing fires.
fn quiet(game: &Game, map: u8) -> Option<View> {
    let views = (0..=255u8).flat_map(|cell| {
        Facing::ALL.map(|facing| View { map, x: cell & 15, y: cell >> 4, facing })
    });
    views.into_iter().find(|it| game.trigger(map, it.x, it.y, it.facing).is_none())
}

/// Views that stand for every place which the goal tells from the others.
fn named_by_goal(trial: &Trial) -> Vec<View> {
    let (places, game) = (trial.goal.places(), machine(trial.start()).game());
    let reads = |family| places.iter().any(|place| place.family.name == family);
    let numbers = |family, end: u8| {
        let near =
            compared_with(&trial.goal, family).into_iter().flat_map(|it| [it - 1, it, it + 1]);
        BTreeSet::from_iter(near.chain([0, 1]).flat_map(u8::try_from).filter(|&it| it < end))
    };
    let (mut views, mut cells) = (Vec::new(), Vec::new());
    for map in numbers("map", RecordId::MAPS) {
        if reads("x") || reads("y") {
            cells.extend(
                numbers("x", 16)
                    .into_iter()
                    .flat_map(|x| numbers("y", 16).into_iter().map(move |y| [map, x, y])),
            );
        } else if reads("map") || reads("at") {
            views.extend(quiet(game, map));
        }
    }
    let named = places.iter().filter(|place| place.family.name == "at");
    cells.extend(named.map(|place| [0, 1, 2].map(|index| place.indexes[index] as u8)));
    views.extend(
        cells
            .into_iter()
            .flat_map(|[map, x, y]| Facing::ALL.map(|facing| View { map, x, y, facing })),
    );
    views
}
