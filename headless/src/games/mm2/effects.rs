//! What MM2 scripts can do, which of them can come to run, and what that leaves a place to hold.

use std::collections::BTreeSet;
use std::ops::Range;

use evrecomp_runtime::mm2::{Field, Item, Member, RecordId, Variable};
use serde::{Deserialize, Serialize};

use super::session::{Session, script_name};
use super::world::views;
use crate::explore::{self, Numbers, follow};
use crate::expr::{Expr, Place, Reading};

/// With every line that a script compares the typed one with.
pub type Survey = explore::Survey<String, Effect>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Effect {
    Variable(u8, u8),
    /// Puts an item in a pack or in the loot. `None` stands for whatever the state says.
    Give(Option<u8>),
    Take(u8),
    /// Changes the byte at this offset of a member's record.
    Byte(u8),
    LootGold,
    LootGems,
    Years,
    Travel(u8),
    /// Goes on in a script of an overlay record.
    Overlay(u8, u8),
}

/// `maps` are those that the party can also walk to.
pub fn obstacle(goal: &Expr, start: &Session, maps: &[u8], survey: &Survey) -> Option<String> {
    let (machine, of) = (&start.machine, |record, script| survey.of(&script_name(record, script)));
    let next = |effect: &Effect| match *effect {
        Effect::Overlay(record, script) => of(RecordId(record), script),
        Effect::Travel(map) => {
            let fired = views().filter_map(|(x, y, way)| machine.game().trigger(map, x, y, way));
            BTreeSet::from_iter(fired).into_iter().flat_map(|it| of(RecordId(map), it)).collect()
        }
        _ => Vec::new(),
    };
    let maps = maps.iter().copied().chain([machine.state().screen]).map(Effect::Travel);
    let waiting = machine.position().into_iter().flat_map(|(record, script, _)| of(record, script));
    let reached = follow(maps.chain(waiting).collect(), next);
    let entrances = (0..RecordId::MAPS).map(|map| {
        let stays = |effect: &Effect| !matches!(*effect, Effect::Travel(to) if to != map);
        let own = |effect: &Effect| next(effect).into_iter().filter(stays).collect();
        (map.to_string(), follow(vec![Effect::Travel(map)], own))
    });
    let advice = |names: &str| {
        format!(
            "on the maps that the moves lead to. It takes map {names}: list every map to walk on \
             in --maps"
        )
    };
    explore::obstacle(goal, reached, entrances, |place, all| bounds(place, start, all), advice)
}

/// A place that is not listed can hold anything, so a new one never rules a goal out.
fn bounds(place: &Place, start: &Session, effects: &BTreeSet<Effect>) -> Numbers {
    let (indexes, id, now) = (place.indexes, place.indexes[0] as u8, start.read(place));
    let (state, has) = (start.machine.state(), |effect| effects.contains(&effect));
    let free_if = |changes| Numbers::free_if(changes, now);
    let variable = |id| {
        Numbers::one(now).and(effects.iter().filter_map(|effect| match *effect {
            Effect::Variable(to, number) if to == id => Some(number.into()),
            _ => None,
        }))
    };
    let writes = |bytes: Range<usize>| bytes.into_iter().any(|at| has(Effect::Byte(at as u8)));
    let given = has(Effect::Give(Some(id))) || has(Effect::Give(None));
    // Any move but `take` loses the loot, and that empties it too.
    let loot = |left: bool| if left { Numbers::any() } else { Numbers::span(0, now) };
    let (gold, gems) = (
        has(Effect::LootGold) || state.loot.gold != 0,
        has(Effect::LootGems) || state.loot.gems != 0,
    );
    let field = |field: Field| {
        let bytes = |of: Field| usize::from(of.base)..usize::from(of.base + of.width);
        let overlaps = |other| bytes(other).any(|at| bytes(field).contains(&at));
        // Items move within the pack, and a lost fight changes hit points and status.
        let others = [Field::at(Member::PACK as u8, 18), Field::at(Member::STATUS as u8, 1)];
        let taken = [(Field::GOLD, gold), (Field::GEMS, gems)];
        free_if(
            writes(bytes(field))
                || others.into_iter().chain([Field::HIT_POINTS]).any(overlaps)
                || taken.into_iter().any(|(money, lies)| lies && overlaps(money)),
        )
    };
    match place.family.name {
        "var" => variable(id),
        "era" => variable(Variable::ERA.0),
        "day" => free_if(effects.iter().any(
            |effect| matches!(*effect, Effect::Variable(id, _) if Variable(id) == Variable::ERA),
        )),
        "year" => free_if(has(Effect::Years)),
        "item" => {
            let lies = state.loot.items.iter().any(|slot| slot.item == Item(id));
            let forged = [Member::WORN, Member::PACK].into_iter().any(|at| writes(at..at + 6));
            match has(Effect::Take(id)) {
                _ if given || lies || forged => Numbers::any(),
                true => Numbers::span(0, now),
                false => Numbers::one(now),
            }
        }
        "loot" => loot(given),
        "loot_gold" => loot(has(Effect::LootGold)),
        "loot_gems" => loot(has(Effect::LootGems)),
        "map" => Numbers::one(now).and(effects.iter().filter_map(|effect| match *effect {
            Effect::Travel(map) => Some(map.into()),
            _ => None,
        })),
        "at" => Numbers::span(0, (state.screen == id || has(Effect::Travel(id))).into()),
        "x" | "y" => Numbers::span(0, 15),
        "event" => Numbers::span(0, 1),
        "gold" => field(Field::GOLD),
        "gems" => field(Field::GEMS),
        "experience" => field(Field::EXPERIENCE),
        "class" => field(Field::at(Member::CLASS as u8, 1)),
        "byte" => field(super::places::bytes(indexes)),
        "bit" => field(Field::at(id, 1)),
        "size" | "roster" | "ward" | "keys" => Numbers::one(now),
        "facing" | "clock" | "waterwalk" | "ending" => Numbers::one(now),
        _ => Numbers::any(),
    }
}
