//! Faults in the translation of MM2.

use evrecomp::games::mm2::Mm2;
use evrecomp::games::mm2::dialect::{Exit, Op};
use evrecomp::ir::{Function, Terminator};
use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::Request;

use crate::plant::Plant::*;
use crate::plant::*;

const FIXTURE: &str = include_str!("../fixtures/planted/event.evasm");

/// The first is the fault of `fixtures/mismatch/v1-mm2.json`.
const FAULTS: &[Fault<Mm2>] = &[
    // Decoding
    ("SkipSenseSwapped", Misread("if cond goto paid", "if !cond goto paid")),
    ("SkipLength", Lifted(skip_whole_instructions)),
    ("GemsLittleEndian", Misread("300 gems", "11265 gems")),
    ("GoldBigEndian", Misread("300 gold", "11265 gold")),
    ("StringIndexShifted", Lifted(|f| change_texts(f, |_| "Short".into()))),
    ("LineFeedKept", Lifted(|f| change_texts(f, |text| text.replace('\n', "@")))),
    ("OverlayNumberShifted", Misread("jump shared", "jump other")),
    // Lifting
    ("GateDropped", Emitted("any_era: &[]", "any_era: &[1, 2, 3, 4]")),
    ("FinishDropped", Lifted(end_without_finishing)),
    ("AnimationLost", Misread("key animated", "key")),
    ("DelayShort", Lifted(shorten_delays)),
    ("ThresholdHigh", Misread("cond < 8", "cond < 9")),
    ("MaskIgnored", Misread(" & 0x0c", "")),
    ("AddForSubtract", Misread("-= 7", "+= 7")),
    // Emitting
    ("FacingsMirrored", Misread("facing east", "facing south")),
    (
        "LastTriggerWins",
        Misread(
            "facing north run purse\n    at 1, 2 run party",
            "run party\n    at 1, 2 run purse",
        ),
    ),
    ("CoordinatesSwapped", Misread("at 2, 3", "at 3, 2")),
];

/// Each copy is a map, and all share the fixture's overlay.
pub fn with_all_faults() -> Planted {
    let faults = FAULTS.iter().cloned().map(Some).chain([None]).collect();
    Planted::new(FIXTURE, faults, assemble(FIXTURE))
}

/// A skip that ends on the last byte of a three-byte instruction goes to the next one instead.
fn skip_whole_instructions(function: &mut Function<Mm2>) {
    let lifted = function.clone();
    let command = |at| lifted.block_ids().find(|&id| lifted[id].offset == Offset(at));
    for end in ends(function) {
        end.retarget(|target| {
            let at = lifted[target].offset.0;
            command(at - 2).and(command(at + 1)).unwrap_or(target)
        });
    }
}

fn change_texts(function: &mut Function<Mm2>, change: fn(&str) -> String) {
    for op in ops(function) {
        if let Op::Text(_, text) = op {
            *text = change(text);
        }
    }
}

fn end_without_finishing(function: &mut Function<Mm2>) {
    for end in ends(function) {
        if let Terminator::Return(exit @ Exit::Finish) = end {
            *exit = Exit::End;
        }
    }
}

fn shorten_delays(function: &mut Function<Mm2>) {
    for end in ends(function) {
        if let Terminator::Yield { pause: Request::Delay { ticks }, .. } = end {
            *ticks -= 1;
        }
    }
}
