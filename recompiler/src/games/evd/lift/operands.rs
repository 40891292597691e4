//! Operands, expressions and conditions: from what is written to what it comes to.

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Domain, Flag, Value, Vector};

use crate::games::evd::dialect::*;
use crate::games::evd::{self as decoded, Comparison, FlagRun, Operand, Operator};
use crate::ir::Condition;

/// The ids for which kinds 2 to 6 of condition 08 hold.
const ID_RANGES: [(u16, u16); 5] =
    [(1, 304), (1001, 1176), (2001, 2250), (3001, 3186), (4001, 4299)];

fn store(operand: Operand) -> Option<Store> {
    Some(match operand {
        Operand::Flags(FlagRun { first: first @ ..Flag::COUNT, count }) => {
            Store::Flags(Flag(first), count.min(32).min((Flag::COUNT - first).into()) as u8)
        }
        Operand::Value(id @ 1..=255) => Store::Global(Value(id as u8)),
        Operand::Value(id @ 1000..=1009) => Store::Local((id - 1000) as u8),
        Operand::Property { domain, word } => {
            let domains = [Domain::Character, Domain::System, Domain::Item, Domain::Position];
            Store::Property(domains[usize::from(domain - 2)], word)
        }
        _ => return None,
    })
}

pub fn source(operand: Operand) -> Source {
    match operand {
        Operand::Literal(number) => Source::Literal(number),
        Operand::Value(0) => Source::Random,
        Operand::Value(1100) => Source::Waiting,
        Operand::Value(1101) => Source::LastTest,
        Operand::Value(1102) => Source::Refused,
        Operand::Time(fields @ 1..) => Source::Time(fields),
        Operand::SecondOfDay => Source::SecondOfDay,
        Operand::Engine { base, payload } => Source::Engine { base, payload },
        _ => store(operand).map_or(Source::Literal(0), Source::Store),
    }
}

/// The reads that the host must see although nothing uses them.
fn discard(sources: impl IntoIterator<Item = Source>) -> Vec<Op> {
    sources.into_iter().filter(|source| !source.is_pure()).map(Op::Discard).collect()
}

pub fn assignment(operator: Operator, destination: Operand, operand: Operand) -> Vec<Op> {
    let (left, right) = (source(destination), source(operand));
    let destination = match store(destination) {
        Some(Store::Property(Domain::Position, word)) => match word as u16 {
            0x3F3 => Some(Destination::Component(Vector::Position, (word >> 24) as u8)),
            0x3F5 => Some(Destination::Component(Vector::Angle, (word >> 24) as u8)),
            _ => None,
        },
        store => store.map(Destination::Store),
    };
    match (destination, operator) {
        (None, Operator::Copy) => discard([right]),
        (None, _) => discard([left, right]),
        (Some(to), Operator::Copy) => vec![Op::Assign(to, Expression::Read(right))],
        (Some(to), _) => vec![Op::Assign(to, Expression::Binary(left, operator, right))],
    }
}

/// The condition, after any reads that it makes without using them.
pub fn condition(at: Offset, condition: &decoded::Condition) -> (Vec<Op>, Condition<Test>) {
    let ask = |question| Condition::test(Test { at, question });
    match *condition {
        decoded::Condition::Constant(holds) => (Vec::new(), Condition::Constant(holds)),
        decoded::Condition::Compare { left, comparison: Comparison::Never, right } => {
            (discard([source(left), source(right)]), Condition::Constant(false))
        }
        decoded::Condition::Compare { left, comparison, right } => {
            (Vec::new(), ask(Question::Compare(source(left), comparison, source(right))))
        }
        decoded::Condition::Direct { test, invert } => {
            (Vec::new(), question(test).map_or(Condition::Constant(false), ask).negated_if(invert))
        }
    }
}

/// `None` for a test that is always false.
fn question(test: decoded::Test) -> Option<Question> {
    Some(match test {
        decoded::Test::Buttons { pad, actions, pressed, all } => {
            let buttons = buttons(pad, actions, pressed, all);
            return (buttons.mask != 0 || !buttons.unless.is_empty())
                .then_some(Question::Buttons(buttons));
        }
        decoded::Test::CharacterIs { character, kind, payload } => match kind {
            0 => Question::IsHero(character),
            1 => Question::IsInParty(character),
            7 => match character.code() {
                0x26EB..=0x26F1 => return None,
                0 | 0x26AC..=0x26B1 | 0x26E1..=0x26F3 => Question::IsFlagged(character, payload[1]),
                // A plain id, or a code that only the engine can resolve.
                _ => Question::Engine { base: 0x08, payload },
            },
            _ => {
                let &(first, last) = ID_RANGES.get(usize::from(kind - 2))?;
                Question::HasIdIn(character, first..=last)
            }
        },
        decoded::Test::Running { number, character, mode } => {
            Question::Running { number: source(number), mode, character }
        }
        decoded::Test::Engine { base, payload } => Question::Engine { base, payload },
    })
}

fn buttons(pad: u16, actions: u16, pressed: bool, all: bool) -> Buttons {
    let always =
        [(0x0001, 0x4000), (0x0002, 0x2000), (0x0010, 0x0001), (0x0100, 0x0003), (0xC0C0, 0xFFFF)];
    let mask = always.iter().filter(|row| actions & row.0 != 0).fold(pad, |mask, row| mask | row.1);
    let switchable = [(0x0004, Flag(891), 0x2000), (0x0008, Flag(892), 0x4000)];
    let adds = |&(action, _, bits): &(u16, Flag, u16)| actions & action != 0 && mask & bits == 0;
    let unless = switchable.into_iter().filter(adds).map(|(_, flag, bits)| (flag, bits)).collect();
    Buttons { mask, unless, pressed, all }
}
