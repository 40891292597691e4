//! Lays out one record: triggers, scripts and strings.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::RecordId;

use super::numbering::{Heading, Numbering, Script};
use super::{LINE_BREAK, can_be_skipped, doubts, script_named};
use crate::Diagnostic;
use crate::games::mm2::decode::{Action, END_MARK, PASSWORD_KEY, Spec, UNNUMBERED};
use crate::tools::asm::labels::Labels;
use crate::tools::asm::syntax::{Doubt, Match, Parser, Result, Token, TokenKind, Trust};

pub type Scripts<'a> = Labels<'a, Script<'a>>;

enum Item<'a> {
    Script(Heading<'a>),
    Instruction(Match<'a>),
    Bytes(Vec<u8>),
}

/// A byte that names a script: a trigger's number, or the selector of a `jump`.
pub struct ScriptReference<'a> {
    pub at: usize,
    pub name: Token<'a>,
    pub is_jump: bool,
}

/// A statement with its first token.
struct Line<'a, T> {
    first: Token<'a>,
    trust: Trust,
    says: T,
}

/// A record's bytes, with the references to scripts still open.
#[derive(Default)]
pub struct Body<'a> {
    pub bytes: Vec<u8>,
    pub references: Vec<ScriptReference<'a>>,
    /// The number that one more script would get.
    pub next_script: usize,
    /// With its length.
    pub longest_string: Option<(Token<'a>, usize)>,
    /// About triggers that lead into the middle of a script.
    pub findings: Vec<Diagnostic>,
}

#[derive(Default)]
pub struct Record<'a> {
    triggers: Vec<Line<'a, Match<'a>>>,
    items: Vec<Line<'a, Item<'a>>>,
    /// Positions in `items`.
    labels: Labels<'a, usize>,
    strings: BTreeMap<u8, (Token<'a>, Vec<u8>)>,
    tail: Vec<u8>,
    /// The distance to the strings, where it is not the true one.
    anchor: Option<u16>,
    anchor_line: Option<Token<'a>>,
    unterminated: bool,
}

impl<'a> Record<'a> {
    /// Whether it has more lines than any record can have bytes.
    pub fn is_full(&self) -> bool {
        self.triggers.len() + self.items.len() > u16::MAX.into()
    }

    pub fn statement(&mut self, id: RecordId, parser: &mut Parser<'_, 'a>) -> Result<()> {
        while let Some(label) = parser.label() {
            self.labels.define(label, self.items.len())?;
        }
        let (first, trust) = (parser.peek(), parser.trust);
        if parser.at_end() {
        } else if let Some(trigger) = parser.try_rule("trigger") {
            if id.is_overlay() {
                return Err(first
                    .error("an overlay has no triggers")
                    .help("put the trigger in a map, on a script that has a `jump` to this one"));
            }
            if trigger.link.is_none() && trigger.bits == 0 {
                return Err(ends_the_triggers(first));
            }
            self.triggers.push(Line { first, trust, says: trigger });
        } else if parser.eat("script") {
            let name = parser.word();
            let numbered = name.is_none() || parser.eat("=");
            let number = numbered.then(|| parser.number(0xFF)).transpose()?.map(|n| n as u8);
            self.items.push(Line { first, trust, says: Item::Script(Heading { name, number }) });
            if let Some(name) = name.filter(|name| script_named(name.text).is_none()) {
                let doubt = parser.second_meaning(name, "script");
                parser.doubt(name, doubt.map(|doubt| doubt.allowed_in_version_1(true)));
            }
        } else if parser.eat("string") {
            let number = parser.number(0xFF)? as u8;
            let string = parser.string().ok_or_else(|| parser.error())?;
            check_text(string, parser)?;
            self.define_string(number, string)?;
        } else if parser.eat("tail") {
            self.tail.extend(parser.bytes()?);
        } else if parser.eat("anchor") {
            first.once(&mut self.anchor_line)?;
            self.anchor = Some(parser.number(0xFFFF)? as u16);
        } else if parser.eat("unterminated") {
            self.unterminated = true;
        } else {
            let item = match parser.eat("byte") {
                true => Item::Bytes(parser.bytes()?),
                false => Item::Instruction(self.instruction(id, parser)?),
            };
            if self.items.is_empty() {
                let says = Item::Script(Heading { name: None, number: None });
                self.items.push(Line { first, trust, says });
                return Err(first
                    .error("this is in no script")
                    .help("put `script NAME = 1` before it"));
            }
            self.items.push(Line { first, trust, says: item });
        }
        Ok(())
    }

    /// Leaves a link only where it has to wait for the rest of the record.
    fn instruction(&mut self, id: RecordId, parser: &mut Parser<'_, 'a>) -> Result<Match<'a>> {
        let first = parser.peek();
        let mut found = parser.rule("instruction")?;
        let action = Action::from_bits(found.bits).unwrap_or(Action::Abort);
        match (action, found.link) {
            (Action::Text { .. }, Some(string)) => check_text(string, parser)?,
            (Action::Select { .. }, Some(_)) => parser.doubt(first, doubts::of_jump(id)),
            _ => {
                parser.doubt(first, doubts::of_spelling(action, parser));
                parser.doubt(first, doubts::of_instruction(id, action));
            }
        }
        let numbered = found.bits & UNNUMBERED == 0;
        if let Some(string) = found.link.take_if(|t| t.kind == TokenKind::String && numbered) {
            match action {
                Action::Text { number, .. } => self.define_string(number, string)?,
                _ => found.bits |= password(string)? << 8,
            }
        }
        Ok(found)
    }

    fn define_string(&mut self, number: u8, string: Token<'a>) -> Result<()> {
        let text = text(string)?;
        match self.strings.insert(number, (string, text.clone())) {
            Some((first, other)) if other != text => Err(string
                .error(format!("string {number} has another text on line {}", first.line()))
                .help("give both lines the same text, or leave the number out of a `show`")),
            _ => Ok(()),
        }
    }

    /// The number of an equal string, or the first free one. String 0 stays empty, as in the game.
    fn number_string(&mut self, string: Token<'a>) -> Result<u8> {
        let text = text(string)?;
        let equal = self.strings.iter().find(|(_, known)| known.1 == text).map(|(&n, _)| n);
        let free = || (1..END_MARK).find(|number| !self.strings.contains_key(number));
        let number = equal.or_else(free).ok_or_else(|| {
            let error = string.error("a record has room for 254 different strings");
            error.help("show a text that the record has already, or remove another")
        })?;
        self.strings.insert(number, (string, text));
        Ok(number)
    }

    /// How many instructions the skip at item `from` passes on its way to `label`.
    fn skip_count(&self, from: usize, label: Token<'_>) -> Result<u8> {
        let to = self.labels.find(label, "label in this record named")?;
        let passed = self.items.get(from + 1..to);
        let passed = passed.ok_or_else(|| {
            let error = label.error("the game can only skip forward");
            error.help("put the label further down, and repeat there what should run again")
        })?;
        let count = u8::try_from(passed.len()).ok().ok_or_else(|| {
            let error = label.error("a skip can pass 255 instructions");
            error.help("skip to a second skip on the way, with the same condition")
        })?;
        for Line { first, says, .. } in passed {
            let (what, remedy) = match says {
                Item::Instruction(found) if can_be_skipped(found.bits as u8) => continue,
                Item::Instruction(_) => (
                    "`pay ... gems`, whose length the game has wrong,",
                    "turn the condition round, so that the payment comes after the label",
                ),
                Item::Script(_) => ("the end of its script", "put the label before that line"),
                Item::Bytes(_) => ("the bytes", "write them as instructions, or use `skip COUNT`"),
            };
            let cause = format!("this skip would pass {what} on line {}", first.line());
            return Err(label.error(cause).help(remedy));
        }
        Ok(count)
    }

    pub fn lay_out(mut self, id: RecordId, scripts: &mut Scripts<'a>) -> Result<Body<'a>> {
        let (mut bytes, mut references) = (Vec::new(), Vec::new());
        for Line { says: trigger, .. } in &self.triggers {
            let at = bytes.len() + 1;
            references.extend(trigger.link.map(|name| ScriptReference {
                at,
                name,
                is_jump: false,
            }));
            bytes.extend(&trigger.bits.to_le_bytes()[..3]);
        }
        let distance_at = bytes.len() + if id.is_overlay() { 0 } else { 3 };
        bytes.resize(distance_at + 2, 0);

        let mut numbering = Numbering::default();
        for index in 0..self.items.len() {
            let (start, Line { first, trust, .. }) = (bytes.len(), &self.items[index]);
            let (first, trust) = (*first, *trust);
            match self.items[index].says {
                Item::Script(heading) => {
                    let marks = numbering.marks;
                    let script = numbering.begin(id, first, trust, heading)?;
                    bytes.resize(start + script.number - marks, END_MARK);
                    heading.name.map(|name| scripts.define(name, script)).transpose()?;
                }
                Item::Bytes(ref raw) => {
                    bytes.extend(raw);
                    numbering.pass(first, trust, raw, false);
                }
                Item::Instruction(Match { bits, link }) => {
                    bytes.extend(&bits.to_le_bytes()[..Spec::length_of(bits as u8)]);
                    let at = start + 1;
                    match (Action::from_bits(bits), link) {
                        (_, None) => {}
                        (Some(Action::Text { .. }), Some(string)) => {
                            bytes[at] = self.number_string(string)?
                        }
                        (Some(Action::Select { .. }), Some(name)) => {
                            references.push(ScriptReference { at, name, is_jump: true });
                        }
                        (_, Some(label)) => bytes[at] = self.skip_count(index, label)?,
                    }
                    numbering.pass(first, trust, &bytes[start..], true);
                }
            }
        }
        bytes.extend((!self.unterminated).then_some(END_MARK));

        let distance = self.anchor.unwrap_or((bytes.len() - distance_at) as u16);
        bytes[distance_at..][..2].copy_from_slice(&distance.to_le_bytes());
        for number in self.strings.last_key_value().into_iter().flat_map(|(&last, _)| 0..=last) {
            bytes.extend(self.strings.get(&number).into_iter().flat_map(|(_, text)| text));
            bytes.push(END_MARK);
        }
        bytes.extend(&self.tail);
        let strings = self.strings.values().map(|(string, text)| (*string, text.len()));
        Ok(Body {
            bytes,
            references,
            next_script: numbering.marks + 1,
            longest_string: strings.max_by_key(|&(_, length)| length),
            findings: self.triggers.iter().filter_map(|line| stray(line, &numbering)).collect(),
        })
    }
}

/// A finding if the trigger runs a number that an operand has used up.
fn stray(trigger: &Line<'_, Match<'_>>, numbering: &Numbering<'_>) -> Option<Diagnostic> {
    let number = usize::from((trigger.says.bits >> 8) as u8);
    let line = numbering.used_up.get(&number)?.line();
    let cause = format!("script {number} would begin after the byte 255 on line {line}");
    Doubt::new(cause, "name the script, and run it by that name")
        .judge(trigger.first, trigger.trust)
}

fn check_text(string: Token<'_>, parser: &mut Parser<'_, '_>) -> Result<()> {
    parser.doubt(string, doubts::of_string(string));
    parser.doubt(string, doubts::of_text(&text(string)?));
    Ok(())
}

pub fn ends_the_triggers(token: Token<'_>) -> Diagnostic {
    token
        .error("a trigger of three zero bytes would end the list of triggers")
        .help("remove it: it faces nowhere, so it could never fire")
}

fn text(string: Token<'_>) -> Result<Vec<u8>> {
    let bytes = string.bytes(LINE_BREAK)?;
    match bytes.contains(&END_MARK) {
        true => Err(string.error(r"a string cannot hold \xff, which ends it").help("remove it")),
        false => Ok(bytes),
    }
}

fn password(string: Token<'_>) -> Result<u128> {
    let mut letters = string.bytes(b'\n')?.to_ascii_uppercase();
    if letters.len() > 10 || !letters.iter().all(|letter| (b' '..=b'~').contains(letter)) {
        let error = string.error("the player can type up to 10 printable ASCII characters");
        return Err(error.help("choose a shorter word, of plain letters"));
    }
    letters.resize(10, b' ');
    let stored = letters.iter().rev().map(|&letter| PASSWORD_KEY - u16::from(letter));
    Ok(stored.fold(0, |bits, byte| bits << 8 | u128::from(byte)))
}
