//! Grammars that map text to bits and back, so that reading and printing cannot drift apart.
//!
//! A rule is a list of forms. A form is a pattern, and the value of all bits that the pattern
//! does not mention. In a pattern, `[...]` is a part that is left out when its bits are zero, and
//! `{what 8..15 31}` stands for those bits, gathered lowest first. `what` is another rule, a
//! number that the bits must equal, or one of the [`Field`]s. Reading takes the form that matches
//! the most tokens, and printing the first form that accounts for every bit.

use std::collections::HashSet;
use std::str::Chars;

use super::{Kind, TokenKind, tokenize};

/// A rule's name and forms.
pub type Rule = (&'static str, &'static [(u128, &'static str)]);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// `u`
    Unsigned,
    /// `x`
    Hex,
    /// `s`
    Signed,
    /// `n`: stored less one.
    Count,
    /// `f`: a float, written with or without a point.
    Float,
    /// `point`: a float that must have its point, where an integer is allowed too.
    Point,
    /// `list`: bytes between commas, without the trailing zeros.
    List,
    /// `@flag` and the like: a defined name.
    Name(Kind),
    /// `label`: a word that the caller resolves. It has no bits.
    Label,
    /// `string`: a string that the caller encodes. It has no bits.
    String,
}

/// Runs of bits, each as its lowest bit and its width.
pub struct Bits(Vec<(u32, u32)>);

pub enum Node {
    /// The text as printed, and its tokens.
    Text(String, Vec<String>),
    Field(Field, Bits),
    Fixed(u128, Bits),
    Rule(usize, Bits),
    Optional(Vec<Node>),
}

pub struct Form {
    pub fixed: u128,
    /// The bits that the pattern can stand for.
    pub mentioned: u128,
    pub nodes: Vec<Node>,
}

pub struct Grammar {
    source: &'static [Rule],
    rules: Vec<Vec<Form>>,
    keywords: HashSet<String>,
}

/// The number whose low `width` bits are set.
pub fn ones(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}

fn mentioned(nodes: &[Node]) -> u128 {
    nodes.iter().fold(0, |mask, node| match node {
        Node::Text(..) => mask,
        Node::Field(_, bits) | Node::Fixed(_, bits) | Node::Rule(_, bits) => mask | bits.mask(),
        Node::Optional(nodes) => mask | mentioned(nodes),
    })
}

impl Bits {
    pub fn mask(&self) -> u128 {
        self.scatter(u128::MAX)
    }

    pub fn width(&self) -> u32 {
        self.0.iter().map(|(_, width)| width).sum()
    }

    pub fn gather(&self, bits: u128) -> u128 {
        self.0.iter().rev().fold(0, |high, &(low, width)| high << width | bits >> low & ones(width))
    }

    pub fn scatter(&self, mut number: u128) -> u128 {
        self.0.iter().fold(0, |bits, &(low, width)| {
            let run = number & ones(width);
            number >>= width;
            bits | run << low
        })
    }
}

impl Grammar {
    /// `keywords` are those that the assembler reads outside the rules.
    ///
    /// Panics on a malformed pattern: the patterns are constants.
    pub fn new(source: &'static [Rule], keywords: &[&str]) -> Grammar {
        let shared = Kind::ALL.map(Kind::word);
        let keywords = keywords.iter().chain(&shared).map(|word| word.to_string()).collect();
        let mut grammar = Grammar { source, rules: Vec::new(), keywords };
        for (_, forms) in source {
            let form = |&(fixed, pattern): &(u128, &str)| {
                let nodes = grammar.sequence(&mut pattern.chars());
                Form { fixed, mentioned: mentioned(&nodes), nodes }
            };
            let forms = forms.iter().map(form).collect();
            grammar.rules.push(forms);
        }
        grammar
    }

    pub fn rule(&self, name: &str) -> usize {
        self.source.iter().position(|rule| rule.0 == name).expect("the rule exists")
    }

    pub fn forms(&self, rule: usize) -> &[Form] {
        &self.rules[rule]
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.contains(&word.to_ascii_lowercase())
    }

    fn sequence(&mut self, pattern: &mut Chars<'_>) -> Vec<Node> {
        let mut nodes = Vec::new();
        loop {
            let rest = pattern.as_str();
            let (text, rest) = rest.split_at(rest.find(['{', '[', ']']).unwrap_or(rest.len()));
            if !text.is_empty() {
                nodes.push(self.text(text));
            }
            *pattern = rest.chars();
            match pattern.next() {
                Some('[') => nodes.push(Node::Optional(self.sequence(pattern))),
                Some('{') => {
                    let inside: String = pattern.take_while(|&c| c != '}').collect();
                    nodes.push(self.placeholder(&inside));
                }
                _ => return nodes,
            }
        }
    }

    fn text(&mut self, text: &str) -> Node {
        let mut tokens = tokenize(text, 0).expect("patterns hold no quotes");
        tokens.pop();
        let words = tokens.iter().filter(|token| token.kind == TokenKind::Word);
        self.keywords.extend(words.map(|word| word.text.to_owned()));
        Node::Text(text.to_owned(), tokens.iter().map(|token| token.text.to_owned()).collect())
    }

    fn placeholder(&self, inside: &str) -> Node {
        let (what, runs) = inside.split_once(' ').unwrap_or((inside, ""));
        let run = |run: &str| {
            let (low, high) = run.split_once("..").unwrap_or((run, run));
            let [low, high] = [low, high].map(|bit| bit.parse::<u32>().expect("a bit number"));
            (low, high - low + 1)
        };
        let bits = Bits(runs.split_whitespace().map(run).collect());
        let named = Kind::ALL.into_iter().find(|k| what.strip_prefix('@') == Some(k.word()));
        let field = match (what, named, what.parse()) {
            (_, Some(kind), _) => Field::Name(kind),
            (_, _, Ok(number)) => return Node::Fixed(number, bits),
            ("u", ..) => Field::Unsigned,
            ("x", ..) => Field::Hex,
            ("s", ..) => Field::Signed,
            ("n", ..) => Field::Count,
            ("f", ..) => Field::Float,
            ("point", ..) => Field::Point,
            ("list", ..) => Field::List,
            ("label", ..) => Field::Label,
            ("string", ..) => Field::String,
            _ => return Node::Rule(self.rule(what), bits),
        };
        Node::Field(field, bits)
    }
}
