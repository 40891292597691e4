//! Reads from a game's scripts what each can change, so that a hopeless goal needs no search.

use std::collections::BTreeSet;

use evrecomp::games::mm2::decode::Given;
use evrecomp::games::mm2::dialect::{Exit, Op};
use evrecomp::games::{evd, mm2};
use evrecomp::input::GameData;
use evrecomp::ir::Terminator;
use evrecomp::pipeline::Instrumentation;
use evrecomp_headless::jobs::search::{Effect, ScriptEffects};
use evrecomp_runtime::mm2::{Field, Member};

type Effects = BTreeSet<Effect>;

pub fn effects(data: &GameData) -> ScriptEffects {
    let scripts = data.scripts().into_iter().map(|script| {
        let mut effects = Effects::new();
        if let Some(((_, start), record)) = script
            .pooled
            .and_then(|pooled| data.record(script.source).map(|record| (pooled, record)))
        {
            for block in &mm2::lift(&record, start, &Instrumentation::default()).blocks {
                block.statements.iter().for_each(|line| mm2_operation(&line.op, &mut effects));
                if let Terminator::Return(exit) = &block.terminator {
                    mm2_exit(exit, &mut effects);
                }
            }
        } else if let Ok(file) = evd::File::parse(&data.sources[script.source].bytes) {
            let commands = file.commands().into_values().flatten();
            commands.for_each(|command| evd_action(command.action, &mut effects));
        }
        (script.name, effects)
    });
    scripts.collect()
}

fn evd_action(action: evd::Action, effects: &mut Effects) {
    use evd::{Action, Operand, Operator};
    let (destination, number) = match action {
        Action::WriteFlags { run, bits } => (Operand::Flags(run), Some(bits.into())),
        Action::Expression {
            operator: Operator::Copy,
            destination,
            source: Operand::Literal(number),
        } => (destination, Some(number)),
        Action::Expression { destination, .. } => (destination, None),
        Action::Start(launch) | Action::Chain(launch) => {
            return effects.extend([Effect::Start(launch.mode.0, launch.number)]);
        }
        Action::Engine { opcode, operands, .. } if !opcode.is_presentation() => {
            return effects.extend([Effect::Command(opcode.0, operands)]);
        }
        _ => return,
    };
    match destination {
        Operand::Value(id @ 1..=255) => _ = effects.insert(Effect::Value(id as u8, number)),
        Operand::Flags(run) => {
            for (flag, bit) in (run.first..=u16::MAX).zip(0..run.count.min(32)) {
                let can_be = |&on: &bool| number.is_none_or(|bits| (bits >> bit & 1 != 0) == on);
                let states = [false, true].into_iter().filter(can_be);
                effects.extend(states.map(|on| Effect::Flag(flag, on)));
            }
        }
        _ => {}
    }
}

fn mm2_operation(op: &Op, effects: &mut Effects) {
    let bytes = |base: u8, width: u8| (base..base.saturating_add(width)).map(Effect::Byte);
    let field = |field: Field| bytes(field.base, field.width);
    let Op::Do(action) = *op else { return };
    use mm2::Action::*;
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

fn mm2_exit(exit: &Exit, effects: &mut Effects) {
    match *exit {
        Exit::Travel(to) => match to.map() {
            Some(map) => effects.extend([Effect::Travel(map)]),
            None => effects.extend((6..=16).chain(33..=41).map(Effect::Travel)),
        },
        Exit::Overlay(record, script) => effects.extend([Effect::Overlay(record.0, script)]),
        _ => {}
    }
}
