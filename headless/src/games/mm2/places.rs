//! The places of an MM2 run.

use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::world::{Prompt, World};
use evrecomp_runtime::mm2::{Bits, Facing, Field, Item, Member, Quality, Spell, State, Variable};

use super::host::{Getter, View};
use super::session::Session;
use super::walk::Walk;
use super::world::EVENT;
use crate::expr::*;

const MEMBER: RangeInclusive<i64> = 1..=8;
const MAP: RangeInclusive<i64> = 0..=59;
const LINE: RangeInclusive<i64> = 0..=15;

/// What places write, with walls or without.
pub trait Editable {
    fn state(&mut self) -> &mut State;

    fn keys(&mut self) -> &mut bool;

    /// Runs no event.
    fn relocate(&mut self, map: u8, x: u8, y: u8);

    fn world(&mut self) -> Result<&mut World, &'static str>;
}

impl Editable for Session {
    fn state(&mut self) -> &mut State {
        self.machine.state_mut()
    }

    fn keys(&mut self) -> &mut bool {
        &mut self.keys
    }

    fn relocate(&mut self, map: u8, x: u8, y: u8) {
        self.move_to(map, x, y);
    }

    fn world(&mut self) -> Result<&mut World, &'static str> {
        Err("only a run with walls has this place")
    }
}

impl Editable for Walk {
    fn state(&mut self) -> &mut State {
        self.world.state_mut()
    }

    fn keys(&mut self) -> &mut bool {
        &mut self.keys
    }

    fn relocate(&mut self, map: u8, x: u8, y: u8) {
        self.world.enter(map, y << 4 | x);
        (self.state().rescan, self.state().won) = (0, 0);
    }

    fn world(&mut self) -> Result<&mut World, &'static str> {
        Ok(&mut self.world)
    }
}

struct Setter(fn(&mut dyn Editable, Indexes, i64) -> Stored);

pub fn write_place(session: &mut dyn Editable, place: &Place, number: i64) -> Stored {
    place.setter::<Setter>().0(session, place.indexes, number)
}

fn state(session: &mut dyn Editable) -> &mut State {
    session.state()
}

/// A place that is 0 without walls.
fn of_world(view: View<'_>, read: fn(&World) -> u8) -> i64 {
    view.world.map_or(0, read).into()
}

fn set_facing(session: &mut dyn Editable, _: Indexes, number: i64) -> Stored {
    session.world()?.journey_mut().facing = Facing::North.turned(number as usize);
    session.world().map(World::refresh)
}

fn member(session: &mut dyn Editable, number: u32) -> &mut Member {
    &mut state(session).members[number as usize - 1]
}

/// A field of one member, who counts as 0 if absent, or else its sum over the party.
fn read(view: View<'_>, who: Option<u32>, field: Field) -> i64 {
    chosen(view, who).map(|member| i64::from(member.get(field))).sum()
}

/// Writes a field of one member, or else shares `number` out among the party.
fn write(session: &mut dyn Editable, who: Option<u32>, field: Field, number: i64) -> Stored {
    let party = chosen_mut(state(session), who);
    let size = party.len() as i64;
    for (index, member) in (0..).zip(party) {
        member.set(field, (number / size + i64::from(index < number % size)) as u32);
    }
    Ok(())
}

const fn byte(offset: usize) -> Field {
    Field::at(offset as u8, 1)
}

/// One member, who may be absent, or else the party.
fn chosen<'a>(view: View<'a>, who: Option<u32>) -> impl Iterator<Item = &'a Member> {
    let members = (1..).zip(view.state.party());
    members
        .filter(move |(number, _)| who.is_none_or(|who| who == *number))
        .map(|(_, member)| member)
}

fn chosen_mut(state: &mut State, who: Option<u32>) -> &mut [Member] {
    match who {
        Some(who) => std::slice::from_mut(&mut state.members[who as usize - 1]),
        None => state.party_mut(),
    }
}

/// A named number's indexes, and then the member's if there is one.
fn with_member(indexes: &[u32], who: Option<u32>) -> Option<Indexes> {
    Some(indexes.iter().copied().chain(who).fold(Indexes::default(), Indexes::with))
}

/// The place `byte[member, offset, width]`.
pub(super) fn bytes(i: Indexes) -> Field {
    Field::at(i[1] as u8, i.get(2).unwrap_or(1) as u8)
}

fn set_bytes(session: &mut dyn Editable, i: Indexes, number: i64) -> Stored {
    match number >> (8 * bytes(i).width) {
        0 => write(session, i.get(0), bytes(i), number),
        _ => Err("the number is too large for that many bytes"),
    }
}

fn has_bits(member: &Member, Bits { byte, mask, .. }: Bits) -> bool {
    member.record[usize::from(byte)] & mask != 0
}

fn set_bits(member: &mut Member, Bits { byte, mask, .. }: Bits, on: i64) {
    let byte = &mut member.record[usize::from(byte)];
    *byte = *byte & !mask | if on != 0 { mask } else { 0 };
}

fn bits(i: Indexes) -> Bits {
    byte(i[0] as usize).bits(i[1] as u8)
}

fn can_learn(member: &Member, spell: Spell) -> bool {
    spell.classes().iter().any(|class| class.fits(member))
}

fn knows_spell(view: View<'_>, i: Indexes) -> i64 {
    let spell = Spell(i[0] as u8);
    chosen(view, i.get(1))
        .any(|member| can_learn(member, spell) && has_bits(member, spell.bit()))
        .into()
}

fn set_spell(session: &mut dyn Editable, i: Indexes, on: i64) -> Stored {
    let (spell, party) = (Spell(i[0] as u8), chosen_mut(state(session), i.get(1)));
    let pupils = party.iter_mut().filter(|member| can_learn(member, spell));
    match pupils.map(|member| set_bits(member, spell.bit(), on)).count() {
        0 if on != 0 => Err("no such member has a class that can learn it; set `class` first"),
        _ => Ok(()),
    }
}

fn skills(member: &Member) -> [u8; 2] {
    [member.record[Member::SKILLS] & 15, member.record[Member::SKILLS] >> 4]
}

/// Takes the skill from all, then gives it to the first `count` who have room.
fn set_skill(session: &mut dyn Editable, i: Indexes, count: i64) -> Stored {
    let (mut changed, skill, mut left) = (state(session).clone(), i[0] as u8, count);
    for member in chosen_mut(&mut changed, i.get(1)) {
        let mut both = skills(member).map(|own| if own == skill { 0 } else { own });
        if let Some(free) = both.iter_mut().find(|own| **own == 0 && left > 0) {
            (*free, left) = (skill, left - 1);
        }
        member.record[Member::SKILLS] = both[1] << 4 | both[0];
    }
    if left > 0 {
        Err("a member has room for only two skills")
    } else {
        store(state(session), changed)
    }
}

fn count_item(view: View<'_>, i: Indexes) -> i64 {
    let held = chosen(view, i.get(1))
        .flat_map(|m| [Member::WORN, Member::PACK].map(|at| &m.record[at..at + 6]));
    held.flatten().filter(|&&id| u32::from(id) == i[0]).count() as i64
}

/// Takes every copy of the item away, then puts `count` in the first free places of the packs.
fn set_item(session: &mut dyn Editable, i: Indexes, count: i64) -> Stored {
    let mut changed = state(session).clone();
    let mut left = count;
    for member in chosen_mut(&mut changed, i.get(1)) {
        for slot in (Member::WORN..Member::WORN + 6).chain(Member::PACK..Member::PACK + 6) {
            if member.record[slot] == i[0] as u8 {
                [0, 6, 12].into_iter().for_each(|row| member.record[slot + row] = 0);
            }
            if member.record[slot] == 0 && slot >= Member::PACK && left > 0 {
                (member.record[slot], left) = (i[0] as u8, left - 1);
            }
        }
    }
    if left > 0 {
        Err("the packs have no room for that many")
    } else {
        store(state(session), changed)
    }
}

/// The variables have gaps. A goal on one of them would be searched for in vain.
fn lacks_variable(id: u32) -> Option<String> {
    (!Variable(id as u8).exists()).then(|| format!("the game has no variable {id} ({id:#x})"))
}

fn set_variable(session: &mut dyn Editable, i: Indexes, number: i64) -> Stored {
    state(session).set_variable(Variable(i[0] as u8), number as u8);
    Ok(())
}

fn set_event(session: &mut dyn Editable, i: Indexes, on: i64) -> Stored {
    let state = state(session);
    let cell = &mut state.cells[(i[1] * 16 + i[0]) as usize];
    *cell = *cell & !EVENT | if on != 0 { EVENT } else { 0 };
    state.here = state.cells[usize::from(state.cell())];
    Ok(())
}

/// Changes some of map, column and row.
fn relocate(session: &mut dyn Editable, change: impl FnOnce(&mut [u8; 3])) -> Stored {
    let &State { screen, x, y, .. } = &*session.state();
    let mut position = [screen, x, y];
    change(&mut position);
    session.relocate(position[0], position[1], position[2]);
    Ok(())
}

#[rustfmt::skip]
pub static PLACES: &[Family] = crate::families! { Getter, Setter:
    "var" [0..=0x84; 1] in BYTE, |v, i| v.state.variable(Variable(i[0] as u8)).into(), set_variable,
        named_by: "var", lacks: lacks_variable;
    "item" [1..=255, MEMBER; 1] in 0..=48, count_item, set_item, named_by: "item";
    "map" in MAP, |v, _| v.state.screen.into(), |s, _, n| relocate(s, |at| at[0] = n as u8);
    "x" in LINE, |v, _| v.state.x.into(), |s, _, n| relocate(s, |at| at[1] = n as u8);
    "y" in LINE, |v, _| v.state.y.into(), |s, _, n| relocate(s, |at| at[2] = n as u8);
    "at" [MAP, LINE, LINE; 3] in 1..=1,
        |v, i| ([v.state.screen, v.state.x, v.state.y].map(u32::from) == i.as_slice()).into(),
        |s, i, _| relocate(s, |at| *at = [i[0] as u8, i[1] as u8, i[2] as u8]);
    "event" [LINE, LINE; 2] in BIT,
        |v, i| (v.state.cells[(i[1] * 16 + i[0]) as usize] >= EVENT).into(),
        set_event, is_recorded: false;
    "era" in 0..=9, |v, _| v.state.era.into(), |s, _, n| store(&mut state(s).era, n as u8),
        alias: Some(("var", Variable::ERA.0 as u32));
    "day" in HALF,
        |v, _| v.state.days.get(usize::from(v.state.era)).copied().unwrap_or(0).into(),
        |s, _, n| {
            let State { days, era, .. } = state(s);
            store(days.get_mut(usize::from(*era)).ok_or("an era above 9 has no day")?, n as u16)
        };
    "year" in HALF, |v, _| v.state.year.into(), |s, _, n| store(&mut state(s).year, n as u16);
    "size" in MEMBER, |v, _| v.state.size.into(), |s, _, n| store(&mut state(s).size, n as u8);
    "gold" [MEMBER; 0] in WORD,
        |v, i| read(v, i.get(0), Field::GOLD),
        |s, i, n| write(s, i.get(0), Field::GOLD, n);
    "gems" [MEMBER; 0] in HALF,
        |v, i| read(v, i.get(0), Field::GEMS),
        |s, i, n| write(s, i.get(0), Field::GEMS, n);
    "experience" [MEMBER; 0] in WORD,
        |v, i| read(v, i.get(0), Field::EXPERIENCE),
        |s, i, n| write(s, i.get(0), Field::EXPERIENCE, n);
    "hp" [MEMBER; 0] in HALF,
        |v, i| read(v, i.get(0), Field::HIT_POINTS),
        |s, i, n| write(s, i.get(0), Field::HIT_POINTS, n);
    "class" [MEMBER; 1] in 0..=7,
        |v, i| read(v, i.get(0), byte(Member::CLASS)),
        |s, i, n| write(s, i.get(0), byte(Member::CLASS), n);
    "status" [MEMBER; 1] in BYTE,
        |v, i| read(v, i.get(0), byte(Member::STATUS)),
        |s, i, n| write(s, i.get(0), byte(Member::STATUS), n);
    "roster" [MEMBER; 1] in 0..=47,
        |v, i| v.state.members[i[0] as usize - 1].roster.into(),
        |s, i, n| store(&mut member(s, i[0]).roster, n as u8);
    "byte" [MEMBER, 0..=129, 1..=4; 2] in WORD, |v, i| read(v, i.get(0), bytes(i)), set_bytes,
        named_by: "byte", named_at: 1,
        of_name: Some((MEMBER, |id, who| with_member(&[who?, id & 0xFFFF], (id > 0xFFFF).then_some((id >> 16) + 1))));
    "bit" [0..=129, 1..=255, MEMBER; 2] in BIT,
        |v, i| chosen(v, i.get(2)).any(|member| has_bits(member, bits(i))).into(),
        |s, i, n| {
            chosen_mut(state(s), i.get(2)).iter_mut().for_each(|member| set_bits(member, bits(i), n));
            Ok(())
        },
        named_by: "byte", of_name: Some((MEMBER, |id, who| with_member(&[id / 8, 1 << (id % 8)], who)));
    "skill" [1..=15, MEMBER; 1] in 0..=8,
        |v, i| chosen(v, i.get(1)).filter(|member| skills(member).contains(&(i[0] as u8))).count() as i64,
        set_skill, is_recorded: false, named_by: "skill", of_name: Some((MEMBER, |id, who| with_member(&[id], who)));
    "spell" [0..=95, MEMBER; 1] in BIT, knows_spell, set_spell,
        is_recorded: false, named_by: "spell", of_name: Some((MEMBER, |id, who| with_member(&[id], who)));
    "loot" [1..=255; 1] in BIT,
        |v, i| v.state.loot.items.iter().filter(|loot| loot.item == Item(i[0] as u8)).count() as i64,
        |_, _, _| Err("only scripts leave loot; set `item` instead"), named_by: "item";
    "loot_gold" in WORD,
        |v, _| v.state.loot.gold.into(),
        |s, _, n| store(&mut state(s).loot.gold, n as u32);
    "loot_gems" in HALF,
        |v, _| v.state.loot.gems.into(),
        |s, _, n| store(&mut state(s).loot.gems, n as u16);
    "ward" in BYTE, |v, _| v.state.ward.into(), |s, _, n| store(&mut state(s).ward, n as u8);
    "cond" in BYTE, |v, _| v.state.cond.into(), |s, _, n| store(&mut state(s).cond, n as u8),
        is_recorded: false;
    "random" in WORD,
        |v, _| v.state.random.0.into(),
        |s, _, n| store(&mut state(s).random.0, n as u32), is_recorded: false;
    "keys" in BIT, |v, _| v.keys.into(), |s, _, n| store(s.keys(), n != 0);
    "facing" in 0..=3, |v, _| of_world(v, |w| w.journey().facing as u8), set_facing, since: 2;
    "clock" in BYTE, |v, _| of_world(v, |w| w.journey().clock),
        |s, _, n| store(&mut s.world()?.journey_mut().clock, n as u8), since: 2, is_recorded: false;
    "waterwalk" in BYTE, |v, _| of_world(v, |w| w.journey().waterwalk),
        |s, _, n| store(&mut s.world()?.journey_mut().waterwalk, n as u8), since: 2;
    "ending" in BIT, |v, _| of_world(v, |w| (w.prompt() == Prompt::Ending).into()),
        |_, _, _| Err("only winning the game sets this"), since: 2;
};
