//! Numbers a record's scripts as the game does: by counting FF bytes, those in operands too.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::RecordId;

use super::{END_MARK, script_named};
use crate::Diagnostic;
use crate::tools::asm::syntax::{MARK, Result, Token, Trust};

/// A `script` line.
#[derive(Clone, Copy)]
pub struct Heading<'a> {
    pub name: Option<Token<'a>>,
    pub number: Option<u8>,
}

/// Where a named script is.
#[derive(Clone, Copy)]
pub struct Script<'a> {
    pub record: RecordId,
    pub number: usize,
    /// The last line with an FF that has moved this script, and the number without that line.
    pub moved: Option<(Token<'a>, usize)>,
}

#[derive(Default)]
pub struct Numbering<'a> {
    /// The FF bytes so far.
    pub marks: usize,
    has_begun: bool,
    /// The numbers that operands have used up, each with its instruction.
    pub used_up: BTreeMap<usize, Token<'a>>,
    /// The last line with an FF since a script was given its number, and how many it has.
    last_shift: Option<(Token<'a>, usize)>,
    /// The first unmarked line with an FF since a script had the number that its line says.
    suspect: Option<Token<'a>>,
    /// How far marked lines have moved the scripts from the numbers in their names.
    drift: isize,
    drift_is_meant: bool,
}

impl<'a> Numbering<'a> {
    pub fn pass(&mut self, line: Token<'a>, trust: Trust, bytes: &[u8], are_operands: bool) {
        let count = bytes.iter().filter(|&&byte| byte == END_MARK).count();
        if count == 0 {
            return;
        }
        if are_operands {
            self.used_up.extend((1..=count).map(|i| (self.marks + i, line)));
        }
        self.marks += count;
        self.last_shift = Some((line, count));
        match trust {
            Trust::Unchecked => self.drift_is_meant = true,
            _ => self.suspect = self.suspect.or(Some(line)),
        }
    }

    /// Moves [`marks`](Self::marks) on to the script's number.
    pub fn begin(
        &mut self,
        record: RecordId,
        line: Token<'a>,
        trust: Trust,
        heading: Heading<'a>,
    ) -> Result<Script<'a>> {
        let next = self.marks + usize::from(std::mem::replace(&mut self.has_begun, true));
        let number = heading.number.map_or(next, usize::from);
        if number < next {
            let cause = format!("the next free script number is {next}");
            return Err(match self.last_shift.filter(|&(_, count)| number + count >= next) {
                Some((shift, _)) => uses_up(shift, format!("{cause} on line {}", line.line()))
                    .help(format!("{AVOID}, or raise the number on line {}", line.line())),
                None => line.error(cause).help(format!("numbers must rise: use {next} or more")),
            });
        }
        if let Some((name, named)) = heading.name.and_then(|n| Some((n, script_named(n.text)?))) {
            self.check_name(name, named, (record, number), trust)?;
            self.suspect = None;
        }
        if heading.number.is_some() {
            (self.last_shift, self.suspect) = (None, None);
        }
        self.marks = number;
        let moved = self.last_shift.map(|(shift, count)| (shift, number - count));
        Ok(Script { record, number, moved })
    }

    /// Movies, patches and reports know a script as `map_00_02`, so that name must be true.
    fn check_name(
        &mut self,
        name: Token<'_>,
        (named_record, named): (RecordId, usize),
        (record, number): (RecordId, usize),
        trust: Trust,
    ) -> Result<()> {
        let drift = number as isize - named as isize;
        let is_meant = std::mem::take(&mut self.drift_is_meant) && self.suspect.is_none();
        let is_true = named_record == record && (drift == 0 || drift == self.drift || is_meant);
        if is_true || trust == Trust::Unchecked {
            self.drift = drift;
            return Ok(());
        }
        let (text, line) = (name.text, name.line());
        let becomes = format!("`{text}` would become script {number} of {record}");
        Err(match self.suspect {
            _ if named_record != record => {
                name.error(becomes).help("give it a name of your own, such as `inn_door`")
            }
            Some(suspect) if drift > 0 => {
                let meant =
                    format!("; if the scripts after it may move, end the line with `{MARK}`");
                uses_up(suspect, format!("{becomes} on line {line}"))
                    .help(format!("{AVOID}{}", if record.is_overlay() { "" } else { &meant }))
            }
            _ if drift < 0 => name.error(becomes).help(format!("write `script {text} = {named}`")),
            _ => name.error(becomes).help(format!(
                "put new scripts at the end of the record; if this one and those after it may \
                 move, end this line with `{MARK}`"
            )),
        })
    }
}

/// The remedy for [`uses_up`].
pub const AVOID: &str = "use a number that has no byte of 255 (an amount can go in two steps)";

pub fn uses_up(line: Token<'_>, consequence: String) -> Diagnostic {
    line.error(format!("the game counts the byte 255 here as a script's end, so {consequence}"))
}
