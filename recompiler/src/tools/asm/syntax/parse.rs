//! Reads one line by a grammar. An error names what could have stood at the furthest token reached.

use super::grammar::{Field, Node, ones};
use super::{Doubt, Grammar, Kind, Names, Result, Token, TokenKind, Trust};
use crate::Diagnostic;

/// What a rule made of some tokens.
#[derive(Clone, Copy, Default)]
pub struct Match<'a> {
    pub bits: u128,
    /// The label or string, if the form has one.
    pub link: Option<Token<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Expected<'p> {
    Token(&'p str),
    Name(Kind),
    Range(i128, i128),
    Other(&'static str),
}

pub struct Parser<'p, 'a> {
    tokens: &'p [Token<'a>],
    grammar: &'p Grammar,
    names: &'p Names<'a>,
    at: usize,
    furthest: usize,
    expected: Vec<Expected<'p>>,
    pub trust: Trust,
    /// The errors and warnings that doubts about this line have come to.
    pub findings: Vec<Diagnostic>,
}

impl<'p, 'a> Parser<'p, 'a> {
    pub fn new(tokens: &'p [Token<'a>], grammar: &'p Grammar, names: &'p Names<'a>) -> Self {
        let (expected, trust, findings) = Default::default();
        Parser { tokens, grammar, names, at: 0, furthest: 0, expected, trust, findings }
    }

    pub fn doubt(&mut self, at: Token<'_>, doubt: Option<Doubt>) {
        self.findings.extend(doubt.and_then(|doubt| doubt.judge(at, self.trust)));
    }

    /// A doubt if a label or script is named like a flag, an item or the like.
    pub fn second_meaning(&self, name: Token<'_>, what: &str) -> Option<Doubt> {
        let known = self.names.get(name)?;
        let (kind, id, line) = (known.kind.word(), known.kind.digits(known.id), known.name.line());
        let cause =
            format!("`{}` is a {what} here, and {kind} {id} on line {line}", name.excerpt());
        Some(Doubt::of_spelling(cause, format!("rename the {what}")))
    }

    /// Whether the statement, without its labels, has this keyword or sign.
    pub fn mentions(&self, keyword: &str) -> bool {
        self.tokens.windows(2).any(|pair| pair[0].is(keyword) && !pair[1].is(":"))
    }

    pub fn has_string(&self) -> bool {
        self.tokens.iter().any(|token| token.kind == TokenKind::String)
    }

    /// The kind of the next token, if it is a defined name.
    pub fn defined_kind(&self) -> Option<Kind> {
        let known = self.names.get(self.peek())?;
        (!self.grammar.is_keyword(self.peek().text)).then_some(known.kind)
    }

    /// Whether the rule fits what comes next, which stays unread.
    pub fn is_at(&mut self, rule: &str) -> bool {
        let start = self.at;
        let fits = self.try_rule(rule).is_some();
        self.at = start;
        fits
    }

    pub fn peek(&self) -> Token<'a> {
        self.tokens[self.at]
    }

    pub fn at_end(&self) -> bool {
        self.peek().kind == TokenKind::End
    }

    /// Takes the next token if `read` accepts it.
    fn take<T>(
        &mut self,
        expected: Expected<'p>,
        read: impl FnOnce(Token<'a>) -> Option<T>,
    ) -> Option<T> {
        let found = read(self.peek());
        match found {
            Some(_) => self.at += 1,
            None => self.note(expected),
        }
        found
    }

    fn note(&mut self, expected: Expected<'p>) {
        if self.at > self.furthest {
            self.furthest = self.at;
            self.expected.clear();
        }
        if self.at == self.furthest {
            self.expected.push(expected);
        }
    }

    pub fn eat(&mut self, keyword: &'p str) -> bool {
        self.take(Expected::Token(keyword), |token| token.is(keyword).then_some(())).is_some()
    }

    pub fn expect(&mut self, keyword: &'p str) -> Result<()> {
        if self.eat(keyword) { Ok(()) } else { Err(self.error()) }
    }

    pub fn word(&mut self) -> Option<Token<'a>> {
        self.take(Expected::Other("a name"), |t| (t.kind == TokenKind::Word).then_some(t))
    }

    pub fn string(&mut self) -> Option<Token<'a>> {
        self.take(Expected::Other("a string"), |t| (t.kind == TokenKind::String).then_some(t))
    }

    pub fn is_at_label(&self) -> bool {
        self.peek().kind == TokenKind::Word && self.tokens[self.at + 1].is(":")
    }

    /// Takes `NAME:` from the start of a line.
    pub fn label(&mut self) -> Option<Token<'a>> {
        let name = self.is_at_label().then(|| self.peek())?;
        self.at += 2;
        // A listing makes up its labels, whatever names the configuration has.
        let digits = name.text.strip_prefix("at_");
        if digits.is_none_or(|digits| u32::from_str_radix(digits, 16).is_err()) {
            self.doubt(name, self.second_meaning(name, "label"));
        }
        Some(name)
    }

    pub fn integer(&mut self, low: i128, high: i128) -> Option<i128> {
        self.take(Expected::Range(low, high), |t| t.integer().filter(|n| (low..=high).contains(n)))
    }

    /// Takes a defined or known name of this kind, if `read` accepts its number.
    pub fn name<T>(&mut self, kind: Kind, read: impl FnOnce(u32) -> Option<T>) -> Option<T> {
        let (token, grammar) = (self.peek(), self.grammar);
        let defined =
            self.names.get(token).filter(|it| it.kind == kind && !grammar.is_keyword(token.text));
        let id = defined.map(|it| it.id).or_else(|| grammar.known_id(kind, token));
        self.take(Expected::Name(kind), |_| read(id?))
    }

    pub fn number(&mut self, max: u32) -> Result<u32> {
        self.integer(0, max.into()).map(|number| number as u32).ok_or_else(|| self.error())
    }

    /// Numbers and strings between commas.
    pub fn bytes(&mut self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        loop {
            match self.string() {
                Some(string) => bytes.extend(string.bytes(b'\n')?),
                None => bytes.push(self.number(0xFF)? as u8),
            }
            if !self.eat(",") {
                return Ok(bytes);
            }
        }
    }

    pub fn try_rule(&mut self, name: &str) -> Option<Match<'a>> {
        self.longest(self.grammar.rule(name), u128::MAX)
    }

    pub fn rule(&mut self, name: &str) -> Result<Match<'a>> {
        self.try_rule(name).ok_or_else(|| self.error())
    }

    pub fn finish(&mut self) -> Result<()> {
        if self.at_end() {
            return Ok(());
        }
        self.note(Expected::Other("the end of the line"));
        Err(self.error())
    }

    /// `room` masks the bits that the caller can store: one rule serves fields of several widths.
    fn longest(&mut self, rule: usize, room: u128) -> Option<Match<'a>> {
        let start = self.at;
        let mut best: Option<(usize, Match<'a>)> = None;
        for form in self.grammar.forms(rule).iter().filter(|form| form.fixed <= room) {
            self.at = start;
            let fixed = Match { bits: form.fixed, link: None };
            let Some(found) = self.sequence(&form.nodes, room, fixed) else { continue };
            if best.is_none_or(|(end, _)| self.at > end) {
                best = Some((self.at, found));
            }
        }
        self.at = best.map_or(start, |(end, _)| end);
        best.map(|(_, found)| found)
    }

    fn sequence(
        &mut self,
        nodes: &'p [Node],
        room: u128,
        mut found: Match<'a>,
    ) -> Option<Match<'a>> {
        for node in nodes {
            match node {
                Node::Text(_, tokens) => tokens.iter().all(|token| self.eat(token)).then_some(())?,
                Node::Fixed(number, bits) => found.bits |= bits.scatter(*number),
                Node::Field(Field::Label, _) => found.link = Some(self.word()?),
                Node::Field(Field::String, _) => found.link = Some(self.string()?),
                Node::Field(field, bits) => {
                    found.bits |= bits.scatter(self.field(*field, bits.gather(room).count_ones())?);
                }
                Node::Rule(rule, bits) => {
                    found.bits |= bits.scatter(self.longest(*rule, bits.gather(room))?.bits);
                }
                Node::Optional(nodes) => {
                    let start = self.at;
                    match self.sequence(nodes, room, found) {
                        Some(more) => found = more,
                        None => self.at = start,
                    }
                }
            }
        }
        Some(found)
    }

    fn field(&mut self, field: Field, width: u32) -> Option<u128> {
        let max = ones(width) as i128;
        let number = match field {
            Field::Count => self.integer(1, max + 1)? - 1,
            Field::Signed => {
                // A whole word may be a mask, but a large decimal number would turn negative.
                let is_mask = width == 32 && self.peek().text.contains(['x', 'X', 'b', 'B']);
                self.integer(-max / 2 - 1, if is_mask { max } else { max / 2 })?
            }
            Field::Float | Field::Point => self.take(Expected::Other("a float"), |token| {
                let fits = field == Field::Float || token.text.contains('.');
                let text = (token.kind == TokenKind::Number && fits).then_some(token.text)?;
                let float = text.replace('_', "").parse::<f32>().ok();
                let float =
                    float.or(token.integer().map(|n| n as f32)).filter(|f| f.is_finite())?;
                Some(float.to_bits().into())
            })?,
            Field::List => {
                let mut bytes = self.integer(0, 0xFF)?;
                for shift in (8..width).step_by(8) {
                    if self.eat(",") {
                        bytes |= self.integer(0, 0xFF)? << shift;
                    }
                }
                bytes
            }
            Field::Name(kind) => {
                self.name(kind, |id| Some(i128::from(id)).filter(|&id| id <= max))?
            }
            Field::Coded(index) => {
                let code = self.grammar.code(index);
                let bits = |id| code.bits.get(&id).map(|&bits| bits as i128);
                match code.kind {
                    Some(kind) => self.name(kind, bits)?,
                    None => self
                        .take(Expected::Other("a number that a script can use"), |token| {
                            bits(token.integer()?.try_into().ok()?)
                        })?,
                }
            }
            _ => self.integer(0, max)?,
        };
        Some((number & max) as u128)
    }

    /// Why the line could not be read any further.
    pub fn error(&self) -> Diagnostic {
        self.error_among([])
    }

    /// As [`error`](Self::error), with more words to suggest for the next token.
    pub fn error_among(&self, more: impl IntoIterator<Item = &'static str>) -> Diagnostic {
        let token = self.tokens[self.furthest];
        let mut candidates: Vec<&str> =
            more.into_iter().filter(|_| self.furthest == self.at).collect();
        let mut wanted = Vec::new();
        for (i, &expected) in self.expected.iter().enumerate() {
            if self.expected[..i].contains(&expected) {
                continue;
            }
            wanted.push(match expected {
                Expected::Token(text) => {
                    candidates.push(text);
                    format!("`{text}`")
                }
                Expected::Name(kind) => {
                    candidates.extend(self.names.of_kind(kind));
                    candidates.extend(self.grammar.known_names(kind));
                    let has_own = self.grammar.known_names(kind).next().is_some();
                    format!("{} {}", if has_own { "a named" } else { "a defined" }, kind.word())
                }
                Expected::Range(low, high) => format!("a number from {low} to {high}"),
                Expected::Other(what) => what.to_owned(),
            });
        }
        let found = match (token.kind, self.names.get(token)) {
            (TokenKind::End, _) => "the end of the line".to_owned(),
            (_, Some(known)) => {
                candidates.clear();
                format!(
                    "`{}`, which is {} {}",
                    token.excerpt(),
                    known.kind.word(),
                    known.kind.digits(known.id)
                )
            }
            _ => format!("`{}`", token.excerpt()),
        };
        if wanted.len() > 8 {
            wanted.retain(|what| !what.starts_with('`') && self.furthest > 0);
            wanted.push(if self.furthest > 0 { "a keyword" } else { "a statement" }.to_owned());
        }
        let last = wanted.pop().unwrap_or_default();
        let wanted = if wanted.is_empty() { last } else { wanted.join(", ") + " or " + &last };
        candidates.retain(|_| token.kind == TokenKind::Word);
        let error = token.misspelt(format!("expected {wanted}, found {found}"), candidates);
        match self.undefined_kind() {
            Some(kind) if error.help.is_none() => {
                let number = if kind == Kind::Bit { "BYTE:MASK" } else { "NUMBER" };
                let example = format!("{} {} = {number}", kind.word(), token.excerpt());
                error.help(format!("if it is a name, define it in a line such as `{example}`"))
            }
            _ => error,
        }
    }

    /// A kind of name that would fit, if the token at fault is an unknown word.
    fn undefined_kind(&self) -> Option<Kind> {
        let token = self.tokens[self.furthest];
        let is_unknown = token.kind == TokenKind::Word
            && self.names.get(token).is_none()
            && !self.grammar.is_keyword(token.text);
        self.expected.iter().find_map(|expected| match *expected {
            Expected::Name(kind) if is_unknown && self.grammar.kinds().any(|it| it == kind) => {
                Some(kind)
            }
            _ => None,
        })
    }
}
