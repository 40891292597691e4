//! The lockstep of every game that is added with the kit.

mod host;
mod story;

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use evrecomp_runtime::kit::{
    AnyHost, Cause, Context, Fault, Game, Machine, ScriptId, State, Status, Thread,
};
use evrecomp_runtime::{Offset, Position};
use host::{Called, Stub};
pub use host::{Setting, When};

use crate::driver::{self, Request, Served, Task};
use crate::verify::{Case, Difference, Lockstep, Record, Seen, Story, Subject, Target, Trial};

/// A slice is taken to be endless after so many statements, of which a call counts for several.
const MOST_STEPS: usize = 400_000;
const STEPS_PER_CALL: usize = 16;

/// The second slice shows that each engine goes on where the other stopped.
const SLICES: usize = 2;

/// Serves a driver's request for a compiled game.
pub fn serve<M: Machine>(compiled: Game<M>, request: Request) -> Served {
    let Task::Verify(plan) = &request.task else {
        return Err("this game has no stand-in engine".into());
    };
    driver::verify(Engines::new(compiled, request.sources.iter().map(|it| &it.1[..]))?, plan)
}

/// A compiled game beside its bytecode.
pub struct Engines<M: Machine> {
    compiled: Game<M>,
    interpreted: Game<M>,
    numbers: Vec<u32>,
}

/// Unwinds out of compiled code that goes on calling after the interpreter has stopped.
struct Runaway;

/// One engine's side of a case.
struct Side<'a, M: Machine> {
    game: &'a Game<M>,
    state: State<M>,
    stub: Stub<'a>,
    record: Record<Called>,
}

/// Where a slice left its thread, if that is suspended.
type Outcome = Result<Option<Position>, Fault>;

impl<M: Machine> Engines<M> {
    /// `sources` are the bytes that the game was compiled from, in order.
    pub fn new<'a>(
        compiled: Game<M>,
        sources: impl IntoIterator<Item = &'a [u8]>,
    ) -> Result<Self, evrecomp_runtime::LoadError> {
        let mut interpreted = Game::new(&[]);
        interpreted.load_all(sources)?;
        interpreted.set_tracing(true);
        Ok(Engines { compiled, interpreted, numbers: host::numbers() })
    }
}

impl<M: Machine> Side<'_, M> {
    /// Runs a slice. Compiled code is given the calls that are `expected`, to take their offsets.
    fn slice(&mut self, mut thread: Thread, expected: Option<&[Seen<Called>]>) -> Outcome {
        let Side { game, state, stub, record: Record { calls, steps } } = self;
        let (at, cost) = (std::cell::Cell::new(Offset(0)), std::cell::Cell::new(0));
        let mut host = AnyHost {
            call: &mut |cx: &mut Context<'_, M>, call| {
                let like = expected.and_then(|seen| seen.get(calls.len()).or(seen.last()));
                let offset = like.map_or(at.get(), |seen| seen.offset);
                calls.push(Seen { offset, call: call.into(), state: cx.state.hash() });
                if expected.is_some_and(|seen| calls.len() > seen.len()) {
                    resume_unwind(Box::new(Runaway));
                }
                cost.set(cost.get() + STEPS_PER_CALL);
                stub.answer(cx.state, call.command.flow)
            },
            trace: &mut |cx, offset| {
                at.set(offset);
                steps.arrive(offset);
                cost.set(cost.get() + 1);
                if cost.get() > MOST_STEPS {
                    cx.stop();
                }
            },
        };
        let run = AssertUnwindSafe(|| game.run_any(&mut thread, state, &mut host));
        let status = catch_unwind(run).unwrap_or_else(|panic| {
            if panic.is::<Runaway>() { Ok(Status::Ended) } else { resume_unwind(panic) }
        });
        let outcome = status.map(|it| game.position(thread).filter(|_| it == Status::Suspended));
        steps.leave(match outcome {
            Ok(Some(Position::Offset(offset))) => Target::Yield(offset),
            Ok(_) => Target::End,
            Err(_) => Target::Fault,
        });
        outcome
    }
}

fn script_of<M: Machine>(subject: &Subject) -> ScriptId {
    let first = subject.source as u32 * u32::from(M::SCRIPTS_PER_SOURCE);
    ScriptId(first + u32::from(subject.number.unwrap_or(0)))
}

fn facts<M: Machine>(outcome: &Outcome, state: &State<M>) -> Vec<String> {
    let mut facts = vec![match outcome {
        Ok(Some(position)) => format!("a wait, to resume at {position}"),
        Ok(None) => "the end of the script".into(),
        Err(fault) => format!("a fault at {}: {}", fault.offset, fault.cause),
    }];
    for (bank, kind) in M::TABLE.banks.iter().enumerate() {
        let numbers = (0u32..).step_by(kind.cells.map_or(1, |cells| cells.step as usize));
        let cells = numbers.zip(state.bank(bank));
        facts.extend(cells.map(|(number, value)| format!("{} {number} = {value}", kind.word)));
    }
    facts
}

impl<M: Machine> Lockstep for Engines<M> {
    type Entry = Offset;
    type Setting = Setting;

    fn start(entry: Offset) -> Option<Offset> {
        Some(entry)
    }

    fn interpreted(&self) -> usize {
        self.interpreted.scripts().filter(|&script| !self.compiled.is_compiled(script)).count()
    }

    fn stories(&self, subject: &Subject, case: &Case<Offset, Setting>) -> Option<[Story; 2]> {
        story::stories(self, script_of::<M>(subject), case)
    }

    fn describe(setting: &Setting) -> Option<String> {
        story::describe::<M>(setting)
    }

    fn run(
        &self,
        subject: &Subject,
        case: &Case<Offset, Setting>,
        trial: &mut Trial<'_>,
    ) -> Result<(), Difference> {
        let script = script_of::<M>(subject);
        let [mut reference, mut compiled] = [&self.interpreted, &self.compiled].map(|game| {
            let (mut stub, mut state) = (Stub::new(&self.numbers, case), State::default());
            stub.prepare(&mut state, When::Start);
            Side { game, state, stub, record: Record::default() }
        });
        let mut at = case.entry;
        for slice in 0..SLICES {
            let thread = |game: &Game<M>| {
                let missing = || Difference::new(at, "a resume point", "none at this offset");
                game.thread_at(script, Position::Offset(at)).ok_or_else(missing)
            };
            let expected = reference.slice(thread(reference.game)?, None);
            if expected.is_err_and(|fault| fault.cause == Cause::Stopped) {
                // Compiled code could not be stopped, so nothing is compared and nothing counts.
                break;
            }
            let found = compiled.slice(thread(compiled.game)?, Some(&reference.record.calls));
            let is_same = expected == found && reference.state == compiled.state;
            trial.compare([&mut reference.record, &mut compiled.record], is_same, || {
                [facts(&expected, &reference.state), facts(&found, &compiled.state)]
            })?;
            if slice == 0 {
                trial.end_steering();
            }
            let Ok(Some(Position::Offset(next))) = expected else { break };
            at = next;
        }
        Ok(())
    }
}
