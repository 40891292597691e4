//! The moves that a search may make in each state.

use std::ops::Range;

use evrecomp_runtime::mm2::{Facing, Game, RecordId, Request};

use super::Search;
use crate::run::Session;
use crate::{Error, Input, Run, Word, mm2};

/// Every move by number, and which numbers fit which state.
#[derive(Default)]
pub struct Moves {
    pub inputs: Vec<Input>,
    /// By map: the moves of an MM2 party that is free to walk. EVD has only the first.
    walks: Vec<Range<u32>>,
    /// The answers to yes or no, a member, a line, a fight, and anything else.
    answers: [Range<u32>; 5],
}

impl Moves {
    pub fn new(search: &Search, start: &Run) -> Result<Moves, Error> {
        let mut moves = Moves::default();
        let allowed = |input: &Input| search.filter.as_ref().is_none_or(|filter| filter(input));
        let mut add = |inputs: &mut dyn Iterator<Item = Input>| {
            let first = moves.inputs.len() as u32;
            moves.inputs.extend(inputs.filter(allowed));
            first..moves.inputs.len() as u32
        };
        match &start.session {
            Session::Evd(_) => {
                let singles = [0].into_iter().chain((0..16).map(|bit| 1 << bit)).collect();
                let pads: Vec<u16> = search.pads.clone().unwrap_or(singles);
                let pad = |buttons| Input::Pad { buttons, frames: search.hold };
                moves.walks = vec![add(&mut pads.into_iter().map(pad))];
            }
            Session::Mm2(session) => {
                let game = session.machine.game();
                if search.maps.iter().any(|&map| map >= RecordId::MAPS) {
                    return Err(Error::Option("maps are numbered from 0 to 59".into()));
                }
                let wrong = Word::new("?").filter(|word| !search.words.contains(word));
                moves.answers = [
                    add(&mut [Input::Yes, Input::No].into_iter()),
                    add(&mut (1..=8).map(Input::Member).chain([Input::Cancel])),
                    add(&mut search.words.iter().copied().chain(wrong).map(Input::Say)),
                    add(&mut [Input::Win, Input::Flee].into_iter()),
                    add(&mut [Input::Continue].into_iter()),
                ];
                let listed = (0..RecordId::MAPS).filter(|map| search.maps.contains(map));
                let anywhere = add(&mut listed.flat_map(|map| triggers(game, map, Some(map))));
                let walks = |map| match search.maps.is_empty() {
                    true => add(&mut triggers(game, map, None)),
                    false => anywhere.clone(),
                };
                moves.walks = (0..RecordId::MAPS).map(walks).collect();
            }
        }
        Ok(moves)
    }

    #[inline]
    pub fn of(&self, run: &Run) -> Range<u32> {
        let Session::Mm2(session) = &run.session else { return self.walks[0].clone() };
        let [yes_no, member, line, fight, other] = &self.answers;
        match session.machine.request() {
            None => self.walks.get(usize::from(session.machine.state().screen)).unwrap_or(&(0..0)),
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

/// A walk for each cell and facing with a trigger. Facings that run the same script are all kept:
/// if it travels, the facing decides what fires on arrival.
fn triggers(game: &Game, on: u8, map: Option<u8>) -> impl Iterator<Item = Input> {
    let cells = (0..16).flat_map(|y| (0..16).map(move |x| (x, y)));
    let views = cells.flat_map(|(x, y)| Facing::ALL.map(|facing| (x, y, facing)));
    views
        .filter(move |&(x, y, facing)| game.trigger(on, x, y, facing).is_some())
        .map(move |(x, y, facing)| Input::Go { map, x, y, facing })
}
