//! Runs MM2 scripts from a record's bytes. It is the reference for compiled code, so it shares no
//! decoding with the recompiler; and it is the speed baseline, so it is tight.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;

use super::compiled::Found;
use super::*;
use crate::{ContentHash, Offset};

/// The game's table of lengths for skipping. It is one short for opcodes 00 and 25.
const SKIP_LENGTHS: [u8; 51] = [
    0, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 3, 3, 2, 2, 1, 2, 2, 13, 11, 1, 4, 3, 3, 5, 5, 3, 2, 2, 2, 2,
    7, 7, 4, 3, 3, 3, 2, 1, 1, 3, 1, 15, 2, 2, 3, 3, 1, 11, 4, 2,
];

pub(super) struct Program {
    pub hash: ContentHash,
    bytes: Box<[u8]>,
    /// `None` if the record ends before its scripts begin.
    index: Option<Index>,
}

/// What the game looks for anew each time, found once.
struct Index {
    /// By cell and facing.
    triggers: [[Found; 4]; 256],
    /// Where each script number leads, as far as that is inside the record.
    starts: Vec<u16>,
    /// The first string byte.
    anchor: usize,
    /// The strings that end inside the record.
    strings: Vec<String>,
}

impl Index {
    fn new(bytes: &[u8], overlay: bool) -> Option<Index> {
        let groups = if overlay { &[] } else { bytes.as_chunks().0 };
        let listed =
            if overlay { 0 } else { groups.iter().position(|group| *group == [0; 3])? + 1 };
        let mut triggers = [[Found::Unlisted; 4]; 256];
        for &[cell, script, mask] in &groups[..listed] {
            for (found, facing) in triggers[usize::from(cell)].iter_mut().zip(Facing::ALL) {
                match found {
                    Found::Script(_) => {}
                    _ if mask & facing.bit() != 0 => *found = Found::Script(script),
                    _ => *found = Found::Nothing,
                }
            }
        }
        let pool = 3 * listed + 2;
        let anchor =
            3 * listed + usize::from(u16::from_le_bytes(*bytes[3 * listed..].first_chunk()?));
        let starts = (pool..bytes.len()).filter(|&at| at == pool || bytes[at - 1] == 0xFF);
        let shown = |raw: &[u8]| {
            let letters = raw.iter().map(|byte| char::from(byte & 0x7F)).take_while(|&c| c != '\0');
            letters.map(|letter| if letter == '@' { '\n' } else { letter }).collect()
        };
        let strings = bytes.get(anchor..).unwrap_or_default().split_inclusive(|&byte| byte == 0xFF);
        let strings = strings.filter_map(|raw| raw.strip_suffix(&[0xFF]).map(shown));
        Some(Index {
            triggers,
            starts: starts.take(256).map(|at| at as u16).collect(),
            anchor,
            strings: strings.take(256).collect(),
        })
    }
}

impl Program {
    pub fn load(record: &[u8], overlay: bool, release: Release) -> Program {
        let bytes = &record[..record.len().min(release.loaded_bytes())];
        Program {
            hash: ContentHash::of(record),
            bytes: bytes.into(),
            index: Index::new(bytes, overlay),
        }
    }

    /// A cursor is an offset; 0, where no instruction can be, stands for the script's start.
    pub fn cursor(&self, offset: Offset) -> Option<u32> {
        (1..=self.bytes.len() as i32).contains(&offset.0).then_some(offset.0 as u32)
    }

    #[inline]
    pub fn find(&self, cell: u8, facing: Facing) -> Option<Found> {
        Some(self.index.as_ref()?.triggers[usize::from(cell)][facing as usize])
    }

    /// Shows a string, or gives `None` if it is not wholly inside the record.
    fn show(&self, s: &mut Script<'_>, style: u8, index: u8) -> Option<()> {
        use TextStyle::*;
        let text = self.index.as_ref()?.strings.get(usize::from(index))?;
        s.text([Line, Panel, TallPanel, Door, View, Sign][usize::from(style - 1)], text);
        Some(())
    }

    /// `None` if the number leads past the pool.
    pub fn first_opcode(&self, script: u8) -> Option<u8> {
        let index = self.index.as_ref()?;
        let start = usize::from(*index.starts.get(usize::from(script))?);
        (start < index.anchor).then(|| self.bytes[start])
    }

    #[inline]
    pub fn run(&self, s: &mut Script<'_>, cursor: u32, tracing: bool) -> Outcome {
        if tracing { self.enter::<true>(s, cursor) } else { self.enter::<false>(s, cursor) }
    }

    #[inline(never)]
    fn enter<const TRACE: bool>(&self, s: &mut Script<'_>, cursor: u32) -> Outcome {
        if cursor != 0 {
            return self.interpret::<TRACE>(s, cursor as usize);
        }
        let found = self.index.as_ref().and_then(|index| {
            let start = usize::from(*index.starts.get(usize::from(s.number))?);
            Some((start, self.bytes[start], index.anchor))
        });
        let (start, first, anchor) = found.ok_or_else(|| s.fault(0, FaultKind::PastEnd))?;
        if start >= anchor {
            return if first == 0xFF { s.finish() } else { Ok(Exit::End) };
        }
        if first != 0x22 && decide::<TRACE>(s, s.era != s.gate) {
            return Ok(Exit::End);
        }
        if first == 0xFF {
            // The first byte is not tested for the end mark, so it runs as an invalid opcode.
            if TRACE {
                s.trace(start as i32);
            }
            return Ok(Exit::End);
        }
        self.interpret::<TRACE>(s, start)
    }

    fn interpret<const TRACE: bool>(&self, s: &mut Script<'_>, mut pc: usize) -> Outcome {
        loop {
            let at = pc as i32;
            macro_rules! take {
                () => {
                    match self.bytes.get(pc..).and_then(<[u8]>::first_chunk) {
                        Some(&bytes) => {
                            pc += size_of_val(&bytes);
                            bytes
                        }
                        None => return Err(s.fault(at, FaultKind::PastEnd)),
                    }
                };
            }
            macro_rules! last {
                () => {
                    *self.bytes[pc..]
                        .first_chunk()
                        .ok_or_else(|| s.fault(at, FaultKind::PastEnd))?
                };
            }

            if TRACE {
                s.trace(at);
            }
            let [opcode] = take!();
            match opcode {
                0x01..=0x06 => {
                    let [index] = take!();
                    self.show(s, opcode, index).ok_or_else(|| s.fault(at, FaultKind::PastEnd))?;
                }
                0x07 | 0x08 => return s.wait(Request::Key { animate: opcode == 0x08 }, pc as u32),
                0x09 | 0x0A => {
                    return s.wait(Request::YesNo { animate: opcode == 0x0A }, pc as u32);
                }
                0x0B => {
                    let [id, place] = take!();
                    s.picture(id, place);
                }
                0x0C => {
                    return match last!() {
                        [map, _] if map & 0x40 != 0 => s.travel_to_random_map(),
                        [map @ 0x80..=0xFF, _] => s.travel_to_random_cell(map & 0x3F),
                        [map, cell] => s.travel(map, cell & 15, cell >> 4),
                    };
                }
                0x0D => {
                    let [sound] = take!();
                    s.sound(sound);
                }
                0x0E => {
                    let [selector] = last!();
                    return select(s, at, selector);
                }
                0x0F | 0xFF => return s.finish(),
                0x10 | 0x11 | 0x2B => {
                    let [count] = take!();
                    let skips =
                        if opcode == 0x2B { s.won != 0 } else { (s.cond != 0) == (opcode == 0x10) };
                    for _ in 0..if decide::<TRACE>(s, skips) { count } else { 0 } {
                        let met =
                            *self.bytes.get(pc).ok_or_else(|| s.fault(at, FaultKind::PastEnd))?;
                        let length = SKIP_LENGTHS
                            .get(usize::from(met))
                            .ok_or_else(|| s.fault(at, FaultKind::Skip))?;
                        pc += usize::from(*length);
                    }
                }
                0x12 => return s.combat(0x80, last!()),
                0x13 => {
                    let [a, b, c, d, e, f, g, h, i, j] = last!();
                    return s.combat(0, [a, b, c, d, e, f, g, h, i, j, 0, 0]);
                }
                0x14 => return s.finish_for_good(),
                0x15 => {
                    let [target, field, mask] = take!();
                    let who = somebody(s, at, target)?;
                    let bits = match Field::from_number(field) {
                        Some(field) => s.read(who, field),
                        None if field & 1 == 0 => s.read_roster(who),
                        None => s.read_hireling(who),
                    };
                    s.cond = if mask == 0 { bits } else { bits & mask };
                }
                0x16 => {
                    let [_, item] = take!();
                    s.cond = s.count_item(Item(item));
                }
                0x17 | 0x1A => {
                    let [id, number] = take!();
                    match Variable(id) {
                        variable if !variable.exists() => {
                            return Err(s.fault(at, FaultKind::Variable));
                        }
                        variable if opcode == 0x17 => s.cond = s.variable(variable),
                        variable => s.set_variable(variable, number),
                    }
                }
                0x18 => {
                    let [target, field, keep, bits] = take!();
                    let bits = if target >= 0x80 { s.cond } else { bits };
                    let who = somebody(s, at, target)?;
                    match Field::from_number(field) {
                        Some(field) => s.write_bits(who, field, keep, bits),
                        None => s.write_bits(who, Field::NAME_1, 0xFF, 0),
                    }
                }
                0x19 => {
                    let [mode, item, charge, flag] = take!();
                    s.give_item(Item(if mode >= 0x80 { s.cond } else { item }), charge, flag);
                }
                0x1B => {
                    let [least] = take!();
                    s.cond_at_least(least);
                }
                0x1C => {
                    let [high] = take!();
                    s.cond = s.roll(high) as u8;
                }
                0x1D => {
                    let [n] = take!();
                    return s.wait(Request::Delay { ticks: 7 * u16::from(n) + 1 }, pc as u32);
                }
                0x1E => {
                    let [periods] = take!();
                    return s.wait(Request::Pause { periods }, pc as u32);
                }
                0x1F | 0x20 => _ = adjust(s, at, opcode, take!())?,
                0x21 => {
                    let [cell, wall, flags] = take!();
                    s.set_cell(cell & 15, cell >> 4, wall, flags);
                }
                0x22 => {
                    let [first, last] = take!();
                    s.era_between(first, last);
                }
                0x23 => {
                    match take!() {
                        [0xB5, _] => s.day_is_odd(at)?,
                        [0xB6, _] => s.day_is_even(at)?,
                        [first, last] => s.day_between(at, first, last)?,
                    };
                }
                0x24 => _ = s.pay_gold(u16::from_le_bytes(take!())),
                0x25 => _ = s.pay_gems(u16::from_be_bytes(take!())),
                0x26 | 0x27 => {
                    return s.wait(Request::Member { animate: opcode == 0x27 }, pc as u32);
                }
                0x28 => {
                    let [_, item] = take!();
                    s.take_item(Item(item));
                }
                0x2A => {
                    let bytes: [u8; 14] = take!();
                    let item = |i: usize| (Item(bytes[i]), bytes[i + 1], bytes[i + 2]);
                    let gold = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], 0]);
                    s.leave_loot(
                        gold,
                        u16::from_le_bytes([bytes[3], bytes[4]]),
                        &[item(5), item(8), item(11)],
                    );
                }
                0x2C => {
                    let [years] = take!();
                    s.add_years(years);
                }
                0x2D => {
                    let [a, b] = take!();
                    let byte = [Member::CLASS, Member::SEX, Member::RACE, Member::RACE]
                        [usize::from(a >> 6)];
                    let values = [a & 15, if a & 0xE0 == 0 { b } else { a } & 15];
                    let mut fits =
                        s.party().iter().map(|member| values.contains(&member.record[byte]));
                    s.cond =
                        if a & 0x20 != 0 { fits.any(|fits| fits) } else { fits.all(|fits| fits) }
                            .into();
                }
                0x2E => {
                    let [a, bits] = take!();
                    s.teach_bits(
                        at,
                        if a >= 0x80 { [3, 1] } else { [4, 2] }.map(Class),
                        (a & 0x7F).wrapping_sub(0x6E),
                        bits,
                    )?;
                }
                0x2F => return s.wait(Request::Line, pc as u32),
                0x30 => {
                    let key: [u8; 10] = take!();
                    let sum =
                        |i: usize| u16::from(s.typed[i].to_ascii_uppercase()) + u16::from(key[i]);
                    s.cond = (0..10).all(|i| sum(i) == 0x11A).into();
                }
                0x31 => {
                    let [target, low, high] = take!();
                    let damage = if target >= 0x80 {
                        s.cond.into()
                    } else {
                        u16::from_le_bytes([low, high])
                    };
                    match who(target) {
                        Who::Selected => s.hurt_selected(at, damage)?,
                        who => s.hurt(who, damage),
                    }
                    if decide::<TRACE>(s, !s.anyone_able()) {
                        return Ok(Exit::End);
                    }
                }
                0x32 => {
                    let [skill] = take!();
                    s.cond = s.count_skill(Skill(skill));
                }
                0x00 | 0x29 | 0x33.. => return Ok(Exit::End),
            }
        }
    }
}

#[inline]
fn decide<const TRACE: bool>(s: &mut Script<'_>, holds: bool) -> bool {
    if TRACE {
        s.host.decided(s.record, s.number, holds);
    }
    holds
}

fn who(operand: u8) -> Who {
    match operand & 0x7F {
        0 => Who::Party,
        9 => Who::Selected,
        number => Who::Member(number),
    }
}

/// The target of a read or a write.
fn somebody(s: &Script<'_>, at: i32, operand: u8) -> Result<Who, Failed> {
    match who(operand) {
        Who::Selected => s.selected_member(at),
        who => Ok(who),
    }
}

fn select(s: &mut Script<'_>, at: i32, selector: u8) -> Outcome {
    let (overlay, first) = match selector {
        0x09..=0x10 => (60, 0x09),
        0x11..=0x37 => (61, 0x11),
        0x38..=0x4B => (62, 0x38),
        0x4C..=0x54 => (63, 0x4C),
        0x56..=0x5B => (64, 0x56),
        0x5C..=0x5E => (65, 0x5C),
        0x65..=0x69 => (66, 0x65),
        0x6A..=0x7C => (67, 0x6A),
        0x97..=0x98 => (68, 0x97),
        0xE3..=0xF3 => (69, 0xE3),
        0xF4..=0xFB => (70, 0xF4),
        _ if Request::service_name(selector).is_some() => return s.service(Service(selector)),
        _ => return Err(s.fault(at, FaultKind::Selector)),
    };
    Ok(Exit::Overlay(RecordId(overlay), selector - first + 1))
}

fn adjust(
    s: &mut Script<'_>,
    at: i32,
    opcode: u8,
    [target, number, count, a, b, c]: [u8; 6],
) -> Result<bool, Failed> {
    let Some(field) = Field::from_number(number) else { return s.adjust_roster(at, who(target)) };
    let field = if number >= 0x80 { Field::at(field.byte, 1) } else { field };
    let amount = u32::from_le_bytes([a, b, c, 0]);
    let amount = if target >= 0x80 { s.cond_or(amount) } else { amount };
    match opcode {
        0x1F => s.add_bytes(at, who(target), field, count, amount),
        _ => s.subtract_bytes(at, who(target), field, count, amount),
    }
}
