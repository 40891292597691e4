//! Values, expressions and conditions, from their raw words.

use crate::evd::compiled::{divide, remainder};
use crate::evd::*;

/// The pad bits that each bit of a button condition's second word stands for.
const ACTION_BUTTONS: [u16; 16] = [
    0x4000, 0x2000, 0x2000, 0x4000, 0x0001, 0, 0xFFFF, 0xFFFF, 0x0003, 0, 0, 0, 0, 0, 0xFFFF,
    0xFFFF,
];

impl Script<'_> {
    #[inline]
    pub(super) fn read_value(&mut self, at: i32, id: u32) -> i32 {
        match id {
            1..=255 => self.cx.state.value(Value(id as u8)),
            1000..=1009 => self.cx.locals[id as usize - 1000],
            0 => self.random(at),
            1100 => self.waiting().into(),
            1101 => self.triggered().into(),
            1102 => self.refused().into(),
            _ => 0,
        }
    }

    #[inline(always)]
    fn read_operand(&mut self, at: i32, domain: u32, word: u32) -> i32 {
        match domain {
            15 => word as i32,
            1 => self.read_value(at, word & 0xFFFF),
            0 => self.cx.state.flags(Flag(word as u16), (word >> 16 & 0xFF) + 1),
            2 => self.read(at, Domain::Character, word),
            3 => self.read(at, Domain::System, word),
            4 => self.read(at, Domain::Item, word),
            5 => self.read(at, Domain::Position, word),
            _ => 0,
        }
    }

    #[inline(always)]
    pub(super) fn expression(&mut self, at: i32, [control, word, source]: [u32; 3]) {
        let (operation, domain) = (control & 7, control >> 4 & 0xF);
        let left = if operation == 0 { 0 } else { self.read_operand(at, domain, word) };
        let right = self.read_operand(at, control >> 8 & 0xF, source);
        let result = match operation {
            0 => right,
            1 => left.wrapping_add(right),
            2 => left.wrapping_sub(right),
            3 => left.wrapping_mul(right),
            4 => divide(left, right),
            5 => remainder(left, right),
            6 => left & right,
            _ => left | right,
        };
        match (domain, word as u16) {
            (1, id @ 1..=255) => self.cx.state.set_value(Value(id as u8), result),
            (1, id @ 1000..=1009) => self.cx.locals[usize::from(id) - 1000] = result,
            (0, first) => self.cx.state.set_flags(Flag(first), (word >> 16 & 0xFF) + 1, result),
            (2, _) => self.write(at, Domain::Character, word, result),
            (3, _) => self.write(at, Domain::System, word, result),
            (4, _) => self.write(at, Domain::Item, word, result),
            (5, 0x3F3) => self.set_component(Vector::Position, (word >> 24) as u8, result),
            (5, 0x3F5) => self.set_component(Vector::Angle, (word >> 24) as u8, result),
            _ => {}
        }
    }

    /// Evaluates a condition whose byte is not 0.
    #[inline(always)]
    pub(super) fn holds<const TRACE: bool>(&mut self, at: i32, byte: u8, w0: u32, w1: u32) -> bool {
        let holds = match byte & 0x7F {
            1 => {
                let actual = self.cx.state.flags(Flag(w0 as u16), (w0 >> 16 & 0xF) + 1);
                self.compared(at, actual, byte, w0, w1)
            }
            2 => {
                let actual = self.read_value(at, w0 & 0xFFF);
                self.compared(at, actual, byte, w0, w1)
            }
            _ => self.rare_condition(at, byte, w0, w1),
        };
        if TRACE {
            self.host.decided(&self.cx, holds);
        }
        holds
    }

    #[inline(always)]
    fn compared(&mut self, at: i32, actual: i32, byte: u8, w0: u32, w1: u32) -> bool {
        // For each selector, whether less, equal and greater satisfy it: a table instead of a branch.
        const OUTCOMES: [u8; 8] = [0b010, 0, 0b110, 0b100, 0b101, 0, 0b001, 0b011];
        let other = if w0 >> 31 == 0 { w1 as i32 } else { self.read_value(at, w1) };
        let selector = usize::from(byte >> 7) * 4 + (w0 >> 29 & 3) as usize;
        OUTCOMES[selector] >> (actual.cmp(&other) as i8 + 1) & 1 != 0
    }

    fn rare_condition(&mut self, at: i32, byte: u8, w0: u32, w1: u32) -> bool {
        let (base, invert) = (byte & 0x7F, byte >> 7 != 0);
        let actual = match base {
            0x00 => return !invert,
            0x03 => return self.buttons(w0, w1) != invert,
            0x04 if w0 & 0xC0 == 0 => self.cx.state.time(w0 as u8),
            0x08 => return self.character_is(at, w0, w1) != invert,
            0x0A if w1 >> 28 & 1 == 0 => {
                let number = w1 & 0xFFFF;
                let number =
                    if w1 >> 29 & 1 != 0 { self.read_value(at, number) } else { number as i32 };
                let character = (w1 >> 30 & 1 != 0).then_some(CharacterWord(w0 & 0xFF_FFFF));
                let mode = (w1 >> 31 != 0).then_some(StartMode((w0 >> 24) as u8));
                return self.is_running(at, number, mode, character) != invert;
            }
            0x04 | 0x05 | 0x07 | 0x10 => self.number(at, Query::new(base, [w0, w1])),
            0x0B if w0 >> 28 & 1 == 0 => self.number(at, Query::new(base, [w0, w1])),
            0x14.. => return false,
            _ => return self.test(at, Query::new(base, [w0, w1])) != invert,
        };
        self.compared(at, actual, byte, w0, w1)
    }

    #[inline]
    fn buttons(&self, w0: u32, w1: u32) -> bool {
        let switched_off = self.cx.state.flags(Flag(891), 2) << 2;
        let (mut actions, mut mask) = (w1 as u16 & !switched_off as u16, w0 as u16);
        while actions != 0 {
            mask |= ACTION_BUTTONS[actions.trailing_zeros() as usize];
            actions &= actions - 1;
        }
        match w0 >> 16 & 3 {
            0 => self.any_held(mask),
            1 => self.all_held(mask),
            2 => self.any_pressed(mask),
            _ => self.all_pressed(mask),
        }
    }

    fn character_is(&mut self, at: i32, w0: u32, w1: u32) -> bool {
        let word = CharacterWord(w0 & 0xFF_FFFF);
        match w0 >> 24 {
            0 => self.is_hero(at, word),
            1 => self.is_in_party(at, word),
            2 => self.has_id_in(at, word, 1, 304),
            3 => self.has_id_in(at, word, 1001, 1176),
            4 => self.has_id_in(at, word, 2001, 2250),
            5 => self.has_id_in(at, word, 3001, 3186),
            6 => self.has_id_in(at, word, 4001, 4299),
            7 => self.is_flagged(at, word, w1),
            _ => false,
        }
    }
}
