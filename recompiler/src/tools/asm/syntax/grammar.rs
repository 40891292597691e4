//! Grammars that map text to bits and back, so that reading and printing cannot drift apart.
//!
//! A rule is a list of forms. A form is a pattern, and the value of all bits that the pattern
//! does not mention. In a pattern, `[...]` is a part that is left out when its bits are zero, and
//! `{what 8..15 31}` stands for those bits, gathered lowest first. `what` is another rule, a
//! [`Code`], a number that the bits must equal, or one of the [`Field`]s. Reading takes the form that matches
//! the most tokens, and printing the first form that accounts for every bit.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::str::Chars;

use super::{Kind, Token, TokenKind, tokenize};

/// A rule's name and forms.
pub type Rule = (&'static str, &'static [(u128, &'static str)]);

/// Numbers that are stored as other bits.
pub struct Code {
    name: &'static str,
    /// They are written by their names of this kind, or else in digits.
    pub kind: Option<Kind>,
    pub bits: HashMap<u32, u128>,
    pub numbers: HashMap<u128, u32>,
}

impl Code {
    pub fn new(
        name: &'static str,
        kind: Option<Kind>,
        pairs: impl IntoIterator<Item = (u32, u128)>,
    ) -> Code {
        let bits = HashMap::from_iter(pairs);
        Code {
            name,
            kind,
            numbers: bits.iter().map(|(&number, &bits)| (bits, number)).collect(),
            bits,
        }
    }
}

/// What a game adds to its rules. None of it reserves a word, so older texts keep their names.
#[derive(Default)]
pub struct Vocabulary {
    /// The further kinds that a text can define names for.
    pub kinds: Vec<Kind>,
    /// The names that need no definition. A text's own, of the same kind, hides one.
    pub known: Vec<(Kind, Vec<(String, u32)>)>,
    pub codes: Vec<Code>,
    /// The words of the patterns that can be names too.
    pub unreserved: Vec<&'static str>,
}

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
    /// `@flag` and the like: a defined or known name.
    Name(Kind),
    /// The [`Code`] with this index.
    Coded(usize),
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
    vocabulary: Vocabulary,
    known_ids: BTreeMap<Kind, BTreeMap<String, u32>>,
    known_names: HashMap<(Kind, u32), String>,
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
        Grammar::with(source, keywords, Vocabulary::default())
    }

    /// The same, with a game's own words.
    pub fn with(source: &'static [Rule], keywords: &[&str], mut vocabulary: Vocabulary) -> Grammar {
        let known = std::mem::take(&mut vocabulary.known);
        let names = known
            .iter()
            .flat_map(|(kind, words)| words.iter().map(|(word, id)| ((*kind, *id), word.clone())));
        let known_names = names.collect();
        let known_ids =
            known.into_iter().map(|(kind, words)| (kind, words.into_iter().collect())).collect();
        let shared = Kind::ALL.map(Kind::word);
        let keywords = keywords.iter().chain(&shared).map(|word| word.to_string()).collect();
        let mut grammar =
            Grammar { source, rules: Vec::new(), keywords, vocabulary, known_ids, known_names };
        for (_, forms) in source {
            let form = |&(fixed, pattern): &(u128, &str)| {
                let nodes = grammar.sequence(&mut pattern.chars());
                Form { fixed, mentioned: mentioned(&nodes), nodes }
            };
            let forms = forms.iter().map(form).collect();
            grammar.rules.push(forms);
        }
        grammar.vocabulary.unreserved.iter().for_each(|&word| _ = grammar.keywords.remove(word));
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

    /// Whether a name could be taken for a word of a pattern, unless it is in backticks.
    pub fn is_in_patterns(&self, word: &str) -> bool {
        self.is_keyword(word)
            || self.vocabulary.unreserved.iter().any(|it| it.eq_ignore_ascii_case(word))
    }

    /// The kinds that a text can define names for.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().chain(self.vocabulary.kinds.iter().copied())
    }

    pub fn code(&self, index: usize) -> &Code {
        &self.vocabulary.codes[index]
    }

    pub fn known_id(&self, kind: Kind, word: Token<'_>) -> Option<u32> {
        (word.kind == TokenKind::Word)
            .then(|| self.known_ids.get(&kind)?.get(&word.key()).copied())?
    }

    pub fn known_name(&self, kind: Kind, id: u32) -> Option<&str> {
        self.known_names.get(&(kind, id)).map(String::as_str)
    }

    pub fn known_names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        self.known_ids.get(&kind).into_iter().flat_map(|names| names.keys().map(String::as_str))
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
        let mut kinds = self.kinds().chain(self.known_ids.keys().copied());
        let named = kinds.find(|kind| what.strip_prefix('@') == Some(kind.word()));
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
            _ => match self.vocabulary.codes.iter().position(|code| code.name == what) {
                Some(index) => Field::Coded(index),
                None => return Node::Rule(self.rule(what), bits),
            },
        };
        Node::Field(field, bits)
    }
}
