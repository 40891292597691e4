//! Loads MM2 for the headless tools, and reads from its scripts what a search should know.

use std::collections::BTreeSet;

use evrecomp_headless::games::mm2::{Effect, Maps, Survey, interpret};
use evrecomp_headless::session::encode;
use evrecomp_runtime::mm2::{Field, Member, RecordId};

use super::decode::Given;
use super::dialect::{Exit, Op};
use super::input::Installation;
use super::{Action, Record, decode, lift};
use crate::game::{GameData, Instrumentation, ScriptRef};
use crate::ir::Terminator;
use crate::tools::stand_in::{OwnMaps, StandIn};

pub static STAND_IN: StandIn = StandIn {
    interpret: |data| interpret(&data.named_bytes(), data.release).map(Into::into),
    world: |data| Installation::of(data).gates.map(Vec::from),
    survey: |data| {
        let scripts = data.scripts().into_iter();
        let effects = scripts.map(|script| (script.name.clone(), effects(data, &script))).collect();
        encode(&Survey { tested: passwords(data), effects })
    },
};

pub static OWN_MAPS: OwnMaps = OwnMaps(|data| {
    let Installation { atlas, roster, .. } = Installation::of(data);
    let roster = roster.as_ref().map(Result::as_ref).transpose().map_err(ToString::to_string);
    atlas.as_ref().map(|atlas| roster.map(|roster| Maps::encode(atlas, roster)))
});

type Effects = BTreeSet<Effect>;

fn effects(data: &GameData, script: &ScriptRef) -> Effects {
    let mut effects = Effects::new();
    if let Some(((_, start), record)) = script.pooled.zip(data.record(script.source)) {
        for block in &lift(&record, start, &Instrumentation::default()).blocks {
            block.statements.iter().for_each(|line| add_operation(&line.op, &mut effects));
            if let Terminator::Return(exit) = &block.terminator {
                add_exit(exit, &mut effects);
            }
        }
    }
    effects
}

fn add_operation(op: &Op, effects: &mut Effects) {
    let bytes = |base: u8, width: u8| (base..base.saturating_add(width)).map(Effect::Byte);
    let field = |field: Field| bytes(field.base, field.width);
    let Op::Do(action) = *op else { return };
    use Action::*;
    match action {
        WriteVariable { variable, number } => {
            effects.extend([Effect::Variable(variable.0, number)])
        }
        Loot { gold, gems, items } => {
            effects.extend((gold != 0).then_some(Effect::LootGold));
            effects.extend((gems != 0).then_some(Effect::LootGems));
            effects.extend(items.map(|slot| Effect::Give(Some(slot.item.0))));
        }
        AddYears { .. } => effects.extend([Effect::Years]),
        Teach { spells } => {
            effects.extend(bytes((Member::SPELLS as u8).saturating_add(spells.index), 1))
        }
        WriteField { field, .. } => effects.extend(field.byte().map(Effect::Byte)),
        // The Amiga stores `count` bytes from the field's first, and DOS stores inside the field.
        Add { field, count, .. } | Subtract { field, count, .. } => {
            let stored = |field: Field| {
                bytes(field.base, if count < 3 { count.max(field.width) } else { 4 })
            };
            effects.extend(field.summed().into_iter().flat_map(stored));
        }
        GiveItem { item: Given::Literal(item), .. } => effects.extend([Effect::Give(Some(item.0))]),
        GiveItem { item: Given::Cond, .. } => effects.extend([Effect::Give(None)]),
        TakeItem { item } => effects.extend([Effect::Take(item.0)]),
        PayGold { .. } => effects.extend(field(Field::GOLD)),
        PayGems { .. } => effects.extend(field(Field::GEMS)),
        _ => {}
    }
}

fn add_exit(exit: &Exit, effects: &mut Effects) {
    match *exit {
        Exit::Travel(to) => match to.map() {
            Some(map) => effects.extend([Effect::Travel(map)]),
            None => effects.extend((6..=16).chain(33..=41).map(Effect::Travel)),
        },
        Exit::Overlay(record, script) => effects.extend([Effect::Overlay(record.0, script)]),
        _ => {}
    }
}

/// Every line that a script compares the typed one with.
fn passwords(data: &GameData) -> Vec<String> {
    let mut words = BTreeSet::new();
    for (id, source) in RecordId::all().zip(&data.sources) {
        let Some(record) = Record::parse(&source.bytes, id.into()) else { continue };
        // Every offset, since a skip can land inside an instruction. A false find is only a wrong answer.
        for offset in record.pool..record.bytes.len() {
            let instruction = decode(&record, evrecomp_runtime::Offset(offset as i32));
            if let Some(Action::TypedIs { word: Some(key) }) =
                instruction.map(|instruction| instruction.action)
            {
                words.extend(password(key));
            }
        }
    }
    words.into_iter().collect()
}

fn password(key: [u8; 10]) -> Option<String> {
    let letter = |byte: u8| {
        let letter = char::from(byte);
        (matches!(letter, ' '..='~') && !letter.is_ascii_lowercase()).then_some(letter)
    };
    let line: String = key.into_iter().map(letter).collect::<Option<_>>()?;
    // The game takes no empty line, but a space is padded to the same ten.
    Some(line[..line.trim_end().len().max(1)].into())
}
