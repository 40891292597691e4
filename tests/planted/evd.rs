//! Faults in the translation of EVD, and in the passes that all games share.

use evrecomp::games::evd::Evd;
use evrecomp::games::evd::dialect::*;
use evrecomp::ir::{Condition, Function, Terminator};
use evrecomp_runtime::evd::{Flag, Value, Watch};

use crate::plant::Plant::*;
use crate::plant::*;

const FIXTURE: &str = include_str!("../fixtures/planted/evd/7_01.evasm");

const GREATER_FOR_AT_LEAST: Fault<Evd> = ("GreaterForAtLeast", Misread(">= 5", "> 5"));

const FAULTS: &[Fault<Evd>] = &[
    // Decoding
    ("ConditionalBranchBase", Misread("goto a\n", "goto before_a\n")),
    ("PlainBranchBase", Misread("goto k\n", "goto after_k\n")),
    GREATER_FOR_AT_LEAST,
    ("LessForAtMost", Misread("<= 5", "< 5")),
    ("DoubleInversion", Misread("!= value(4)", "== value(4)")),
    ("InversionIgnored", Misread("!held", "held")),
    ("ShortFlagRun", Misread("flags(20, 3) == 1", "flag(20)")),
    ("ValueOperandAsLiteral", Misread("!= value(4)", "!= 4")),
    ("SwappedDomains", Misread("value(7) = flags(30, 4)", "flag(7) = value(30)")),
    ("EndIfAlways", Misread("if flag(4) end", "if value(1) == value(1) end")),
    ("SeekModeIgnored", Misread("value(8) mode 4", "value(8) mode 0")),
    ("ExactAsBand", Misread("seek exact", "seek band")),
    ("CharacterWordIgnored", Lifted(start_for_the_default_character)),
    ("EventFileBankDropped", Misread("0x8001", "0x0001")),
    // Lifting
    ("YieldLost", Misread("goto j; yield", "goto j")),
    ("YieldAdded", Misread("marker 9 mode 5", "marker 9 mode 5; yield")),
    ("BudgetNotSpent", Lifted(|f| drop_ops(f, |op| matches!(op, Op::Spend)))),
    ("InheritanceDropped", Misread(" with locals", "")),
    ("StopMarkerIgnored", Lifted(|f| drop_ops(f, |op| matches!(op, Op::PassStopMarker)))),
    ("OperandsReversed", Misread("actor_place 1, 2, 3", "actor_place 3, 2, 1")),
    ("TimerRounded", Misread("wait 2.5", "wait 3")),
    ("LocalsShifted", Misread("local3", "local4")),
    ("RandomReadDropped", Misread("= random", "= 0")),
    ("OperandsSwapped", Lifted(swap_operands)),
    ("HeldForPressed", Misread("pressed(0x20)", "held(0x20)")),
    ("IdRangeShort", Lifted(shorten_id_ranges)),
    ("LastDuplicateWins", Bytes(|file| swap_markers(file, 0))),
    ("SeekTableSorted", Bytes(|file| swap_markers(file, 2))),
    ("NegativeKeyJumps", Lifted(jump_for_negative_keys)),
    // Passes
    ("ConstantFoldedTrue", Lifted(make_constants_true)),
    ("RangeFoldedAtEnds", Lifted(fold_tests_of_flag_runs)),
    ("IdleQuestionDropped", Optimised(drop_idle_questions)),
    ("BlocksMergedBackwards", Optimised(reverse_blocks)),
    ("OrForAnd", Optimised(confuse_and_with_or)),
    ("RunBridgesGap", Lifted(close_the_first_gap)),
    ("WatchDropped", Optimised(drop_watches)),
    ("SleepsThroughWrite", Optimised(sleep_while_counting)),
    // Structuring and emitting
    ("NegationLost", Optimised(negate_the_last_branch)),
    ("ResumeAtStart", Optimised(resume_at_the_start)),
    ("StatefulAsPresentation", Emitted("s.engine(", "s.present(")),
    ("FieldsSwapped", Emitted("duration: 1, options: 0", "duration: 0, options: 1")),
    ("AnimationUnsigned", Emitted("frame: -2", "frame: 0xF_FFFE")),
    ("HeaderFlagsDropped", Misread("header at_once unique_number", "")),
];

pub fn with_one_fault() -> Planted {
    Planted::new(FIXTURE, vec![Some(GREATER_FOR_AT_LEAST)], assemble(FIXTURE))
}

/// The copies are followed by the script that they start.
pub fn with_all_faults() -> Planted {
    let faults: Vec<_> = FAULTS.iter().cloned().map(Some).chain([None]).collect();
    let started = assemble("evasm 1 evd\nvalue(11) = local3\nend\n").remove(0).1;
    let copies = (0..faults.len()).map(|copy| (format!("{}_01", 100 + copy), Vec::new()));
    Planted::new(FIXTURE, faults, copies.chain([("chr9_m2_01".into(), started)]).collect())
}

/// Swaps a row of the table, which ends the file with its six markers, and the next.
fn swap_markers(file: &mut [u8], row: usize) {
    let at = file.len() - 4 * (6 - row);
    file[at..at + 8].rotate_left(4);
}

fn start_for_the_default_character(function: &mut Function<Evd>) {
    for op in ops(function) {
        if let Op::Start(launch, _) = op {
            launch.2 = None;
        }
    }
}

fn swap_operands(function: &mut Function<Evd>) {
    use evrecomp::games::evd::Operator::Divide;
    for op in ops(function) {
        if let Op::Assign(_, Expression::Binary(left, Divide, right)) = op {
            std::mem::swap(left, right);
        }
    }
}

fn shorten_id_ranges(function: &mut Function<Evd>) {
    for condition in conditions(function) {
        if let Condition::Test { test, .. } = condition
            && let Question::HasIdIn(_, ids) = &mut test.question
        {
            *ids = *ids.start()..=ids.end() - 1;
        }
    }
}

fn jump_for_negative_keys(function: &mut Function<Evd>) {
    for end in ends(function) {
        let Terminator::Switch { cases, .. } = end else { continue };
        let ranges = cases.iter_mut().flat_map(|case| &mut case.keys);
        ranges.filter(|keys| *keys.start() == 0).for_each(|keys| *keys = -9..=*keys.end());
    }
}

fn make_constants_true(function: &mut Function<Evd>) {
    for condition in conditions(function) {
        if let Condition::Constant(holds) = condition {
            *holds = true;
        }
    }
}

/// The fixture's test is false for the least number and for the greatest.
fn fold_tests_of_flag_runs(function: &mut Function<Evd>) {
    for condition in conditions(function) {
        if let Condition::Test { test, expected } = condition
            && let Question::Compare(Source::Store(Store::Flags(_, 2..)), ..) = test.question
        {
            *condition = Condition::Constant(!*expected);
        }
    }
}

fn drop_idle_questions(function: &mut Function<Evd>) {
    for end in ends(function) {
        if let Terminator::Branch { then, otherwise, .. } = *end
            && then == otherwise
        {
            *end = Terminator::Goto(then);
        }
    }
}

fn reverse_blocks(function: &mut Function<Evd>) {
    function.blocks.iter_mut().for_each(|block| block.statements.reverse());
}

fn confuse_and_with_or(function: &mut Function<Evd>) {
    for condition in conditions(function) {
        match condition.clone() {
            Condition::All(parts) => *condition = Condition::Any(parts),
            Condition::Any(parts) => *condition = Condition::All(parts),
            _ => {}
        }
    }
}

/// Moves the command after the `nop` up to it, so that it joins the run before.
fn close_the_first_gap(function: &mut Function<Evd>) {
    let gaps = function.blocks.iter().filter_map(|block| match block.terminator {
        Terminator::Goto(next) if block.statements.is_empty() => {
            (function[next].offset.0 == block.offset.0 + 4).then_some((block.offset, next))
        }
        _ => None,
    });
    let (gap, next) = gaps.min().unwrap();
    let Op::Engine(run) = &mut function[next].statements[0].op else { panic!("no command") };
    run[0].offset = gap;
}

fn drop_watches(function: &mut Function<Evd>) {
    for end in ends(function) {
        if let Terminator::Yield { pause: Pause::Idle(watches) | Pause::Poll(_, watches), .. } = end
        {
            watches.pop();
        }
    }
}

fn sleep_while_counting(function: &mut Function<Evd>) {
    let counts =
        |op: &Op| matches!(op, Op::Assign(Destination::Store(Store::Global(Value(10))), _));
    let mut lines = function.blocks.iter().flat_map(|block| &block.statements);
    let counting = lines.find(|line| counts(&line.op)).unwrap().offset;
    for end in ends(function) {
        if let Terminator::Yield { pause, resume } = end
            && *resume == counting
        {
            let watches = vec![Watch::Flags(Flag(5), 1)];
            *pause = match *pause {
                Pause::Repeat(jump) => Pause::Poll(jump, watches),
                _ => Pause::Idle(watches),
            };
        }
    }
}

fn negate_the_last_branch(function: &mut Function<Evd>) {
    let condition = conditions(function).last().unwrap();
    *condition = condition.clone().negated_if(true);
}

fn resume_at_the_start(function: &mut Function<Evd>) {
    let start = function.resume_points[0].0;
    for end in ends(function) {
        if let Terminator::Yield { resume, .. } = end {
            *resume = start;
        }
    }
}
