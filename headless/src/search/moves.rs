//! The moves that a search may make in each state.

use std::ops::Range;

use evrecomp_runtime::mm2::{Facing, Game, RecordId, Request};

use super::Search;
use crate::expr::Place;
use crate::games::mm2;
use crate::run::Session;
use crate::{Error, Input, Run, Word};

/// Every move by number, and which numbers fit which state.
#[derive(Default)]
pub struct Moves {
    pub inputs: Vec<Input>,
    /// What the search's filter took out, with a cell for all the walks to it.
    pub avoided: Vec<String>,
    /// By map: the moves of an MM2 party that is free to walk, with `take` last.
    /// EVD: the moves while scripts run, and those after the last has ended.
    walks: Vec<Range<u32>>,
    /// The answers to yes or no, a member, a line, a fight, and anything else.
    answers: [Range<u32>; 5],
}

impl Moves {
    /// `goal` is the places that the goal reads. Moves that only they can tell apart are added.
    pub fn new(search: &Search, start: &Run, goal: &[Place]) -> Result<Moves, Error> {
        let mut moves = Moves::default();
        let allowed = |input: &Input| search.filter.as_ref().is_none_or(|filter| filter(input));
        let mut add = |inputs: &mut dyn Iterator<Item = Input>| {
            let first = moves.inputs.len() as u32;
            for input in inputs {
                let name = match input {
                    _ if allowed(&input) => {
                        moves.inputs.push(input);
                        continue;
                    }
                    Input::Go { x, y, .. } => format!("`go {x},{y}`"),
                    _ => format!("`{input}`"),
                };
                if !moves.avoided.contains(&name) {
                    moves.avoided.push(name);
                }
            }
            first..moves.inputs.len() as u32
        };
        match &start.session {
            Session::Evd(_) => {
                let singles = [0].into_iter().chain((0..16).map(|bit| 1 << bit)).collect();
                let pads: Vec<u16> = search.pads.clone().unwrap_or(singles);
                let pad = |buttons| Input::Pad { buttons, frames: search.hold };
                let pads = add(&mut pads.into_iter().map(pad));
                // Without a script, nothing changes but the clock.
                let sees_clock = goal.iter().any(|place| place.family.name == "clock");
                moves.walks = vec![pads.clone(), if sees_clock { pads } else { 0..0 }];
            }
            Session::Mm2(session) => {
                let game = session.machine.game();
                if search.maps.iter().any(|&map| map >= RecordId::MAPS) {
                    return Err(Error::Option("maps are numbered from 0 to 59".into()));
                }
                let mut guesses = (0..).filter_map(|n| match n {
                    0 => Word::new("?"),
                    _ => Word::new(&format!("?{n}")),
                });
                let wrong = guesses.find(|word| !search.words.contains(word));
                // Nothing follows a lost fight, so it serves only a goal that sees the dead.
                let sees = |place: &Place| matches!(place.family.name, "hp" | "status" | "byte");
                let lose = goal.iter().any(sees).then_some(Input::Lose);
                moves.answers = [
                    add(&mut [Input::Yes, Input::No].into_iter()),
                    add(&mut (1..=8).map(Input::Member).chain([Input::Cancel])),
                    add(&mut search.words.iter().copied().chain(wrong).map(Input::Say)),
                    add(&mut [Input::Win, Input::Flee].into_iter().chain(lose)),
                    add(&mut [Input::Continue].into_iter()),
                ];
                let walks = |on, map| walks(game, on, map, goal, &allowed);
                let listed = (0..RecordId::MAPS).filter(|map| search.maps.contains(map));
                let anywhere = listed.flat_map(|map| walks(map, Some(map)));
                let anywhere = add(&mut anywhere.chain([Input::TakeLoot]));
                let on_map = |map| match search.maps.is_empty() {
                    true => add(&mut walks(map, None).into_iter().chain([Input::TakeLoot])),
                    false => anywhere.clone(),
                };
                moves.walks = (0..RecordId::MAPS).map(on_map).collect();
            }
        }
        Ok(moves)
    }

    #[inline]
    pub fn of(&self, run: &Run) -> Range<u32> {
        let session = match &run.session {
            Session::Evd(session) => return self.walks[usize::from(session.is_over())].clone(),
            Session::Mm2(session) => session,
        };
        let [yes_no, member, line, fight, other] = &self.answers;
        match session.machine.request() {
            None => {
                let map = usize::from(session.machine.state().screen);
                let mut walks = self.walks.get(map).cloned().unwrap_or_default();
                let takes = |last: u32| self.inputs[last as usize] == Input::TakeLoot;
                if !session.has_loot() && walks.clone().next_back().is_some_and(takes) {
                    walks.end -= 1;
                }
                return walks;
            }
            Some(request) if mm2::passes(request) => other,
            Some(Request::YesNo { .. }) => yes_no,
            Some(Request::Member { .. }) => member,
            Some(Request::Line) => line,
            Some(_) => fight,
        }
        .clone()
    }

    /// The most moves that any state has.
    pub fn most(&self) -> usize {
        self.walks.iter().chain(&self.answers).map(ExactSizeIterator::len).max().unwrap_or(0)
    }
}

fn cells() -> impl Iterator<Item = (u8, u8)> {
    (0..16).flat_map(|y| (0..16).map(move |x| (x, y)))
}

/// Every cell of a map, in every facing.
pub fn views() -> impl Iterator<Item = (u8, u8, Facing)> {
    cells().flat_map(|(x, y)| Facing::ALL.map(|facing| (x, y, facing)))
}

/// The walks on a map that can end differently.
///
/// Facings that run the same script are all kept: if it travels, the facing decides what fires on
/// arrival. Walks that fire nothing differ only in where they end, so one stands for all those
/// that the goal does not name. It is how the party enters a map, or leaves a cell, in peace.
fn walks(
    game: &Game,
    on: u8,
    map: Option<u8>,
    goal: &[Place],
    allowed: &dyn Fn(&Input) -> bool,
) -> Vec<Input> {
    let fires = |x, y, facing| game.trigger(on, x, y, facing).is_some();
    let firing = views().filter(|&(x, y, facing)| fires(x, y, facing));
    let mut walks: Vec<_> = firing.map(|(x, y, facing)| Input::Go { map, x, y, facing }).collect();
    let mut has_spare = false;
    for (x, y) in cells() {
        let Some(facing) = Facing::ALL.into_iter().find(|&facing| !fires(x, y, facing)) else {
            continue;
        };
        let names_cell = |place: &Place| match place.family.name {
            "x" | "y" => true,
            "at" => place.indexes.as_slice() == [on, x, y].map(u32::from),
            "event" => place.indexes.as_slice() == [x, y].map(u32::from),
            _ => false,
        };
        let walk = Input::Go { map, x, y, facing };
        if goal.iter().any(names_cell) {
            walks.push(walk);
        } else if !has_spare && allowed(&walk) {
            has_spare = true;
            walks.push(walk);
        }
    }
    walks
}
