//! The stepper: one slice of one script.

use super::{HEADER, Program};
use crate::Offset;
use crate::evd::compiled::character_word;
use crate::evd::*;

impl Program {
    #[inline]
    pub fn run(&self, s: &mut Script<'_>, cursor: u32) -> Exit {
        if s.tracing { self.slice::<true>(s, cursor) } else { self.slice::<false>(s, cursor) }
    }

    #[inline(never)]
    fn slice<const TRACE: bool>(&self, s: &mut Script<'_>, cursor: u32) -> Exit {
        let words = &self.words[..];
        let mut position = cursor as usize + HEADER;
        loop {
            let at = position as i32 * 4;
            macro_rules! in_bounds {
                ($read:expr) => {
                    match $read {
                        Some(read) => read,
                        None => return s.fault(at, FaultKind::Bounds),
                    }
                };
            }
            macro_rules! jump {
                ($target:expr) => {{
                    let target: isize = $target;
                    if target <= position as isize && s.out_of_budget() {
                        return s.fault(at, FaultKind::Runaway);
                    }
                    if target < HEADER as isize {
                        if TRACE {
                            s.trace(target as i32 * 4);
                        }
                        return s.fault(target as i32 * 4, FaultKind::Bounds);
                    }
                    position = target as usize;
                    continue;
                }};
            }

            if TRACE {
                s.trace(at);
            }
            let header = *in_bounds!(words.get(position));
            let (opcode, arg) = (Opcode(header as u8), (header >> 16) as u8);
            // A command reads the operands that it needs, whatever its count says.
            let (rest, count) = (&words[position + 1..], usize::from((header >> 8) as u8));
            let next;

            // Most commands are the engine's, so they come first and do the least.
            if opcode.is_engine() {
                let operands = in_bounds!(rest.get(..count));
                next = position + 1 + count;
                if !s.cx.policy.skips(opcode) {
                    s.raw_command(at, header & 0xFF_FFFF, operands);
                }
            } else if opcode >= Opcode::MARKER {
                next = position + 1;
                match (opcode, header >> 28 & 7) {
                    (Opcode::MARKER, 2) => s.raw_command(at, header & 0x7FFF_FFFF, &[]),
                    (Opcode::MARKER, 7) => s.pass_stop_marker(),
                    _ => {}
                }
            } else {
                let operands = in_bounds!(rest.get(..count));
                next = position + 1 + count;
                match opcode {
                    Opcode::END => return Exit::End,
                    Opcode::BRANCH => {
                        let word = *in_bounds!(rest.first());
                        let target = position as isize + ((word << 8) as i32 >> 8) as isize;
                        if word >> 24 == 0 {
                            jump!(target + 2);
                        }
                        let &[_, w0, w1] = in_bounds!(rest.first_chunk());
                        if s.holds::<TRACE>(at, (word >> 24) as u8, w0, w1) {
                            jump!(target + 4);
                        }
                    }
                    Opcode::END_IF => {
                        if arg == 0 {
                            return Exit::End;
                        }
                        let &[w0, w1] = in_bounds!(rest.first_chunk());
                        if s.holds::<TRACE>(at, arg, w0, w1) {
                            return Exit::End;
                        }
                    }
                    Opcode::CHAIN | Opcode::START | Opcode::STOP => {
                        if let Some(exit) =
                            in_bounds!(s.launch_command::<TRACE>(at, opcode, arg, rest))
                        {
                            return exit;
                        }
                    }
                    Opcode::TRIGGER => in_bounds!(s.trigger_command(at, arg, operands, rest)),
                    Opcode::USE_EVENT_FILE => {
                        s.cx.state.event_file =
                            *in_bounds!(rest.first()) as u16 & 0x7FFF | u16::from(arg) << 15;
                    }
                    Opcode::SEEK => {
                        let key = match arg & 7 {
                            0 => *in_bounds!(rest.first()) as i32,
                            1 => {
                                let word = *in_bounds!(rest.first());
                                s.cx.state.flags(Flag(word as u16), (word >> 16) + 1)
                            }
                            2 => s.read_value(at, *in_bounds!(rest.first())),
                            3 => s.cx.state.second_of_day(),
                            _ => -1,
                        };
                        if let Some(target) = self.seek(arg, key, next) {
                            jump!(target as isize);
                        }
                    }
                    Opcode::WRITE_FLAGS => {
                        let word = *in_bounds!(rest.first());
                        s.cx.state.set_flags(
                            Flag(word as u16),
                            u32::from(arg & 0xF) + 1,
                            (word >> 16) as i32,
                        );
                    }
                    Opcode::EXPRESSION => s.expression(at, *in_bounds!(rest.first_chunk())),
                    Opcode::SLOT_DEFAULTS => {
                        in_bounds!(s.defaults_command(at, arg, operands, rest))
                    }
                    _ => {}
                }
            }
            position = next;
            if header >> 31 == 0 {
                return Exit::Yield((position - HEADER) as u32);
            }
        }
    }
}

impl Script<'_> {
    #[inline(always)]
    fn raw_command(&mut self, at: i32, header: u32, operands: &[u32]) {
        self.cx.offset = Offset(at);
        self.host.command(&mut self.cx, RawCommand::with_header(header, operands).at(Offset(at)));
    }
}

/// The rarer commands. Each gives `None`, before any effect, if an operand is past the end.
impl Script<'_> {
    fn launch_command<const TRACE: bool>(
        &mut self,
        at: i32,
        opcode: Opcode,
        arg: u8,
        mut rest: &[u32],
    ) -> Option<Option<Exit>> {
        let mut take = || rest.split_off_first().copied();
        let word = take()?;
        let (mode, condition) = (StartMode(arg & 0xF), (word >> 24) as u8);
        let payload = if condition == 0 { None } else { Some((take()?, take()?)) };
        let named = arg & 0x10 != 0 && (opcode != Opcode::STOP || matches!(mode.0, 2 | 4));
        let character = if named { Some(CharacterWord(take()?)) } else { None };
        if payload.is_some_and(|(w0, w1)| !self.holds::<TRACE>(at, condition, w0, w1)) {
            return Some(None);
        }
        let launch = Launch(mode, word as u16, character);
        Some(match opcode {
            Opcode::CHAIN => Some(self.chain(at, launch).unwrap_or(Exit::End)),
            Opcode::START => {
                let inherit = Inherit(u16::from_le_bytes([(word >> 16) as u8, arg >> 5]));
                self.start_with(at, launch, inherit).is_err().then_some(Exit::End)
            }
            _ => {
                self.stop(at, launch);
                None
            }
        })
    }

    #[inline]
    fn trigger_command(&mut self, at: i32, arg: u8, operands: &[u32], rest: &[u32]) -> Option<()> {
        let word = *rest.first()?;
        let (kind, options) = (word as u8, (word >> 16) as u16);
        let further = operands.get(1..).unwrap_or_default();
        let frames = || rest.get(1).map(|&bits| f32::from_bits(bits) as i32);
        match (arg >> 6, kind) {
            (3, _) => self.cancel_waits(kind),
            (2, Trigger::TIMER) => self.set_triggered(frames()? <= 0),
            (2, _) => self.test_trigger(at, Trigger::new(kind, arg, options, further)),
            (_, Trigger::TIMER) => self.add_timer(at, frames()?),
            _ => self.add_wait(at, Trigger::new(kind, arg, options, further)),
        }
        Some(())
    }

    fn defaults_command(&mut self, at: i32, arg: u8, operands: &[u32], rest: &[u32]) -> Option<()> {
        if arg & 1 != 0 {
            let mut word = CharacterWord(*rest.first()?);
            if arg & 0x80 != 0 {
                word = character_word(self.read_value(at, word.code().into()), word.variant());
            }
            self.set_character(at, word);
        }
        if arg & 2 != 0 {
            let words = operands.iter().skip(usize::from(arg & 1));
            self.current().set_object_name(words.flat_map(|word| word.to_le_bytes()));
        }
        Some(())
    }
}
