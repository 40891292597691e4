//! The places of an MM2 run.

use std::ops::RangeInclusive;

use evrecomp_runtime::mm2::{Field, Item, Member, State, Variable};

use super::host::{Getter, View};
use super::session::{Session, Setter};
use super::world::EVENT;
use crate::expr::*;

const MEMBER: RangeInclusive<i64> = 1..=8;
const MAP: RangeInclusive<i64> = 0..=59;
const LINE: RangeInclusive<i64> = 0..=15;

fn state(session: &mut Session) -> &mut State {
    session.machine.state_mut()
}

fn member(session: &mut Session, number: u32) -> &mut Member {
    &mut state(session).members[number as usize - 1]
}

/// A field of one member, who counts as 0 if absent, or else its sum over the party.
fn read(view: View<'_>, who: Option<u32>, field: Field) -> i64 {
    let chosen =
        (1..).zip(view.state.party()).filter(|(number, _)| who.is_none_or(|n| n == *number));
    chosen.map(|(_, member)| i64::from(member.get(field))).sum()
}

/// Writes a field of one member, or else shares `number` out among the party.
fn write(session: &mut Session, who: Option<u32>, field: Field, number: i64) -> Stored {
    let party = match who {
        Some(who) => std::slice::from_mut(member(session, who)),
        None => state(session).party_mut(),
    };
    let size = party.len() as i64;
    for (index, member) in (0..).zip(party) {
        member.set(field, (number / size + i64::from(index < number % size)) as u32);
    }
    Ok(())
}

const fn byte(offset: usize) -> Field {
    Field::at(offset as u8, 1)
}

fn count_item(view: View<'_>, i: Indexes) -> i64 {
    let chosen =
        (1..).zip(view.state.party()).filter(|(n, _)| i.get(1).is_none_or(|who| who == *n));
    let held =
        chosen.flat_map(|(_, m)| [Member::WORN, Member::PACK].map(|at| &m.record[at..at + 6]));
    held.flatten().filter(|&&id| u32::from(id) == i[0]).count() as i64
}

/// Takes every copy of the item away, then puts `count` in the first free places of the packs.
fn set_item(session: &mut Session, i: Indexes, count: i64) -> Stored {
    let mut changed = state(session).clone();
    let party = match i.get(1) {
        Some(who) => &mut changed.members[who as usize - 1..who as usize],
        None => changed.party_mut(),
    };
    let mut left = count;
    for member in party {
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

fn set_variable(session: &mut Session, i: Indexes, number: i64) -> Stored {
    state(session).set_variable(Variable(i[0] as u8), number as u8);
    Ok(())
}

fn set_event(session: &mut Session, i: Indexes, on: i64) -> Stored {
    let state = state(session);
    let cell = &mut state.cells[(i[1] * 16 + i[0]) as usize];
    *cell = *cell & !EVENT | if on != 0 { EVENT } else { 0 };
    state.here = state.cells[usize::from(state.cell())];
    Ok(())
}

/// Changes some of map, column and row.
fn relocate(session: &mut Session, change: impl FnOnce(&mut [u8; 3])) -> Stored {
    let &State { screen, x, y, .. } = session.machine.state();
    let mut position = [screen, x, y];
    change(&mut position);
    session.move_to(position[0], position[1], position[2]);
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
    "byte" [MEMBER, 0..=129; 2] in BYTE,
        |v, i| read(v, i.get(0), byte(i[1] as usize)),
        |s, i, n| write(s, i.get(0), byte(i[1] as usize), n);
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
    "keys" in BIT, |v, _| v.keys.into(), |s, _, n| store(&mut s.keys, n != 0);
};
