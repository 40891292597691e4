//! The EVD commands whose words would not do what their text says.

use evrecomp_runtime::evd::{Flag, Opcode, StartMode};

use super::operands;
use crate::games::evd::{
    Action, Condition, DefaultCharacter, FIRST_COMMAND, File, FlagRun, Launch, Operand, Operator,
    Test, decode,
};
use crate::tools::asm::syntax::Doubt;

/// From here on a float skips whole numbers.
const EXACT_FRAMES: f32 = (1 << 24) as f32;

/// `words` are one statement's own. Where the header counts others, they belong to further lines.
pub fn of_command(words: &[u32]) -> Option<Doubt> {
    let [opcode, count, arg, _] = words[0].to_le_bytes();
    let opcode = Opcode(opcode);
    if opcode.is_engine() {
        let is_whole = usize::from(count) == words.len() - 1;
        return is_whole.then(|| operands::doubt(opcode, arg, &words[1..]))?;
    }
    let mut alone = [&[0; FIRST_COMMAND.0 as usize / 4], words].concat();
    let header = &mut alone[FIRST_COMMAND.0 as usize / 4];
    if opcode < Opcode::MARKER {
        *header = *header & !0xFF00 | (words.len() as u32 - 1) << 8;
    }
    let file = File { words: alone, markers: Vec::new() };
    let Some(command) = decode(&file, FIRST_COMMAND) else {
        let cause = "this command would take the words after it for its missing operands";
        return Some(Doubt::new(cause, "give it all its operands"));
    };
    match command.action {
        Action::End(test) | Action::Branch { condition: test, .. } => condition(test?),
        Action::Start(launch) => start(&launch),
        Action::Chain(launch) => inherits(&launch).or_else(|| start(&launch)),
        Action::Stop(launch) if arg & 0x10 != 0 && launch.character.is_none() => Some(Doubt::new(
            "`stop` reads its character only for `act` and `second_act`",
            "remove `for` and the character",
        )),
        Action::Stop(launch) => inherits(&launch).or_else(|| condition(launch.condition?)),
        Action::Trigger { arg, words } if words[0] as u8 == 1 && arg >> 6 != 3 => timer(words[1]),
        Action::Seek { key, .. } => read(key?),
        Action::WriteFlags { run, bits } => flags(run).or_else(|| fits(bits.into(), run)),
        Action::Expression { operator, destination, source } => {
            expression(operator, destination, source)
        }
        Action::Defaults { character: Some(DefaultCharacter::FromValue { value, .. }), .. } => {
            read(Operand::Value(value.into()))
        }
        Action::Marker { mode: 1, value } if value >> 17 & 3 != 0 => Some(Doubt::new(
            format!("the game would read this as second {}", value & 0x1_FFFF),
            "give a second of the day, up to 86400",
        )),
        _ => None,
    }
}

fn condition(condition: Condition) -> Option<Doubt> {
    match condition {
        Condition::Compare { left, right, .. } => {
            read(left).or_else(|| Some(read(right)?.allowed_in_version_1(true)))
        }
        Condition::Direct { test: Test::Running { number, .. }, .. } => read(number),
        Condition::Direct { test: Test::CharacterIs { kind: kind @ 8.., .. }, .. } => {
            Some(Doubt::new(format!("no character is of kind {kind}"), "use a kind from 0 to 7"))
        }
        _ => None,
    }
}

fn start(launch: &Launch) -> Option<Doubt> {
    if matches!(launch.mode, StartMode::KICK | StartMode::TALK) && launch.number != 0 {
        let cause = format!("this would run reaction 0, not {}: there is only one", launch.number);
        return Some(Doubt::new(cause, "write 0"));
    }
    condition(launch.condition?)
}

fn inherits(launch: &Launch) -> Option<Doubt> {
    (launch.options & 0xF != 0)
        .then(|| Doubt::new("only `start` heeds `with`", "remove `with` and what it names"))
}

fn timer(word: u32) -> Option<Doubt> {
    let frames = f32::from_bits(word);
    if !(0.0..EXACT_FRAMES).contains(&frames) {
        let cause = format!("a timer counts from 0 to {} frames", EXACT_FRAMES as u32 - 1);
        return Some(Doubt::new(cause, "give a count in that range"));
    }
    (frames.fract() != 0.0).then(|| {
        let cause = format!("a timer counts whole frames, so this would be {}", frames.trunc());
        Doubt::new(cause, "write a whole number of `frames`, at 60 a second")
            .allowed_in_version_1(frames > 1.0)
    })
}

fn expression(operator: Operator, destination: Operand, source: Operand) -> Option<Doubt> {
    let is_copy = operator == Operator::Copy;
    let lost = match destination {
        Operand::Flags(run) if run.count > 32 => {
            return Some(flags(run)?.allowed_in_version_1(!is_copy));
        }
        Operand::Flags(run) => flags(run).or_else(|| match source {
            Operand::Literal(number) if is_copy || operator == Operator::Or => fits(number, run),
            _ => None,
        }),
        Operand::Value(id) if !is_stored(id) => Some(Doubt::new(
            format!("a write to value {id} would be lost"),
            "write to a value from 1 to 255, or to `local0` to `local9`",
        )),
        Operand::Literal(_) => Some(Doubt::new(
            "a write to a number would be lost",
            "write `value(N)` or `flag(N)` on the left",
        )),
        Operand::Property { domain: 5, word } if !matches!(word as u16, 1011 | 1013) => {
            Some(Doubt::new(
                format!("a write to position {} would be lost", word as u16),
                "write to 1011, the script's position, or 1013, its angles",
            ))
        }
        _ => None,
    };
    lost.or_else(|| read(source))
}

fn is_stored(value: u32) -> bool {
    matches!(value, 1..=255 | 1000..=1009)
}

fn read(operand: Operand) -> Option<Doubt> {
    match operand {
        Operand::Flags(run) => flags(run),
        Operand::Value(id) if !is_stored(id) && !matches!(id, 0 | 1100..=1102) => Some(Doubt::new(
            format!("there is no value {id}, so this would always read 0"),
            "use a value from 1 to 255, or `local0` to `local9`",
        )),
        _ => None,
    }
}

fn flags(FlagRun { first, count }: FlagRun) -> Option<Doubt> {
    let last = u32::from(first) + count - 1;
    if count > 32 {
        let cause = format!("only the first 32 of these {count} flags would take part");
        return Some(Doubt::new(cause, "use runs of up to 32 flags"));
    }
    (last >= Flag::COUNT.into()).then(|| {
        let cause = format!("there is no flag {last}: it reads 0, and a write to it is lost");
        Doubt::new(cause, format!("use flags up to {}", Flag::COUNT - 1))
    })
}

/// A negative number may stand for the bits of its two's complement.
fn fits(number: i32, FlagRun { count, .. }: FlagRun) -> Option<Doubt> {
    let end = 1i64 << count;
    (!(-end / 2..end).contains(&number.into())).then(|| {
        let cause = format!("this would store {}, not {number}", i64::from(number) & (end - 1));
        Doubt::new(cause, format!("use a number up to {}, or more flags", end - 1))
    })
}
