//! Conditions, with the compare protocol folded into an operator and two operands.

use evrecomp_runtime::evd::{CharacterWord, StartMode};

use super::{FlagRun, Operand};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Constant(bool),
    /// Both operands are read, left first, even if the comparison is `Never`.
    Compare {
        left: Operand,
        comparison: Comparison,
        right: Operand,
    },
    Direct {
        test: Test,
        invert: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    AtLeast,
    Greater,
    Less,
    AtMost,
    Never,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    /// `pad` is a mask of pad bits, and `actions` a mask of what they stand for.
    Buttons {
        pad: u16,
        actions: u16,
        pressed: bool,
        all: bool,
    },
    /// Kinds: 0 the hero, 1 in the party, 2-6 ranges of ids, 7 flagged.
    CharacterIs {
        character: CharacterWord,
        kind: u8,
        payload: [u32; 2],
    },
    Running {
        number: Operand,
        character: Option<CharacterWord>,
        mode: Option<StartMode>,
    },
    Engine {
        base: u8,
        payload: [u32; 2],
    },
}

impl Condition {
    /// Decodes a condition byte other than 0, with its payload.
    pub fn decode(byte: u8, payload: [u32; 2]) -> Condition {
        let [w0, w1] = payload;
        let (base, invert) = (byte & 0x7F, byte & 0x80 != 0);
        let direct = |test| Condition::Direct { test, invert };
        let left = match base {
            0x00 => return Condition::Constant(!invert),
            0x01 => {
                let count = (w0 >> 16 & 0xF) + 1;
                Operand::Flags(FlagRun { first: w0 as u16, count })
            }
            0x02 => Operand::Value(w0 & 0xFFF),
            0x03 => {
                let (pressed, all) = (w0 & 1 << 17 != 0, w0 & 1 << 16 != 0);
                return direct(Test::Buttons { pad: w0 as u16, actions: w1 as u16, pressed, all });
            }
            0x04 if w0 >> 6 & 3 == 0 => Operand::Time(w0 as u8 & 0xF),
            0x08 => {
                let character = CharacterWord(w0 & 0xFF_FFFF);
                return direct(Test::CharacterIs { character, kind: (w0 >> 24) as u8, payload });
            }
            0x0A if w1 & 1 << 28 == 0 => return direct(running(w0, w1)),
            0x04 | 0x05 | 0x07 | 0x10 => Operand::Engine { base, payload },
            0x0B if w0 & 1 << 28 == 0 => Operand::Engine { base, payload },
            0x06..=0x13 => return direct(Test::Engine { base, payload }),
            _ => return Condition::Constant(false),
        };
        let by_value = w0 >> 31 != 0;
        let right = if by_value { Operand::Value(w1) } else { Operand::Literal(w1 as i32) };
        let comparison = match (invert, w0 >> 29 & 3) {
            (false, 0) => Comparison::Equal,
            (false, 2) => Comparison::AtLeast,
            (false, 3) => Comparison::Greater,
            (true, 0) => Comparison::NotEqual,
            (true, 2) => Comparison::Less,
            (true, 3) => Comparison::AtMost,
            _ => Comparison::Never,
        };
        Condition::Compare { left, comparison, right }
    }
}

fn running(w0: u32, w1: u32) -> Test {
    let bit = |n: u32| w1 >> n & 1 != 0;
    Test::Running {
        number: if bit(29) {
            Operand::Value(w1 & 0xFFFF)
        } else {
            Operand::Literal(w1 as i32 & 0xFFFF)
        },
        character: bit(30).then_some(CharacterWord(w0 & 0xFF_FFFF)),
        mode: bit(31).then_some(StartMode((w0 >> 24) as u8)),
    }
}

impl Comparison {
    pub fn holds(self, left: i32, right: i32) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::NotEqual => left != right,
            Comparison::AtLeast => left >= right,
            Comparison::Greater => left > right,
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Never => false,
        }
    }
}
