//! A host that rolls as a case says, and notes every call.

use evrecomp_runtime::mm2::*;
use evrecomp_runtime::{Offset, Position};
use fastrand::Rng;

use super::setting::{Case, Setting};
use crate::verify::{Record, Seen, Target};

#[derive(Debug, PartialEq)]
pub enum Call {
    Text(TextStyle, String),
    Picture(u8, u8),
    Sound(u8),
    Finish(u8),
    Roll(u8, u8),
    Travel { from: u8 },
}

pub struct Recorder<'a> {
    case: &'a Case,
    /// The script whose steps are noted.
    script: Option<(RecordId, u8)>,
    rng: Rng,
    rolls: u8,
    pub record: Record<Call>,
}

impl<'a> Recorder<'a> {
    pub fn new(case: &'a Case, script: Option<(RecordId, u8)>) -> Self {
        Recorder {
            case,
            script,
            rng: Rng::with_seed(!case.seed),
            rolls: 0,
            record: Record::default(),
        }
    }

    /// Notes where the last step of a turn has led.
    pub fn end_turn(&mut self, machine: &Machine, result: Result<Step, Error>) {
        match (result, machine.position()) {
            (Err(Error::Fault(Fault { origin, kind, .. })), _)
                if self.follows(origin.record, origin.script) =>
            {
                match kind {
                    FaultKind::Member | FaultKind::Field | FaultKind::Era => {
                        self.record.steps.abandon()
                    }
                    _ => self.record.steps.leave(Target::Fault),
                }
            }
            (_, Some((record, script, Position::Offset(offset))))
                if self.follows(record, script) =>
            {
                self.record.steps.leave(Target::Yield(offset));
            }
            _ => self.record.steps.leave(Target::End),
        }
    }

    fn follows(&self, record: RecordId, script: u8) -> bool {
        self.script == Some((record, script))
    }

    fn note(&mut self, call: Call, state: u64) {
        self.record.calls.push(Seen { offset: Offset(0), call, state });
    }
}

impl Host for Recorder<'_> {
    fn text(&mut self, style: TextStyle, text: &str) {
        self.note(Call::Text(style, text.into()), 0);
    }

    fn picture(&mut self, id: u8, place: u8) {
        self.note(Call::Picture(id, place), 0);
    }

    fn sound(&mut self, sound: u8) {
        self.note(Call::Sound(sound), 0);
    }

    fn finish(&mut self, redraw: u8) {
        self.note(Call::Finish(redraw), 0);
    }

    fn roll(&mut self, _: &mut Random, low: u8, high: u8) -> u16 {
        self.note(Call::Roll(low, high), 0);
        let (index, any) = (self.rolls, self.rng.u16(1..=u16::from(high) + 1));
        self.rolls = self.rolls.wrapping_add(1);
        let given = self.case.settings.iter().rev().find_map(|setting| match *setting {
            Setting::Roll { nth, result } if nth.is_none_or(|nth| nth == index) => {
                Some(result.into())
            }
            _ => None,
        });
        given.unwrap_or(any)
    }

    fn travel(&mut self, state: &mut State, from: u8) {
        self.note(Call::Travel { from }, state.digest());
    }

    fn trace(&mut self, _: &State, origin: Origin) {
        if self.follows(origin.record, origin.script) {
            self.record.steps.arrive(origin.offset);
        }
    }

    fn decided(&mut self, record: RecordId, script: u8, holds: bool) {
        if self.follows(record, script) {
            self.record.steps.decide(holds);
        }
    }
}
