//! Lays code out in lines, and records which commands each line comes from.
//!
//! A piece is tried on the current line, and taken back and broken if it is too long. A try ends
//! at the margin, so the cost is linear.

use std::fmt::Write;
use std::ops::Range;

use evrecomp_runtime::Offset;

use super::expr::{Brackets, Expr, Form, Item, Layout, Note};
use crate::text::printable;

/// In bytes, which is never less than in columns.
pub(super) const WIDTH: usize = 120;
/// Code is broken to make room for this much of a comment. A longer one can go above its line.
const COMMENT_ROOM: usize = 40;
const INDENT: usize = 4;

/// The lines of one script in its module.
#[derive(Clone, Debug, Default)]
pub struct Excerpt {
    /// The script's number in its source.
    pub number: u16,
    /// In the module's text.
    pub bytes: Range<usize>,
    /// Each line, counted from 0 at the excerpt's first, with each command that it comes from.
    pub origins: Vec<(u32, Offset)>,
}

/// The text of a module, as it is written.
#[derive(Default)]
pub struct Printer {
    pub(super) text: String,
    pub(super) excerpts: Vec<Excerpt>,
    excerpt: Excerpt,
    row: u32,
    indent: usize,
    line: String,
    notes: Vec<Note>,
    shows_offset: bool,
    /// The command whose code is being written.
    within: Option<Offset>,
}

impl Printer {
    /// Makes all that `write` writes the excerpt of the script with this number.
    pub fn excerpt<T>(&mut self, number: u16, write: impl FnOnce(&mut Printer) -> T) -> T {
        let start = self.text.len();
        (self.row, self.excerpt) = (0, Excerpt::default());
        let result = write(self);
        let excerpt = std::mem::take(&mut self.excerpt);
        self.excerpts.push(Excerpt { number, bytes: start..self.text.len(), ..excerpt });
        result
    }

    /// An empty line.
    pub fn gap(&mut self) {
        self.put_line("");
    }

    /// A comment on lines of its own. Any text is safe in it.
    pub fn comment(&mut self, text: &str) {
        let (text, room) = (printable(text), WIDTH.saturating_sub(self.indent + 3));
        for row in rows(text.split_inclusive(' '), room) {
            self.put_line(&format!("{:1$}// {2}", "", self.indent, row.trim_end()));
        }
    }

    /// A line, or a block.
    pub fn item(&mut self, item: impl Into<Item>) {
        self.print(&item.into());
    }

    fn print(&mut self, item: &Item) {
        self.begin_line();
        match item {
            Item::Line(line) => self.expr(line, 0),
            Item::Blocks(blocks) => {
                for (index, (head, body)) in blocks.iter().enumerate() {
                    self.line += if index == 0 { "" } else { " " };
                    self.expr(head, 2);
                    if self.line[self.indent..].starts_with(' ') {
                        self.break_line();
                        self.line += "{";
                    } else {
                        self.line += " {";
                    }
                    if !body.is_empty() {
                        self.end_line();
                        self.indented(|out| body.iter().for_each(|item| out.print(item)));
                        self.begin_line();
                    }
                    self.line += "}";
                }
            }
        }
        self.end_line();
    }

    /// Writes `expr`, which `after` more bytes must follow on its last line.
    fn expr(&mut self, expr: &Expr, after: usize) {
        if self.attempt(after, |out| out.flat(expr)) {
            return;
        }
        match &expr.0 {
            Form::Text(_) | Form::Script | Form::Offset(_) => _ = self.flat(expr),
            Form::String(text) => self.continued_string(text, after),
            Form::Join(parts) => {
                for (index, part) in parts.iter().enumerate() {
                    let (width, opening) = lead(&parts[index + 1..]);
                    self.expr(part, width + if opening.is_some() { 0 } else { after });
                }
            }
            Form::List(brackets, layout, items) => self.list(*brackets, *layout, items, after),
            Form::Chain(operator, operands) => {
                for (index, operand) in operands.iter().enumerate() {
                    let after = if index + 1 == operands.len() { after } else { 0 };
                    let beside =
                        |out: &mut Self| out.put(&format!(" {operator} ")) && out.flat(operand);
                    if index == 0 {
                        self.expr(operand, after);
                    } else if *operator != "|" || !self.attempt(after, beside) {
                        self.indented(|out| {
                            out.break_line();
                            out.put(&format!("{operator} "));
                            out.expr(operand, after);
                        });
                    }
                }
            }
            Form::Noted(note, inner) => {
                let outer = self.within;
                if let Note::From(offset) | Note::Also(offset) = *note {
                    self.within = Some(offset);
                }
                self.notes.push(note.clone());
                self.expr(inner, after);
                self.within = outer;
            }
        }
    }

    fn list(&mut self, brackets: Brackets, layout: Layout, items: &[Expr], after: usize) {
        let (open, close) = brackets.pair();
        self.put(open.trim());
        // A last argument that is a list itself opens on the line of the call.
        if let (Brackets::Round, [first @ .., last]) = (brackets, items)
            && layout != Layout::Rows
            && let (width, Some((inner, inner_layout))) = lead(std::slice::from_ref(last))
            && (inner != Brackets::Round || inner_layout == Layout::Rows || first.is_empty())
            && self.attempt(width, |out| first.iter().all(|item| out.flat(item) && out.put(", ")))
        {
            self.expr(last, after + 1);
        } else if !items.is_empty() {
            self.indented(|out| {
                for (index, item) in items.iter().enumerate() {
                    let beside = |out: &mut Self| out.put(" ") && out.flat(item);
                    if layout != Layout::Fill || index == 0 || !out.attempt(1, beside) {
                        out.break_line();
                        out.expr(item, 1);
                    }
                    out.put(",");
                }
            });
            self.break_line();
        }
        self.put(close.trim());
    }

    /// Breaks after spaces and line feeds. Rust skips the white space after `\` at a line's end.
    fn continued_string(&mut self, text: &str, after: usize) {
        let room = WIDTH.saturating_sub(self.line.len() + after + 2 * INDENT).max(20);
        let begins_line = self.line.len() == self.indent;
        self.put("\"");
        let lines = text.split_inclusive('\n').map(escaped);
        let parts = lines.flat_map(|line| rows(line.split_inclusive(' '), room));
        for (index, part) in parts.enumerate() {
            if index > 0 {
                self.put("\\");
                self.break_line();
                self.put(if begins_line { " " } else { "    " });
            }
            match part.strip_prefix(' ').filter(|_| index > 0) {
                Some(rest) => self.line.extend(["\\x20", rest]),
                None => self.line += &part,
            }
        }
        self.put("\"");
    }

    /// Writes `expr` on this line, or gives up once that cannot be done.
    fn flat(&mut self, expr: &Expr) -> bool {
        let mut each = |parts: &[Expr], [open, between, close]: [&str; 3]| {
            let part =
                |out: &mut Self, (index, part)| (index == 0 || out.put(between)) && out.flat(part);
            self.put(open) && parts.iter().enumerate().all(|it| part(self, it)) && self.put(close)
        };
        match &expr.0 {
            Form::Join(parts) => each(parts, [""; 3]),
            Form::Chain(operator, operands) => each(operands, ["", &format!(" {operator} "), ""]),
            Form::List(brackets, layout, items) => {
                let (open, close) = brackets.pair();
                (*layout != Layout::Rows || items.is_empty()) && each(items, [open, ", ", close])
            }
            Form::Text(text) => self.put(text),
            Form::Script => self.put("s"),
            Form::String(text) => self.put(&format!("\"{}\"", escaped(text))),
            Form::Offset(offset) => {
                self.shows_offset = true;
                self.put(&offset.to_string())
            }
            Form::Noted(note, inner) => {
                self.notes.push(note.clone());
                self.flat(inner)
            }
        }
    }

    /// Keeps what `write` adds to the line only if it succeeds and leaves room for `after`.
    fn attempt(&mut self, after: usize, write: impl FnOnce(&mut Self) -> bool) -> bool {
        let (length, notes, shows_offset) = (self.line.len(), self.notes.len(), self.shows_offset);
        let fits = write(self) && {
            let used = self.line.len() + after;
            used + COMMENT_ROOM <= WIDTH || used + self.trailer().len().min(COMMENT_ROOM) <= WIDTH
        };
        if !fits {
            self.line.truncate(length);
            self.notes.truncate(notes);
            self.shows_offset = shows_offset;
        }
        fits
    }

    /// Says whether the line is still within the margin.
    fn put(&mut self, code: &str) -> bool {
        self.line += code;
        self.line.len() <= WIDTH
    }

    /// The comment that ends this line, or nothing.
    fn trailer(&self) -> String {
        let mut comment = String::new();
        let mut from = (0..self.notes.len()).filter_map(|index| match self.notes[index..] {
            [Note::From(offset), Note::Also(same), ..] if same == offset => None,
            [Note::From(offset), ..] if !self.shows_offset => Some(offset),
            _ => None,
        });
        if let Some(offset) = from.next() {
            _ = write!(comment, " {offset}");
        }
        let mut separator = " ";
        for note in &self.notes {
            if let Note::Remark(remark) = note {
                _ = write!(comment, "{separator}{}", printable(remark));
                separator = "; ";
            }
        }
        if comment.is_empty() { comment } else { format!(" //{comment}") }
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indent += INDENT;
        write(self);
        self.indent -= INDENT;
    }

    fn begin_line(&mut self) {
        self.line.extend(std::iter::repeat_n(' ', self.indent));
    }

    fn break_line(&mut self) {
        // A comment cannot end a line that is inside a string.
        let mut next = Vec::from_iter(self.within.map(Note::Also));
        if self.line.ends_with('\\') {
            std::mem::swap(&mut next, &mut self.notes);
        }
        self.end_line();
        self.begin_line();
        self.notes = next;
    }

    fn end_line(&mut self) {
        let (mut line, comment) = (std::mem::take(&mut self.line), self.trailer());
        let (is_in_string, top) = (self.text.ends_with("\\\n"), self.row);
        if line.len() + comment.len() > WIDTH && !comment.is_empty() && !is_in_string {
            self.comment(&comment[" // ".len()..]);
        } else {
            line += &comment;
        }
        let first = self.excerpt.origins.len();
        for note in self.notes.drain(..) {
            if let Note::From(offset) | Note::Also(offset) = note
                && !self.excerpt.origins[first..].contains(&(self.row, offset))
            {
                self.excerpt.origins.extend((top..=self.row).map(|row| (row, offset)));
            }
        }
        self.put_line(&line);
        line.clear();
        (self.line, self.shows_offset) = (line, false);
    }

    fn put_line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        self.row += 1;
    }
}

impl Brackets {
    fn pair(self) -> (&'static str, &'static str) {
        match self {
            Brackets::Round => ("(", ")"),
            Brackets::Square => ("[", "]"),
            Brackets::Curly => ("{ ", " }"),
        }
    }
}

/// The width of `parts` up to and with the first bracket that can end a line, and that bracket.
fn lead(parts: &[Expr]) -> (usize, Option<(Brackets, Layout)>) {
    let mut total = 0;
    for part in parts {
        let (width, opening) = match &part.0 {
            Form::Text(text) | Form::String(text) => (text.len(), None),
            Form::Script => (1, None),
            Form::Offset(_) => (6, None),
            Form::List(.., items) if items.is_empty() => (2, None),
            Form::List(brackets, layout, _) => (1, Some((*brackets, *layout))),
            Form::Join(parts) | Form::Chain(_, parts) => lead(parts),
            Form::Noted(_, inner) => lead(std::slice::from_ref(inner)),
        };
        total += width;
        if opening.is_some() {
            return (total, opening);
        }
    }
    (total, None)
}

/// The words in rows of at most `room` bytes, unless one word is longer.
fn rows<'a>(words: impl Iterator<Item = &'a str>, room: usize) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for word in words {
        match rows.last_mut() {
            Some(row) if row.len() + word.len() <= room => row.push_str(word),
            _ => rows.push(word.into()),
        }
    }
    rows
}

fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '\'' => escaped.push(letter),
            _ => escaped.extend(letter.escape_debug()),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::s;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn any_text_stays_the_same_string_within_the_margin(
            text in "([a-z\"\\\\'é日\u{202e}\u{3000}\r\t]{0,5}[ \n]{1,3}){0,60}",
            remark in "([a-z\\\\\n]{0,5} ){0,4}",
        ) {
            let mut out = Printer::default();
            let line = s!("say", 1, Expr::string(&text)).statement();
            out.excerpt(0, |out| out.item(line.at(Offset(8)).remark(Some(remark))));
            prop_assert!(out.text.lines().all(|line| line.len() <= WIDTH), "{}", out.text);
            prop_assert_eq!(out.excerpts[0].origins.len(), out.text.lines().count());
            let Ok(syn::Stmt::Expr(syn::Expr::MethodCall(call), _)) = syn::parse_str(&out.text) else {
                panic!("{}", out.text)
            };
            let syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(literal), .. }) = &call.args[1] else {
                panic!("{}", out.text)
            };
            prop_assert_eq!(literal.value(), text);
        }
    }
}
