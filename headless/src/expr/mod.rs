//! Expressions over a run's state, for goals, assertions, watches and stop conditions.

mod happening;
mod names;
mod place;
mod scanner;
mod symbols;

use std::fmt;

pub use happening::{Happening, ScriptReader};
pub use names::Names;
pub use place::{BIT, BYTE, Family, HALF, Indexes, Place, Reading, SIGNED, Stored, WORD, store};
pub use scanner::{Scanner, SyntaxError, escaped, quote, suggest};
pub use symbols::{Definition, Meaning, Symbol, Target, two_meanings};

/// Parsing and evaluation recurse this deep at most.
const MAX_NESTING: usize = 32;

type Comparison = (&'static str, fn(&i64, &i64) -> bool);

/// Longer signs first, so that `<=` is not read as `<`.
const COMPARISONS: [Comparison; 7] = [
    ("==", i64::eq),
    ("!=", i64::ne),
    ("<=", i64::le),
    (">=", i64::ge),
    ("<", i64::lt),
    (">", i64::gt),
    ("=", i64::eq),
];

/// A number; as a condition, true unless it is 0. It prints without the user's names.
#[derive(Clone)]
pub enum Expr {
    Number(i64),
    Place(Place),
    Happened(Happening),
    /// The parts added up, each with its sign: 1 or -1. The first has 1.
    Sum(Vec<Expr>, Vec<i64>),
    Bits(Vec<Expr>),
    Compare(Box<[Expr; 2]>, Comparison),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
}

impl Expr {
    /// Parses all of `text`.
    pub fn parse(text: &str, names: &Names) -> Result<Expr, SyntaxError> {
        let mut scanner = Scanner::new(text);
        let expr = Expr::read(&mut scanner, names)?;
        scanner.finish().map(|()| expr)
    }

    pub fn read(scanner: &mut Scanner<'_>, names: &Names) -> Result<Expr, SyntaxError> {
        Parser { scanner, names, script: None, nesting: 0, character: None }.any()
    }

    /// Reads an expression that may also use `said` and `ran`.
    pub fn read_assertion(
        scanner: &mut Scanner<'_>,
        names: &Names,
        script: ScriptReader<'_>,
    ) -> Parsed {
        Parser { scanner, names, script: Some(script), nesting: 0, character: None }.any()
    }

    pub fn holds(&self, run: &(impl Reading + ?Sized)) -> bool {
        self.evaluate(run) != 0
    }

    pub fn evaluate(&self, run: &(impl Reading + ?Sized)) -> i64 {
        match self {
            Expr::Number(number) => *number,
            Expr::Place(place) => run.read(place),
            Expr::Happened(happening) => run.has_happened(happening).into(),
            Expr::Sum(parts, signs) => {
                parts.iter().zip(signs).map(|(part, sign)| sign * part.evaluate(run)).sum()
            }
            Expr::Bits(parts) => parts.iter().fold(-1, |bits, part| bits & part.evaluate(run)),
            Expr::Compare(sides, (_, compare)) => {
                compare(&sides[0].evaluate(run), &sides[1].evaluate(run)).into()
            }
            Expr::Not(inner) => (!inner.holds(run)).into(),
            Expr::All(parts) => parts.iter().all(|part| part.holds(run)).into(),
            Expr::Any(parts) => parts.iter().any(|part| part.holds(run)).into(),
        }
    }

    pub fn parts(&self) -> &[Expr] {
        match self {
            Expr::Number(_) | Expr::Place(_) | Expr::Happened(_) => &[],
            Expr::Sum(parts, _) | Expr::Bits(parts) | Expr::All(parts) | Expr::Any(parts) => parts,
            Expr::Compare(sides, _) => &sides[..],
            Expr::Not(inner) => std::slice::from_ref(inner),
        }
    }

    /// The places that it reads.
    pub fn places(&self) -> Vec<Place> {
        match self {
            Expr::Place(place) => vec![*place],
            _ => self.parts().iter().flat_map(Expr::places).collect(),
        }
    }

    pub fn happenings(&self) -> Vec<&Happening> {
        match self {
            Expr::Happened(happening) => vec![happening],
            _ => self.parts().iter().flat_map(Expr::happenings).collect(),
        }
    }

    /// Adds the places that are to blame for this condition being false.
    pub fn blame(&self, run: &impl Reading, places: &mut Vec<Place>) {
        match self {
            Expr::Place(place) if !places.contains(place) => places.push(*place),
            Expr::All(parts) if !self.holds(run) => {
                let unmet = parts.iter().filter(|part| !part.holds(run));
                unmet.for_each(|part| part.blame(run, places));
            }
            _ => self.parts().iter().for_each(|part| part.blame(run, places)),
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = match self {
            Expr::Number(number) => return number.fmt(f),
            Expr::Place(place) => return place.fmt(f),
            Expr::Happened(happening) => return happening.fmt(f),
            Expr::Sum(..) => "+",
            Expr::Not(_) => f.write_str("not ").map(|()| "")?,
            Expr::Bits(_) => "&",
            Expr::Compare(_, (sign, _)) => sign,
            Expr::All(_) => "and",
            Expr::Any(_) => "or",
        };
        for (index, part) in self.parts().iter().enumerate() {
            if index > 0 {
                let is_taken_away = matches!(self, Expr::Sum(_, signs) if signs[index] < 0);
                write!(f, " {} ", if is_taken_away { "-" } else { sign })?;
            }
            let binds_tighter = match (self, part) {
                (_, Expr::Number(_) | Expr::Place(_) | Expr::Happened(_)) => true,
                (Expr::Sum(..), _) => false,
                (_, Expr::Sum(..)) => true,
                (_, Expr::Any(_)) | (Expr::Bits(_), _) => false,
                (Expr::Compare(..), part) => matches!(part, Expr::Bits(_)),
                (Expr::Any(_), _) => true,
                (_, part) => !matches!(part, Expr::All(_)),
            };
            if binds_tighter { write!(f, "{part}") } else { write!(f, "({part})") }?;
        }
        Ok(())
    }
}

type Parsed = Result<Expr, SyntaxError>;

struct Parser<'p, 'a> {
    scanner: &'p mut Scanner<'a>,
    names: &'p Names,
    /// Only an assertion has this.
    script: Option<ScriptReader<'p>>,
    nesting: usize,
    /// The last character that was named in the current condition.
    character: Option<i64>,
}

impl Parser<'_, '_> {
    fn list(
        &mut self,
        part: fn(&mut Self) -> Parsed,
        separator: fn(&mut Scanner<'_>) -> bool,
        join: fn(Vec<Expr>) -> Expr,
    ) -> Parsed {
        let first = part(self)?;
        if !separator(self.scanner) {
            return Ok(first);
        }
        let mut parts = vec![first, part(self)?];
        while separator(self.scanner) {
            parts.push(part(self)?);
        }
        Ok(join(parts))
    }

    fn nested(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.nesting == MAX_NESTING {
            return Err(self.scanner.error(format!("expressions nest {MAX_NESTING} deep at most")));
        }
        self.nesting += 1;
        let expr = inner(self);
        self.nesting -= 1;
        expr
    }

    fn any(&mut self) -> Parsed {
        self.list(Self::all, |s| s.eat("||") || s.eat_word("or"), Expr::Any)
    }

    fn all(&mut self) -> Parsed {
        self.list(Self::negation, |s| s.eat("&&") || s.eat_word("and"), Expr::All)
    }

    fn negation(&mut self) -> Parsed {
        if self.scanner.eat("!") || self.scanner.eat_word("not") {
            return Ok(Expr::Not(Box::new(self.nested(Self::negation)?)));
        }
        let (start, outer) = (*self.scanner, self.character.take());
        let left = self.bits()?;
        let condition = match COMPARISONS.into_iter().find(|(sign, _)| self.scanner.eat(sign)) {
            Some(comparison) => Expr::Compare(Box::new([left, self.bits()?]), comparison),
            None => left,
        };
        let written = self.scanner.since(start);
        // No recorded line has such a place as a condition of its own, so this holds in movies too.
        self.names.check_is_unshadowed(written).map_err(|cause| start.error(cause))?;
        match std::mem::replace(&mut self.character, outer) {
            Some(id) if condition.places().is_empty() => Err(start.error(format!(
                "{} never changes, since a character's name is just the number {id}; compare it \
                 with a place",
                quote(written)
            ))),
            _ => Ok(condition),
        }
    }

    fn bits(&mut self) -> Parsed {
        self.list(Self::sum, |s| !{ *s }.eat("&&") && s.eat("&"), Expr::Bits)
    }

    fn sum(&mut self) -> Parsed {
        let first = self.atom()?;
        let sign = |s: &mut Scanner<'_>| [("+", 1), ("-", -1)].into_iter().find(|it| s.eat(it.0));
        if sign(&mut { *self.scanner }).is_none() {
            return Ok(first);
        }
        let (mut parts, mut signs) = (vec![first], vec![1]);
        while let Some((_, sign)) = sign(self.scanner) {
            parts.push(self.atom()?);
            signs.push(sign);
        }
        Ok(Expr::Sum(parts, signs))
    }

    fn atom(&mut self) -> Parsed {
        if let Some(happening) = Happening::read(self.scanner, self.script)? {
            return Ok(Expr::Happened(happening));
        }
        if self.scanner.eat("(") {
            let inner = self.nested(Self::any)?;
            return self
                .scanner
                .eat(")")
                .then_some(inner)
                .ok_or_else(|| self.scanner.expected("`)`"));
        }
        let start = *self.scanner;
        match self.names.term(self.scanner)? {
            Meaning::Place(place) => Ok(Expr::Place(place)),
            Meaning::Number(number) => Ok(Expr::Number(number)),
            Meaning::Character(id) => {
                self.character = Some(id);
                Ok(Expr::Number(id))
            }
            Meaning::Script(_) | Meaning::Absent(..) | Meaning::Part(..) => {
                Err(start.expected("a value"))
            }
        }
    }
}
