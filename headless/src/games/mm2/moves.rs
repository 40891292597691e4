//! The moves of an MM2 search: walks to cells, and answers.

use evrecomp_runtime::mm2::{Facing, Game, RecordId, Request, State};

use super::effects::{Survey, obstacle};
use super::inputs::KEYWORDS;
use super::session::Session;
use super::world::cells;
use crate::error::parse;
use crate::explore::{Explorable, Plan, Query, listed};
use crate::expr::{Expr, Place, Scanner, SyntaxError, quote};
use crate::session::decode;
use crate::{Error, Input, Word};

/// The groups of moves. After the answers, each map has two: without loot to take, and with.
const YES_NO: usize = 0;
const MEMBER: usize = 1;
const LINE: usize = 2;
const FIGHT: usize = 3;
const KEY: usize = 4;
const WALKS: usize = 5;

const ENGINE: &str = "the game's engine: shops, spells, rest, passing days, other parties, and \
                      what a fight costs or earns; any fight can be won or fled";
const WALLS: &str = "walls and doors: any cell is one move away, so the game may bar a walk";

impl Explorable for Session {
    fn plan(&self, goal: &Expr, query: &Query) -> Result<Plan, Error> {
        let survey = query.survey.as_deref().and_then(decode::<Survey>);
        if survey.is_some() && (!query.buttons.is_empty() || query.hold.is_some()) {
            return Err(Error::Option("--buttons and --hold are for EVD games".into()));
        }
        if query.maps.iter().any(|&map| map >= RecordId::MAPS) {
            return Err(Error::Option("maps are numbered from 0 to 59".into()));
        }
        let tested = survey.as_ref().filter(|_| query.words.is_empty()).map(|it| &it.tested);
        let words = tested.unwrap_or(&query.words).iter().map(|text| {
            let refuse = || format!("{}: the game takes 1 to 10 ASCII characters", quote(text));
            Word::new(text).ok_or_else(|| Error::Option(refuse()))
        });
        let words = words.collect::<Result<Vec<_>, _>>()?;
        let mut plan = moves(self.machine.game(), &goal.places(), &words, query)?;
        plan.obstacle = survey.as_ref().and_then(|it| obstacle(goal, self, &query.maps, it));

        let maps = listed(query.maps.iter().map(u8::to_string), "and");
        let maps = if query.maps.is_empty() { "the party's own".into() } else { maps };
        plan.leave_out(None, "engine", ENGINE);
        plan.leave_out(None, "walls", WALLS);
        plan.leave_out(None, "maps", &format!("walks to other maps than {maps}; see --maps"));
        if self.world.gates.is_none() {
            plan.leave_out(None, "gates", "era gates: all are open, as attrib.dat was not read");
        }
        if tested.is_none() {
            let words = words.iter().map(|word| format!("{word:?}")).chain(["a wrong one".into()]);
            let text = format!("other words than {}; see --words", listed(words, "and"));
            plan.leave_out(Some(LINE), "words", &text);
        }
        plan.leave_out_avoided();
        if !plan.inputs.contains(&Input::Lose) {
            let text = "lost fights, after which the party cannot move";
            plan.leave_out(Some(FIGHT), "lost_fights", text);
        }
        plan.to_narrow.push("leave moves out with --avoid");
        plan.to_narrow.extend((query.maps.len() > 1).then_some("list fewer --maps"));
        Ok(plan)
    }

    #[inline]
    fn group(&self) -> usize {
        let state = self.machine.state();
        match self.machine.request() {
            None => WALKS + 2 * usize::from(state.screen) + usize::from(!state.loot.is_empty()),
            Some(Request::YesNo { .. }) => YES_NO,
            Some(Request::Member { .. }) => MEMBER,
            Some(Request::Line) => LINE,
            Some(Request::Combat { .. }) => FIGHT,
            Some(_) => KEY,
        }
    }

    /// A hash that ignores what the next `Go` overwrites, since any cell is one move from any other.
    #[inline]
    fn key(&mut self, parent: Option<&Self>) -> u64 {
        let state = self.machine.state();
        let same = parent.filter(|parent| state.has_bulk_of(parent.machine.state()));
        self.bulk = same.map_or_else(|| state.bulk_digest(), |parent| parent.bulk);
        let hash = |this: &Self| this.hash_beside(this.machine.key(this.bulk));
        if self.machine.request().is_some() || !state.loot.is_empty() {
            return hash(self);
        }
        let swap = |s: &mut State, (bytes, moved): &mut ([u8; 6], u16)| {
            let fields =
                [&mut s.x, &mut s.y, &mut s.here, &mut s.won, &mut s.selected, &mut s.redraw];
            fields.into_iter().zip(bytes).for_each(|(field, byte)| std::mem::swap(field, byte));
            std::mem::swap(&mut s.moved, moved);
        };
        let mut aside = Default::default();
        swap(self.machine.state_mut(), &mut aside);
        let key = hash(self);
        swap(self.machine.state_mut(), &mut aside);
        key
    }

    #[inline]
    fn random(&self) -> u32 {
        self.machine.state().random.0
    }
}

/// `goal` is the places that the goal reads. Moves that only they can tell apart are added.
fn moves(game: &Game, goal: &[Place], words: &[Word], query: &Query) -> Result<Plan, Error> {
    let avoid = query.avoid.iter().map(|text| parse(text, read_avoided));
    let avoid = avoid.collect::<Result<Vec<_>, _>>()?;
    let allowed = |input: &Input| query.allows(input) && !avoid.contains(&plainly(*input));
    let avoided = |input: &Input| match input {
        _ if allowed(input) => None,
        Input::Go { x, y, .. } => Some(format!("`go {x},{y}`")),
        _ => Some(format!("`{input}`")),
    };
    let guesses = ["?".into()].into_iter().chain((1..).map(|n| format!("?{n}")));
    let wrong = guesses.filter_map(|text| Word::new(&text)).find(|word| !words.contains(word));
    // Nothing follows a lost fight, so it serves only a goal that sees the dead.
    let sees = |place: &Place| matches!(place.family.name, "hp" | "status" | "byte");
    let lose = goal.iter().any(sees).then_some(Input::Lose);
    let mut plan = Plan::default();
    plan.groups = vec![
        plan.add([Input::Yes, Input::No], avoided),
        plan.add((1..=8).map(Input::Member).chain([Input::Cancel]), avoided),
        plan.add(words.iter().copied().chain(wrong).map(Input::Say), avoided),
        plan.add([Input::Win, Input::Flee].into_iter().chain(lose), avoided),
        plan.add([Input::Continue], avoided),
    ];
    let add = |plan: &mut Plan, walks: Vec<Input>| {
        let walks = plan.add(walks, avoided);
        [walks.clone(), walks.start..plan.add([Input::TakeLoot], avoided).end]
    };
    let listed = (0..RecordId::MAPS).filter(|map| query.maps.contains(map));
    let anywhere = listed.flat_map(|map| walks(game, map, Some(map), goal, &allowed));
    let anywhere = add(&mut plan, anywhere.collect());
    for map in 0..RecordId::MAPS {
        let groups = match query.maps.is_empty() {
            true => add(&mut plan, walks(game, map, None, goal, &allowed)),
            false => anywhere.clone(),
        };
        plan.groups.extend(groups);
    }
    Ok(plan)
}

/// One walk stands for all those to its cell, on any map and in any facing.
fn plainly(input: Input) -> Input {
    let Input::Go { x, y, .. } = input else { return input };
    Input::Go { map: None, x, y, facing: Facing::North }
}

fn read_avoided(scanner: &mut Scanner<'_>) -> Result<Input, SyntaxError> {
    if let Some(read) = scanner.choose(KEYWORDS) {
        return read(scanner).map(plainly);
    }
    let x = scanner
        .number("yes, no, cancel, win, flee, lose, take, member N, or X,Y with a column", 0..=15)?;
    scanner.eat(",");
    let y = scanner.number("a row", 0..=15)?;
    Ok(Input::Go { map: None, x: x as u8, y: y as u8, facing: Facing::North })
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
    let (mut walks, mut quiet, mut has_spare) = (Vec::new(), Vec::new(), false);
    for (x, y) in cells() {
        let mut first_quiet = None;
        for facing in Facing::ALL {
            match game.trigger(on, x, y, facing) {
                Some(_) => walks.push(Input::Go { map, x, y, facing }),
                None => first_quiet = first_quiet.or(Some(facing)),
            }
        }
        let Some(facing) = first_quiet else { continue };
        let names_cell = |place: &Place| match place.family.name {
            "x" | "y" => true,
            "at" => place.indexes.as_slice() == [on, x, y].map(u32::from),
            "event" => place.indexes.as_slice() == [x, y].map(u32::from),
            _ => false,
        };
        let walk = Input::Go { map, x, y, facing };
        if goal.iter().any(names_cell) {
            quiet.push(walk);
        } else if !has_spare && allowed(&walk) {
            has_spare = true;
            quiet.push(walk);
        }
    }
    walks.extend(quiet);
    walks
}
