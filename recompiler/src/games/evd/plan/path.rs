//! One way through a script: what it has computed and assumed, and inputs under which it is taken.

use std::collections::BTreeMap;
use std::rc::Rc;

use evrecomp_headless::games::evd::lockstep::{Case, Cell, Entry, Setting};
use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{CharacterWord, Launch, StartMode};
use fastrand::Rng;

use super::solve::{Constraint, Unsolved, any_number, solve};
use super::term::{Input, Model, Term, Unknown};
use crate::games::evd::dialect::*;
use crate::games::evd::{Comparison, Operator};

/// A larger term is replaced by an unknown, so that repeated doubling costs nothing.
const LARGEST_TERM: usize = 160;
/// What a case may spend after the path's own jumps and starts.
const SPARE_BUDGET: u32 = 4;

/// The settings of the turns that are over, latest first.
struct Past(Vec<Setting>, Option<Rc<Past>>);

impl Drop for Past {
    /// Unlinks in a loop: a long script would overflow the stack otherwise.
    fn drop(&mut self) {
        while let Some(mut earlier) = self.1.take().and_then(Rc::into_inner) {
            self.1 = earlier.1.take();
        }
    }
}

/// A question whether a script is running.
#[derive(Clone, PartialEq)]
struct Sought {
    number: Term,
    mode: Option<StartMode>,
    character: Option<(Term, Option<u8>)>,
}

/// What is known since the host could last write.
#[derive(Clone, Default)]
struct Stretch {
    cells: BTreeMap<Cell, Term>,
    constraints: Vec<Rc<Constraint>>,
    model: Model,
    sought: Vec<Sought>,
    default_variant: Option<u8>,
}

#[derive(Clone)]
pub struct Path {
    entry: Offset,
    past: Option<Rc<Past>>,
    turn: u32,
    questions: u32,
    spent: u32,
    /// The commands so far, and the ranges of keys that its seeks have tested.
    pub length: usize,
    now: Stretch,
    rng: Rng,
}

/// Whether the host can write anything during this operation.
pub fn lets_host_write(op: &Op) -> bool {
    matches!(
        op,
        Op::Engine(_)
            | Op::Start(..)
            | Op::Stop(_)
            | Op::Assign(Destination::Store(Store::Property(..)), _)
    )
}

impl Path {
    pub fn new(entry: Offset, rng: Rng) -> Path {
        let now = Stretch::default();
        Path { entry, past: None, turn: 0, questions: 0, spent: 0, length: 0, now, rng }
    }

    /// What it costs to copy the path, or to narrow it.
    pub fn weight(&self) -> usize {
        self.now.model.len().max(self.now.constraints.len())
    }

    /// The case that takes this path. With `runs_away`, the next draw on the budget fails.
    pub fn case(&self, runs_away: bool, seed: u64) -> Case {
        let budget = self.spent + if runs_away { 0 } else { SPARE_BUDGET };
        let mut settings = self.settings();
        settings.extend(
            std::iter::successors(self.past.as_deref(), |past| past.1.as_deref())
                .flat_map(|past| &past.0),
        );
        settings.push(Setting { turn: 0, cell: Cell::Budget, number: budget as i32 });
        Case { entry: Entry::At(self.entry), seed, settings }
    }

    fn settings(&self) -> Vec<Setting> {
        let Stretch { model, sought, .. } = &self.now;
        let cells = model.iter().filter_map(|(input, &number)| match input.0 {
            Unknown::Cell(cell) => Some((cell, number)),
            Unknown::Running(index) if number != 0 => {
                let Sought { number, mode, character } = &sought[index];
                let (character, variant) = character
                    .as_ref()
                    .map_or((0, None), |(id, variant)| (id.evaluate(model) as u16, *variant));
                Some((
                    Cell::Bystander { mode: mode.map_or(0xFD, |mode| mode.0), character, variant },
                    number.evaluate(model),
                ))
            }
            _ => None,
        });
        cells.map(|(cell, number)| Setting { turn: self.turn, cell, number }).collect()
    }

    /// Narrows the path to the inputs for which `constraint` is 1. After an error, drop the path.
    pub fn assume(&mut self, constraint: Term) -> Result<(), Unsolved> {
        let Stretch { constraints, model, .. } = &mut self.now;
        let constraint = Constraint::new(constraint);
        let solved = solve(constraints, &constraint, model, &mut self.rng);
        if !matches!(constraint.term, Term::Constant(_)) {
            constraints.push(constraint.into());
        }
        solved
    }

    pub fn execute(&mut self, op: &Op) {
        match *op {
            Op::Assign(destination, expression) => {
                let result = match expression {
                    Expression::Read(source) => self.read(source),
                    Expression::Binary(left, operator, right) => {
                        self.read(left).binary(operator, self.read(right))
                    }
                };
                self.write(destination, result);
            }
            Op::Discard(source) => _ = self.read(source),
            Op::Sleep(_) | Op::Wait(_) => self.set(Cell::Waiting, Term::Constant(1)),
            Op::CancelWaits(_) => {
                let left = self.opaque(Some(1));
                self.set(Cell::Waiting, left);
            }
            Op::TestTrigger(_) => {
                let fired = self.answer(Some(1));
                self.set(Cell::LastTest, fired);
            }
            Op::SetLastTest(fired) => self.set(Cell::LastTest, Term::Constant(fired.into())),
            Op::SetCharacter(word) => {
                let (id, variant) = self.character(word);
                self.set(Cell::DefaultCharacter, id);
                self.now.default_variant = variant;
            }
            // The number may be a code, which this does not follow; a plain id is the likely case.
            Op::SetCharacterFrom(source, variant) => {
                let (code, id) = (self.read(source), self.opaque(Some(u16::MAX)));
                let is_plain = code.clone().within(&[1..=0x26AB]);
                let agrees = is_plain
                    .compare(Comparison::AtMost, id.clone().compare(Comparison::Equal, code));
                _ = self.assume(agrees);
                self.set(Cell::DefaultCharacter, id);
                self.now.default_variant = Some(variant);
            }
            Op::Spend => self.spent += 1,
            Op::Start(Launch(_, _, word), _) => {
                self.character(word.unwrap_or_default());
                self.spent += 1;
            }
            Op::Stop(Launch(_, _, Some(word))) => _ = self.character(word),
            _ => {}
        }
        if lets_host_write(op) {
            let settings = self.settings();
            if !settings.is_empty() {
                self.past = Some(Rc::new(Past(settings, self.past.take())));
            }
            (self.turn, self.now) = (self.turn + 1, Stretch::default());
        }
    }

    /// A term that is 1 if the answer is yes, and constraints that lead to the question's boundaries.
    pub fn ask(&mut self, question: &Question) -> (Term, Vec<Term>) {
        let both = |a: Term, b: Term| a.binary(Operator::And, b);
        let answer = match *question {
            Question::Compare(left, comparison, right) => {
                // Both sides of a plain test of a flag are all that there is to try.
                let is_plain = left.range() == (0..=1)
                    && matches!(right, Source::Literal(0 | 1))
                    && matches!(comparison, Comparison::Equal | Comparison::NotEqual);
                let (left, right) = (self.read(left), self.read(right));
                let near = |distance| {
                    left.clone().compare(
                        Comparison::Equal,
                        right.clone().binary(Operator::Add, Term::Constant(distance)),
                    )
                };
                return (
                    left.clone().compare(comparison, right.clone()),
                    (-1..=1).filter(|_| !is_plain).map(near).collect(),
                );
            }
            Question::Flag(flag) => self.cell(Cell::Flag(flag.0)),
            Question::Buttons(ref buttons) => return self.buttons(buttons),
            Question::IsHero(word) => {
                let id = self.character(word).0;
                both(
                    id.clone().equals(0).negated(),
                    id.compare(Comparison::Equal, self.cell(Cell::Hero)),
                )
            }
            Question::IsInParty(word) => {
                let id = self.character(word).0;
                let places = (0..5).map(|place| {
                    id.clone().compare(Comparison::Equal, self.cell(Cell::Party(place)))
                });
                let anywhere = Term::bits(places.collect()).equals(0).negated();
                both(id.equals(0).negated(), anywhere)
            }
            Question::HasIdIn(word, ref ids) => {
                let (id, first, last) =
                    (self.character(word).0, i32::from(*ids.start()), i32::from(*ids.end()));
                let ends =
                    [first - 1, first, last, last + 1].map(|number| id.clone().equals(number));
                return (id.within(&[first..=last]), ends.into());
            }
            Question::IsFlagged(word, _) => {
                let is_nobody = self.character(word).0.equals(0);
                return (both(is_nobody.clone().negated(), self.answer(Some(1))), vec![is_nobody]);
            }
            Question::Running { number, mode, character } => {
                let sought = Sought {
                    number: self.read(number),
                    mode,
                    character: character.map(|word| self.character(word)),
                };
                let is_number = sought.number.clone().within(&[0..=0xFFFF]);
                let index = self
                    .now
                    .sought
                    .iter()
                    .position(|known| *known == sought)
                    .unwrap_or(self.now.sought.len());
                self.now.sought.extend((index == self.now.sought.len()).then_some(sought));
                both(is_number, self.input(Input(Unknown::Running(index), Some(1))))
            }
            Question::Engine { .. } => self.answer(Some(1)),
            Question::Hook(_) => self.opaque(Some(1)),
        };
        (answer, Vec::new())
    }

    fn buttons(&mut self, buttons: &Buttons) -> (Term, Vec<Term>) {
        let (pad, fading) = (
            self.cell(if buttons.pressed { Cell::Pressed } else { Cell::Held }),
            self.cell(Cell::Fading),
        );
        let mut wanted: Vec<_> =
            (0..16).map(|bit| Term::Constant(i32::from(buttons.mask) >> bit & 1)).collect();
        for &(flag, bit) in &buttons.unless {
            wanted[bit.trailing_zeros() as usize] = self.cell(Cell::Flag(flag.0)).negated();
        }
        let seen = (0..16).zip(&wanted).map(|(index, wanted)| {
            let bit = if index < 12 {
                pad.bit(index)
            } else {
                pad.bit(index).binary(Operator::And, fading.clone().negated())
            };
            match wanted {
                Term::Constant(0) => Term::Constant(0),
                Term::Constant(_) => bit,
                _ => bit.binary(Operator::And, wanted.clone()),
            }
        });
        let (seen, mask) = (Term::bits(seen.collect()), Term::bits(wanted));
        let any = seen.clone().equals(0).negated();
        let answer = if buttons.all {
            any.binary(Operator::And, seen.compare(Comparison::Equal, mask))
        } else {
            any
        };
        let patterns = (0..16)
            .flat_map(|bit| [1 << bit, 0xFFFF ^ 1 << bit])
            .skip(usize::from(buttons.all))
            .step_by(2);
        (answer, patterns.map(|pattern| pad.clone().equals(pattern)).collect())
    }

    pub fn read(&mut self, source: Source) -> Term {
        match source {
            Source::Literal(number) => Term::Constant(number),
            Source::Store(Store::Flags(first, count)) => Term::bits(
                (0..count.into())
                    .map(|index: u16| self.cell(Cell::Flag(first.0 + index)))
                    .collect(),
            ),
            Source::Store(Store::Global(value)) => self.cell(Cell::Value(value.0)),
            Source::Store(Store::Local(index)) => self.cell(Cell::Local(index)),
            Source::Store(Store::Property(..)) | Source::Random | Source::Engine { .. } => {
                self.answer(None)
            }
            Source::Waiting => self.cell(Cell::Waiting),
            Source::LastTest => self.cell(Cell::LastTest),
            Source::Refused => self.cell(Cell::Refused),
            Source::Time(fields) => Term::Time(fields, self.cell(Cell::Clock).into()),
            Source::SecondOfDay => {
                self.read(Source::Time(0b0111)).binary(Operator::Divide, Term::Constant(60))
            }
        }
    }

    fn write(&mut self, destination: Destination, result: Term) {
        let result = if result.size() > LARGEST_TERM { self.opaque(None) } else { result };
        match destination {
            Destination::Store(Store::Flags(first, count)) => {
                (0..count).for_each(|index| {
                    self.set(Cell::Flag(first.0 + u16::from(index)), result.bit(index))
                });
            }
            Destination::Store(Store::Global(value)) => self.set(Cell::Value(value.0), result),
            Destination::Store(Store::Local(index)) => self.set(Cell::Local(index), result),
            Destination::Store(Store::Property(..)) | Destination::Component(..) => {}
        }
    }

    /// A character's id, and its variant if that is known.
    fn character(&mut self, word: CharacterWord) -> (Term, Option<u8>) {
        let id = match word.code() {
            0 | 0x26F2 | 0x26F3 => {
                return (self.cell(Cell::DefaultCharacter), self.now.default_variant);
            }
            0x26AC => self.cell(Cell::Hero),
            code @ 0x26AD..=0x26B1 => self.cell(Cell::Party((code - 0x26AD) as u8)),
            0x26B2..=0x26B7 | 0x26DE..=0x26E0 => self.answer(Some(u16::MAX)),
            code @ 0x26E1..=0x26EA => self
                .cell(Cell::Local((code - 0x26E1) as u8))
                .binary(Operator::And, Term::Constant(0xFFFF)),
            0x26EB..=0x26F1 => Term::Constant(0),
            id => Term::Constant(id.into()),
        };
        (id, Some(word.variant()))
    }

    fn cell(&mut self, cell: Cell) -> Term {
        let most = match cell {
            Cell::Value(_) | Cell::Local(_) | Cell::Clock => None,
            Cell::Held | Cell::Pressed | Cell::Hero | Cell::Party(_) | Cell::DefaultCharacter => {
                Some(u16::MAX)
            }
            _ => Some(1),
        };
        self.now
            .cells
            .get(&cell)
            .cloned()
            .unwrap_or_else(|| self.input(Input(Unknown::Cell(cell), most)))
    }

    fn set(&mut self, cell: Cell, term: Term) {
        self.now.cells.insert(cell, term);
    }

    fn answer(&mut self, most: Option<u16>) -> Term {
        self.questions += 1;
        self.input(Input(Unknown::Cell(Cell::Answer(self.questions - 1)), most))
    }

    fn opaque(&mut self, most: Option<u16>) -> Term {
        self.input(Input(Unknown::Opaque(self.now.model.len()), most))
    }

    fn input(&mut self, input: Input) -> Term {
        self.now.model.entry(input).or_insert_with(|| any_number(input, &mut self.rng));
        Term::Input(input)
    }
}
