//! The names that a text defines for flags, items and other numbered things.

use std::collections::HashMap;

use super::{Grammar, Kind, Parser, Result, Token, TokenKind};
use crate::symbols::Symbols;

/// The kind that this line defines a name for, if it is a definition.
pub fn defined_kind(line: &[Token<'_>], grammar: &Grammar) -> Option<Kind> {
    let named = line.get(1)?.kind == TokenKind::Word;
    // A game's own word for a kind may begin a statement too, as in `service inn`.
    let defines = |kind: &Kind| Kind::ALL.contains(kind) || line[2].is("=");
    grammar.kinds().find(|kind| named && line[0].is(kind.word()) && defines(kind))
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub name: Token<'a>,
    pub kind: Kind,
    pub id: u32,
}

#[derive(Default)]
pub struct Names<'a>(HashMap<String, Definition<'a>>);

impl<'a> Names<'a> {
    /// Reads `KIND NAME = NUMBER`.
    pub fn define(&mut self, kind: Kind, line: &[Token<'a>], grammar: &Grammar) -> Result<()> {
        let name = line[1];
        if grammar.is_keyword(name.text) {
            let error = name.error(format!("`{}` is a keyword", name.text));
            return Err(error.help("choose another name, or put this one in backticks everywhere"));
        }
        let mut parser = Parser::new(&line[2..], grammar, self);
        parser.expect("=")?;
        let mut id = parser.number(u32::MAX)?;
        if kind == Kind::Bit {
            parser.expect(":")?;
            let mask = parser.peek();
            let help = "give a byte and a mask of one bit, as in `123:0x01`";
            id = Kind::bit(id, parser.number(0xFF)?)
                .ok_or_else(|| mask.error("this is no single bit").help(help))?;
        }
        parser.finish()?;
        match self.0.insert(name.key(), Definition { name, kind, id }) {
            Some(first) => Err(name.defined_twice(first.name)),
            None => Ok(()),
        }
    }

    /// Defines the `symbols` that these lines use, and give no meaning of their own.
    pub fn borrow(
        &mut self,
        symbols: &Symbols,
        lines: impl Iterator<Item = Vec<Token<'a>>> + Clone,
        grammar: &Grammar,
    ) {
        let mut offered = HashMap::<_, Vec<_>>::new();
        for (kind, name, id) in
            symbols.entries().filter(|it| grammar.kinds().any(|kind| kind == it.0))
        {
            offered.entry(name.to_lowercase()).or_default().push((kind, id));
        }
        if offered.is_empty() {
            return;
        }
        for label in lines.clone().filter(|line| line[1].is(":")) {
            offered.remove(&label[0].key());
        }
        let words =
            lines.flatten().filter(|it| it.kind == TokenKind::Word && !grammar.is_keyword(it.text));
        for name in words {
            // A name with two meanings stays undefined, so the text must say which is meant.
            if let Some(&[(kind, id)]) = offered.remove(&name.key()).as_deref() {
                self.0.entry(name.key()).or_insert(Definition { name, kind, id });
            }
        }
    }

    pub fn get(&self, token: Token<'_>) -> Option<&Definition<'a>> {
        (token.kind == TokenKind::Word).then(|| self.0.get(&token.key()))?
    }

    pub fn all(&self) -> impl Iterator<Item = &Definition<'a>> {
        self.0.values()
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a str> + '_ {
        self.0.values().filter(move |known| known.kind == kind).map(|known| known.name.text)
    }
}

impl Token<'_> {
    pub fn defined_twice(&self, first: Token<'_>) -> crate::Diagnostic {
        self.error(format!("`{}` is already defined on line {}", self.excerpt(), first.line()))
            .help("remove or rename one of the two; letter case does not tell names apart")
    }

    /// For a statement that a file or record can have only once.
    pub fn once(self, seen: &mut Option<Self>) -> Result<()> {
        seen.replace(self).map_or(Ok(()), |first| {
            let cause = format!("`{}` is already given on line {}", self.excerpt(), first.line());
            Err(self.error(cause).help("keep one of the two"))
        })
    }
}
