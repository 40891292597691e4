//! The text of one record. Its pool is swept, since the game's skips pass over it in the same way.

use std::collections::BTreeSet;

use evrecomp_runtime::mm2::{Bits, RecordId, Release};

use super::{LINE_BREAK, can_be_skipped, doubts, script_name};
use crate::games::mm2::decode::{Action, BitUse, END_MARK, Record, Selector, Spec, bits_of};
use crate::games::mm2::names::{MAP, bit_ids};
use crate::symbols::Kind;
use crate::text::printable;
use crate::tools::asm::disassemble::{Line, byte_lines, label};
use crate::tools::asm::syntax::{Printer, marked, quote};

/// A longer string gets a line of its own instead of being repeated at each use.
const LONGEST_INLINE: usize = 255;

/// A longer record is marked, so that its listing suits both releases.
const LOADED_BYTES: usize = Release::Amiga.loaded_bytes();

#[derive(Clone, Copy)]
enum Item<'a> {
    /// The start of the script with this number.
    Script(usize),
    Instruction(&'a [u8], Action),
    /// An invalid opcode, or a byte of an instruction that the end of the pool cuts short.
    Byte(u8),
}

struct Pool<'a> {
    items: Vec<(usize, Item<'a>)>,
    /// Where the strings begin, or the record ends if its anchor lies elsewhere.
    end: usize,
    terminated: bool,
    /// The script numbers that lead into an instruction, or to the one after it.
    used_up: BTreeSet<usize>,
}

impl<'a> Pool<'a> {
    fn sweep(record: &Record<'_>, bytes: &'a [u8]) -> Self {
        let anchored = (record.pool..=bytes.len()).contains(&record.anchor);
        let end = if anchored { record.anchor } else { bytes.len() };
        let (mut at, mut marks) = (record.pool, 0);
        let mut items = vec![(at, Item::Script(0))];
        let mut used_up = BTreeSet::new();
        while at < end {
            let whole = bytes[at..end].get(..Spec::length_of(bytes[at]));
            let taken = whole.unwrap_or(&bytes[at..=at]);
            let before = marks;
            marks += taken.iter().filter(|&&byte| byte == END_MARK).count();
            used_up.extend((before + 1..=marks).filter(|_| taken.len() > 1));
            items.push(match (bytes[at], whole.map(bits_of).and_then(Action::from_bits)) {
                (END_MARK, _) => (at, Item::Script(marks)),
                (_, Some(action)) => (at, Item::Instruction(taken, action)),
                (byte, None) => (at, Item::Byte(byte)),
            });
            at += taken.len();
        }
        let terminated = items.len() > 1 && matches!(items.last(), Some((_, Item::Script(_))));
        items.truncate(items.len() - usize::from(terminated));
        Pool { items, end, terminated, used_up }
    }

    fn script_numbers(&self) -> BTreeSet<u8> {
        let number = |&(_, item)| match item {
            Item::Script(number) => u8::try_from(number).ok(),
            _ => None,
        };
        self.items.iter().filter_map(number).collect()
    }

    fn offset(&self, index: usize) -> usize {
        self.items.get(index).map_or(self.end - usize::from(self.terminated), |&(at, _)| at)
    }

    /// The item that the skip at `index` leads to, if it passes only whole instructions.
    fn skip_target(&self, index: usize) -> Option<usize> {
        let (_, Item::Instruction(_, action)) = self.items[index] else { return None };
        let (Action::SkipIf { count } | Action::SkipUnless { count } | Action::SkipIfWon { count }) =
            action
        else {
            return None;
        };
        let target = index + 1 + usize::from(count);
        let passes = |&(_, item)| matches!(item, Item::Instruction(b, _) if can_be_skipped(b[0]));
        self.items.get(index + 1..target)?.iter().all(passes).then_some(target)
    }
}

pub fn heading(id: RecordId) -> String {
    format!("{} {}", if id.is_overlay() { "overlay" } else { "map" }, id.0)
}

/// The numbers of the scripts that the record's text names.
pub fn script_numbers(id: RecordId, bytes: &[u8]) -> BTreeSet<u8> {
    let record = Record::parse(bytes, id.into());
    record.map(|record| Pool::sweep(&record, bytes).script_numbers()).unwrap_or_default()
}

/// `exists` says whether a script of an overlay can be named.
pub fn list_record(
    id: RecordId,
    bytes: &[u8],
    exists: &dyn Fn(RecordId, u8) -> bool,
    printer: &mut Printer<'_>,
) -> Vec<Line> {
    let Some(record) = Record::parse(bytes, id.into()) else {
        return [vec![Line::plain(heading(id) + " raw")], byte_lines("byte", 0, bytes)].concat();
    };
    let pool = Pool::sweep(&record, bytes);
    let oversize = if bytes.len() > LOADED_BYTES { " oversize" } else { "" };
    let name =
        printer.remark(MAP, id.0.into()).map(|name| format!("  # {name}")).unwrap_or_default();
    let mut lines = vec![Line::plain(heading(id) + oversize + &name)];

    let numbers = pool.script_numbers();
    for (i, trigger) in record.triggers.iter().enumerate() {
        let name = numbers.contains(&trigger.script).then(|| script_name(id, trigger.script));
        let script = if name.is_some() { 0 } else { trigger.script };
        let bits = bits_of(&[trigger.cell, script, trigger.facings]);
        let text = printer.print_with("trigger", bits, name.as_deref());
        let is_doubted = pool.used_up.contains(&trigger.script.into());
        lines.extend(text.map(|text| Line::data(3 * i, marked(text, is_doubted))));
    }
    if pool.end != record.anchor {
        lines.push(Line::data(
            record.pool - 2,
            format!("anchor {}", record.anchor + 2 - record.pool),
        ));
    }

    let mut strings = Strings::split(bytes, pool.end);
    let targets: BTreeSet<_> = (0..pool.items.len()).filter_map(|i| pool.skip_target(i)).collect();
    // Every real record begins with an empty script that nothing uses.
    let skips_first = matches!(pool.items[..], [_, (_, Item::Script(_)), ..])
        && record.triggers.iter().all(|trigger| trigger.script != 0);
    for index in usize::from(skips_first)..=pool.items.len() {
        let at = pool.offset(index);
        lines.extend(targets.contains(&index).then(|| Line::label(at)));
        match pool.items.get(index).map(|&(_, item)| item) {
            None => {}
            Some(Item::Script(number)) => {
                let name = script_name(id, number);
                let pin = if skips_first && index == 1 { " = 1" } else { "" };
                let mut text = format!("script {name}{pin}");
                let symbol = printer.symbols.script_symbol(&name);
                text.extend(symbol.map(|symbol| format!("  # {}", printable(symbol))));
                lines.extend([Line::plain(""), Line::plain(text)]);
            }
            Some(Item::Byte(byte)) => lines.extend(byte_lines("byte", at, &[byte])),
            Some(Item::Instruction(bytes, action)) => {
                let skip = pool.skip_target(index).map(|target| label(pool.offset(target)));
                // A link stands for all operands, except that a string keeps its number.
                let mut doubt = doubts::of_instruction(id, action);
                let (link, kept) = match action {
                    Action::Text { number, .. } => {
                        let text = strings.inline(number);
                        doubt = text.and_then(doubts::of_text);
                        (text.map(|text| quote(text, LINE_BREAK)), 2)
                    }
                    Action::Select { selector } => (jump(selector, exists), 1),
                    Action::TypedIs { word } => (word.and_then(password), 1),
                    _ => (skip, 1),
                };
                let bits = bits_of(if link.is_some() { &bytes[..kept] } else { bytes });
                let text = printer.print_with("instruction", bits, link.as_deref());
                let remark = doubt
                    .is_none()
                    .then(|| several_bits(action, printer))
                    .flatten()
                    .unwrap_or_default();
                lines
                    .extend(text.map(|text| Line::at(at, marked(text + &remark, doubt.is_some()))));
            }
        }
    }
    lines.extend((!pool.terminated).then(|| Line::plain("    unterminated")));
    let rest = strings.remaining_lines();
    lines.extend((!rest.is_empty()).then(|| Line::plain("")));
    lines.extend(rest);
    lines
}

/// A comment with the names in a mask that the statement shows as a number.
fn several_bits(action: Action, printer: &Printer<'_>) -> Option<String> {
    let uses = action.bits();
    let names = |&(what, bits): &(BitUse, Bits)| {
        let names = Vec::from_iter(bit_ids(bits).filter_map(|id| printer.remark(Kind::Bit, id)));
        (!names.is_empty()).then(|| format!("{what:?} ").to_lowercase() + &names.join(", "))
    };
    let count: u32 = uses.iter().map(|(_, bits)| bits.mask.count_ones()).sum();
    let parts = Vec::from_iter(uses.iter().filter_map(names));
    ((2..8).contains(&count) && !parts.is_empty()).then(|| format!("  # {}", parts.join("; ")))
}

fn jump(selector: Selector, exists: &dyn Fn(RecordId, u8) -> bool) -> Option<String> {
    let Selector::Overlay { record, script } = selector else { return None };
    exists(record, script).then(|| script_name(record, script))
}

/// `None` if no typed line could match.
fn password(letters: [u8; 10]) -> Option<String> {
    let can_be_typed = |letter: &u8| (b' '..=b'~').contains(letter) && !letter.is_ascii_lowercase();
    letters.iter().all(can_be_typed).then(|| quote(letters.trim_ascii_end(), b'\n'))
}

struct Strings<'a> {
    /// Each with its offset, until it has been shown.
    texts: Vec<(Option<usize>, &'a [u8])>,
    /// What follows the last string that has a number, with its offset.
    tail: (usize, &'a [u8]),
    /// Not in an oversize record, whose listing could then outgrow what the assembler reads.
    are_repeated: bool,
}

impl<'a> Strings<'a> {
    fn split(bytes: &'a [u8], mut at: usize) -> Self {
        let mut texts = Vec::new();
        for text in bytes[at..].split_inclusive(|&byte| byte == END_MARK).take(256) {
            if let Some(letters) = text.strip_suffix(&[END_MARK]) {
                texts.push((Some(at), letters));
                at += text.len();
            }
        }
        Strings { texts, tail: (at, &bytes[at..]), are_repeated: bytes.len() <= LOADED_BYTES }
    }

    fn inline(&mut self, number: u8) -> Option<&'a [u8]> {
        let known = self.texts.get_mut(usize::from(number));
        let (unshown, text) = known.filter(|(_, text)| text.len() <= LONGEST_INLINE)?;
        (unshown.take().is_some() || self.are_repeated).then_some(*text)
    }

    /// The assembler fills gaps with empty strings, so only a last one needs a line.
    fn remaining_lines(&self) -> Vec<Line> {
        let line = |(number, &(at, text)): (usize, &(Option<usize>, &[u8]))| {
            let at = at.filter(|_| !text.is_empty() || number + 1 == self.texts.len())?;
            let line = format!("string {number} {}", quote(text, LINE_BREAK));
            Some(Line::data(at, marked(line, doubts::of_text(text).is_some())))
        };
        let tail = byte_lines("tail", self.tail.0, self.tail.1);
        self.texts.iter().enumerate().filter_map(line).chain(tail).collect()
    }
}
