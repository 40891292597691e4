//! A host that answers as a case says, and notes every call.

use std::collections::BTreeMap;
use std::fmt;

use evrecomp_runtime::evd::*;
use fastrand::Rng;

use super::setting::{self, Case, Cell, Entry, Setting};
use crate::verify::{Record, Seen, Target};

/// Past this many calls in a turn, a runaway loop is compared by its result alone.
const MOST_CALLS: usize = 1 << 14;

#[derive(Debug, PartialEq)]
pub enum Call {
    Command(Words),
    Test(Query),
    Number(Query),
    Random,
    Read(Property),
    Write(Property, i32),
    Character(CharacterWord),
    Trigger(Trigger),
    Fault(FaultKind),
    Event(Event),
}

/// A command's header and operands: raw from the interpreter, and encoded from compiled code.
#[derive(PartialEq)]
pub struct Words(Vec<u32>);

impl Words {
    fn of(command: Command<'_>) -> Words {
        let mut words = Vec::new();
        command.encode(&mut words);
        Words(words)
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Opcode(self.0[0] as u8))?;
        self.0.iter().try_for_each(|word| write!(f, " {word:#x}"))
    }
}

pub struct Recorder<'a> {
    case: &'a Case,
    /// The case's settings after the first turn, in order of turn.
    later: Vec<Setting>,
    /// The answers that the case gives, by the number of the question.
    answers: BTreeMap<u32, i32>,
    rng: Rng,
    turns: u32,
    questions: u32,
    /// The one answer of a host that has promised steady ones. Such a host's questions and
    /// commands go unnoted, since a sleeping script leaves them out.
    steady: Option<i32>,
    pub record: Record<Call>,
}

impl<'a> Recorder<'a> {
    pub fn new(case: &'a Case) -> Self {
        let rng = Rng::with_seed(!case.seed);
        let mut later: Vec<_> =
            case.settings.iter().filter(|setting| setting.turn > 0).copied().collect();
        later.sort_by_key(|setting| setting.turn);
        // Backwards, since the first setting of an answer counts.
        let mut answers = BTreeMap::new();
        for setting in case.settings.iter().rev() {
            if let Cell::Answer(question) = setting.cell {
                answers.insert(question, setting.number);
            }
        }
        Recorder {
            case,
            later,
            answers,
            rng,
            turns: 0,
            questions: 0,
            steady: None,
            record: Record::default(),
        }
    }

    /// From now on, gives the answer that the case has set last by this turn. True if it is new.
    pub fn hold_answers(&mut self, turn: u32) -> bool {
        let given = self
            .case
            .settings
            .iter()
            .rfind(|setting| setting.turn <= turn && matches!(setting.cell, Cell::Answer(_)));
        let answer = given.map_or(0, |setting| setting.number);
        self.steady.replace(answer) != Some(answer)
    }

    fn note(&mut self, cx: &Context<'_>, call: impl FnOnce() -> Call) {
        if self.record.calls.len() < MOST_CALLS {
            let mix = |hash: u64, number: i32| {
                (hash ^ u64::from(number as u32))
                    .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                    .rotate_left(29)
            };
            let state = cx
                .locals
                .into_iter()
                .chain([cx.default_character().word().0 as i32])
                .fold(cx.digest(), mix);
            self.record.calls.push(Seen { offset: cx.origin().offset, call: call(), state });
        }
    }

    fn next_answer(&mut self) -> i32 {
        let any = setting::any_number(&mut self.rng);
        self.questions += 1;
        self.answers.get(&(self.questions - 1)).copied().unwrap_or(any)
    }

    fn ask(&mut self, cx: &Context<'_>, call: Call) -> i32 {
        self.note(cx, || call);
        self.next_answer()
    }

    fn ask_steadily(&mut self, cx: &Context<'_>, call: Call) -> i32 {
        self.steady.unwrap_or_else(|| self.ask(cx, call))
    }

    fn take_turn(&mut self, cx: &mut Context<'_>, call: impl FnOnce() -> Call) {
        self.note(cx, call);
        self.turns += 1;
        if matches!(self.case.entry, Entry::At(_) | Entry::Skipping(_)) {
            let [first, end] = [self.turns, self.turns + 1]
                .map(|turn| self.later.partition_point(|setting| setting.turn < turn));
            setting::apply(cx, &self.later[first..end], self.turns);
        }
    }
}

impl Host for Recorder<'_> {
    fn command(&mut self, cx: &mut Context<'_>, command: Command<'_>) {
        if self.steady.is_none() {
            self.take_turn(cx, || Call::Command(Words::of(command)));
        }
    }

    fn test(&mut self, cx: &Context<'_>, query: Query) -> bool {
        self.ask_steadily(cx, Call::Test(query)) & 1 != 0
    }

    fn number(&mut self, cx: &Context<'_>, query: Query) -> i32 {
        self.ask_steadily(cx, Call::Number(query))
    }

    fn random(&mut self, origin: Origin, _: &mut Random) -> i32 {
        if self.record.calls.len() < MOST_CALLS {
            self.record.calls.push(Seen { offset: origin.offset, call: Call::Random, state: 0 });
        }
        self.next_answer()
    }

    fn read(&mut self, cx: &Context<'_>, property: Property) -> i32 {
        self.ask(cx, Call::Read(property))
    }

    fn write(&mut self, cx: &mut Context<'_>, property: Property, number: i32) {
        self.take_turn(cx, || Call::Write(property, number));
    }

    fn character(&mut self, cx: &Context<'_>, word: CharacterWord) -> u16 {
        self.ask(cx, Call::Character(word)) as u16
    }

    fn trigger(&mut self, cx: &Context<'_>, trigger: &Trigger) -> bool {
        self.ask_steadily(cx, Call::Trigger(*trigger)) & 1 != 0
    }

    fn fault(&mut self, cx: &Context<'_>, fault: Fault) {
        self.note(cx, || Call::Fault(fault.kind));
        self.record.steps.leave(Target::Fault);
    }

    fn event(&mut self, cx: &mut Context<'_>, event: Event) {
        self.take_turn(cx, || Call::Event(event));
    }

    fn trace(&mut self, cx: &Context<'_>) {
        self.record.steps.arrive(cx.origin().offset);
    }

    fn decided(&mut self, _: &Context<'_>, holds: bool) {
        self.record.steps.decide(holds);
    }

    fn policy(&self) -> Policy {
        Policy::new()
            .skip_presentation(matches!(self.case.entry, Entry::Skipping(_)))
            .steady_answers(matches!(self.case.entry, Entry::Sleeping(_)))
            .lasting(true)
    }

    fn repeatable(&self, _: Opcode) -> Option<&[Watch]> {
        self.steady.map(|_| &[][..])
    }
}
