//! Loads EVD for the headless tools, and reads from its scripts what a search should know.

use std::collections::BTreeSet;

use evrecomp_headless::games::evd::{Effect, Survey, interpret};
use evrecomp_headless::session::encode;

use super::{Action, Condition, File, Operand, Operator, Test};
use crate::game::GameData;
use crate::tools::stand_in::StandIn;

pub static STAND_IN: StandIn = StandIn {
    interpret: |data| interpret(&data.named_bytes()).map(Into::into),
    world: |_| None,
    survey: |data| encode(&survey(data)),
};

/// The pad bits that each bit of a button condition's second word stands for.
const ACTIONS: [(u16, u16); 5] =
    [(0x0009, 0x4000), (0x0006, 0x2000), (0x0010, 0x0001), (0x0100, 0x0003), (0xC0C0, 0xFFFF)];

pub(super) fn survey(data: &GameData) -> Survey {
    let (mut tests, mut effects) = (Vec::new(), std::collections::BTreeMap::new());
    for source in &data.sources {
        let own: &mut BTreeSet<_> = effects.entry(source.name.clone()).or_default();
        let Ok(file) = File::parse(&source.bytes) else { continue };
        for command in file.commands().into_values().flatten() {
            tests.extend(button_test(&command.action));
            add_effects(command.action, own);
        }
    }
    Survey { tested: pads(&tests), effects }
}

/// The pad bits, the action bits, and whether all of them are wanted.
fn button_test(action: &Action) -> Option<(u16, u16, bool)> {
    let condition = match action {
        Action::End(condition) | Action::Branch { condition, .. } => condition,
        Action::Chain(launch) | Action::Start(launch) | Action::Stop(launch) => &launch.condition,
        _ => return None,
    };
    match *condition {
        Some(Condition::Direct { test: Test::Buttons { pad, actions, all, .. }, .. }) => {
            Some((pad, actions, all))
        }
        _ => None,
    }
}

/// One button of each kind that the scripts can tell apart, and the chords that they ask for.
fn pads(tests: &[(u16, u16, bool)]) -> Vec<u16> {
    let (mut masks, mut pads) = (BTreeSet::new(), BTreeSet::new());
    for &(pad, actions, all) in tests {
        let meant = ACTIONS.iter().filter(|(bits, _)| actions & bits != 0).map(|action| action.1);
        // Flags can switch an action off, and a fade hides the four highest bits.
        masks.extend(meant.clone().chain([pad]).flat_map(|mask| [mask, mask & 0x0FFF]));
        pads.extend(all.then(|| meant.fold(pad, |mask, more| mask | more)));
    }
    let mut kinds = BTreeSet::from([vec![false; masks.len()]]);
    let is_new_kind =
        |&button: &u16| kinds.insert(masks.iter().map(|mask| mask & button != 0).collect());
    pads.extend((0..16).map(|bit| 1 << bit).filter(is_new_kind));
    pads.into_iter().collect()
}

fn add_effects(action: Action, effects: &mut BTreeSet<Effect>) {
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
