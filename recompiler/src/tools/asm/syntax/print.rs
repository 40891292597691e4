//! Prints bits by a grammar, as text that the parser reads back to the same bits.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::grammar::{Field, Node};
use super::{Grammar, Kind};
use crate::symbols::Symbols;
use crate::text::printable;

pub struct Printer<'a> {
    grammar: &'a Grammar,
    pub symbols: &'a Symbols,
    /// How each name that has been used is written.
    spellings: BTreeMap<(Kind, u32), String>,
    /// The same names, as the assembler compares them.
    keys: HashSet<String>,
    /// The known names that the user has given to other numbers.
    hidden: HashSet<(Kind, String)>,
}

impl<'a> Printer<'a> {
    pub fn new(grammar: &'a Grammar, symbols: &'a Symbols) -> Self {
        let rivals =
            symbols.entries().filter(|entry| grammar.known_names(entry.0).next().is_some());
        let hidden = rivals.map(|(kind, name, _)| (kind, name.to_lowercase())).collect();
        Printer { grammar, symbols, spellings: BTreeMap::new(), keys: HashSet::new(), hidden }
    }

    /// `None` if no form of the rule accounts for these bits.
    pub fn print(&mut self, rule: &str, bits: u128) -> Option<String> {
        self.print_with(rule, bits, None)
    }

    /// `link` is the text for the form's label or string.
    pub fn print_with(&mut self, rule: &str, bits: u128, link: Option<&str>) -> Option<String> {
        let mut text = String::new();
        self.rule(self.grammar.rule(rule), bits, link, &mut text).map(|()| text)
    }

    /// The lines that define the names printed so far.
    pub fn definitions(&self) -> impl Iterator<Item = String> + '_ {
        self.spellings
            .iter()
            .map(|((kind, id), name)| format!("{} {name} = {}", kind.word(), kind.digits(*id)))
    }

    fn rule(
        &mut self,
        rule: usize,
        bits: u128,
        link: Option<&str>,
        out: &mut String,
    ) -> Option<()> {
        let start = out.len();
        for form in self.grammar.forms(rule).iter().filter(|f| bits & !f.mentioned == f.fixed) {
            let shown = self.sequence(&form.nodes, bits, link, out);
            if shown.is_some_and(|shown| bits & !shown == form.fixed) {
                return Some(());
            }
            out.truncate(start);
        }
        None
    }

    /// Returns the mask of the bits that the text stands for.
    fn sequence(
        &mut self,
        nodes: &[Node],
        bits: u128,
        link: Option<&str>,
        out: &mut String,
    ) -> Option<u128> {
        let mut shown = 0;
        for node in nodes {
            shown |= match node {
                Node::Text(text, _) => {
                    out.push_str(text);
                    0
                }
                Node::Field(Field::Label | Field::String, _) => {
                    out.push_str(link?);
                    0
                }
                Node::Field(field, at) => {
                    self.field(*field, at.gather(bits), at.width(), out)?;
                    at.mask()
                }
                Node::Fixed(number, at) => (at.gather(bits) == *number).then(|| at.mask())?,
                Node::Rule(rule, at) => {
                    self.rule(*rule, at.gather(bits), None, out)?;
                    at.mask()
                }
                Node::Optional(nodes) => {
                    let start = out.len();
                    let part = self.sequence(nodes, bits, link, out);
                    part.filter(|part| bits & part != 0).unwrap_or_else(|| {
                        out.truncate(start);
                        0
                    })
                }
            };
        }
        Some(shown)
    }

    fn field(&mut self, field: Field, number: u128, width: u32, out: &mut String) -> Option<()> {
        let float = f32::from_bits(number as u32);
        match field {
            Field::Hex => write!(out, "{number:#04x}"),
            Field::Signed => write!(out, "{}", (number as i128) << (128 - width) >> (128 - width)),
            Field::Count => write!(out, "{}", number + 1),
            Field::Float if float.is_finite() => write!(out, "{float}"),
            // Words have no type, so only those that look like a chosen number show as floats.
            Field::Point if (1e-3..1e6).contains(&float.abs()) => {
                let text = format!("{float:?}");
                out.write_str((text.len() <= 8).then_some(&text)?)
            }
            Field::Float | Field::Point => return None,
            Field::List => {
                let length = (128 - number.leading_zeros()).div_ceil(8).max(1) as usize;
                let bytes = number.to_le_bytes().map(|byte| byte.to_string());
                out.write_str(&bytes[..length].join(", "))
            }
            Field::Name(kind) => out.write_str(self.spelling(kind, number as u32)?),
            Field::Coded(index) => {
                let code = self.grammar.code(index);
                let id = *code.numbers.get(&number)?;
                match code.kind {
                    Some(kind) => out.write_str(self.spelling(kind, id)?),
                    None => write!(out, "{id}"),
                }
            }
            _ => write!(out, "{number}"),
        }
        .ok()
    }

    /// A number's name for a comment, which needs no definition.
    pub fn remark(&self, kind: Kind, id: u32) -> Option<String> {
        self.symbols.name(kind, id).or(self.known_name(kind, id)).map(printable)
    }

    fn known_name(&self, kind: Kind, id: u32) -> Option<&'a str> {
        self.grammar
            .known_name(kind, id)
            .filter(|&name| !self.hidden.contains(&(kind, name.into())))
    }

    /// A user's name, made distinct from the others and put in backticks unless it is plain.
    /// Without one, it is the name that every text knows.
    fn spelling(&mut self, kind: Kind, id: u32) -> Option<&str> {
        let Some(symbol) = self.symbols.name(kind, id) else { return self.known_name(kind, id) };
        Some(self.spellings.entry((kind, id)).or_insert_with(|| {
            let mut name = printable(symbol).replace('`', "'");
            while !self.keys.insert(name.to_lowercase()) {
                name = format!("{name}_{}{id}", kind.word());
            }
            let plain = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
                && name.chars().all(|c| c.is_alphanumeric() || c == '_');
            if plain && !self.grammar.is_in_patterns(&name) { name } else { format!("`{name}`") }
        }))
    }
}

/// A string in quotes, with `\n` for each `line_break`.
pub fn quote(bytes: &[u8], line_break: u8) -> String {
    let mut text = String::from('"');
    for &byte in bytes {
        match byte {
            _ if byte == line_break => text.push_str(r"\n"),
            b'"' | b'\\' => text.extend(['\\', char::from(byte)]),
            b' '..=b'~' => text.push(char::from(byte)),
            _ => text.push_str(&format!(r"\x{byte:02x}")),
        }
    }
    text + "\""
}
