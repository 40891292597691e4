//! A stretch of a kit game's script in words.
//!
//! The host changes only the cells that the case names. If it changed all, as it does in lockstep,
//! one call more or less would make everything after it differ.

use std::cell::RefCell;

use evrecomp_runtime::kit::table::Flow;
use evrecomp_runtime::kit::{AnyHost, Context, Game, Machine, ScriptId, State, Status, Thread};
use evrecomp_runtime::{ContentHash, Offset, Position};

use super::host::{Called, Setting, Stub, When};
use super::{Engines, MOST_STEPS, STEPS_PER_CALL};
use crate::verify::{Case, Cues, MOST_WAITS, Steps, Story, Target};

/// The stories of the original and of the patched game. `None` if the original never stops.
pub fn stories<M: Machine>(
    engines: &Engines<M>,
    script: ScriptId,
    case: &Case<Offset, Setting>,
) -> Option<[Story; 2]> {
    let games = [&engines.interpreted, &engines.compiled];
    let is_shared =
        |at| games.iter().all(|game| game.thread_at(script, Position::Offset(at)).is_some());
    if !is_shared(case.entry) {
        return Some(Story::of_lost_wait());
    }
    let mut cues = Cues::default();
    let tell = |game: &Game<M>, cues: &mut Cues| {
        let (mut stub, mut state, mut story) =
            (Stub::new(&engines.numbers, case), State::default(), Story::default());
        stub.prepare(&mut state, When::Start);
        let (start, entry) = (Thread::new(script), Position::Offset(case.entry));
        let resumed = game.thread_at(script, entry).filter(|_| game.position(start) != Some(entry));
        let (mut thread, mut seen, mut waits) = (resumed.unwrap_or(start), state.clone(), 0);
        // The interpreter's steps, the statement under way, and what all has cost.
        let trace = RefCell::new((Steps::default(), None, 0));
        loop {
            let mut host = AnyHost {
                call: &mut |cx: &mut Context<'_, M>, call| {
                    let (_, at, cost) = &mut *trace.borrow_mut();
                    *cost += STEPS_PER_CALL;
                    assert!(*cost < 2 * MOST_STEPS, "it never stops calling");
                    changes(&mut story, &seen, cx.state);
                    let (name, flow) = (call.command.name, call.command.flow);
                    let text = format!("calls {:?}", Called::from(call));
                    let number = cues.number(name, &text);
                    number.inspect(|&number| stub.set(cx.state, When::Call(number)));
                    seen.clone_from(cx.state);
                    let salt = number.map_or(name.into(), |number| number.to_string());
                    let draw = ContentHash::of(format!("{salt} {}", case.seed).as_bytes()).0 >> 40;
                    let answer =
                        stub.answer_to(number, flow, engines.numbers[usize::from(draw as u16)]);
                    let said = match flow {
                        Flow::Maybe => {
                            format!(": {}", if answer == 0 { "go on" } else { "suspend" })
                        }
                        _ => String::new(),
                    };
                    story.answers.extend((flow == Flow::Maybe).then(|| format!("{name}{said}")));
                    story.tell_as(format!("{name}{said}"), text + &said, *at);
                    answer
                },
                trace: &mut |cx, offset| {
                    let (steps, at, cost) = &mut *trace.borrow_mut();
                    steps.arrive(offset);
                    (*at, *cost) = (Some(offset), *cost + 1);
                    if *cost > MOST_STEPS {
                        cx.stop();
                    }
                },
            };
            let status = game.run_any(&mut thread, &mut state, &mut host);
            let position = game.position(thread).filter(|_| status == Ok(Status::Suspended));
            trace.borrow_mut().0.leave(match (status, position) {
                (Err(_), _) => Target::Fault,
                (_, Some(Position::Offset(at))) => Target::Yield(at),
                _ => Target::End,
            });
            match (status, position) {
                (Err(fault), _) => {
                    break story.tell(format!("faults at {}: {}", fault.offset, fault.cause), None);
                }
                (_, None) => break story.tell("ends", None),
                (_, Some(Position::Offset(at))) if is_shared(at) => {
                    break story.tell(format!("waits, to go on at {at}"), None);
                }
                _ if waits == MOST_WAITS => break story.tell("goes on waiting", None),
                _ => story.tell("waits", None),
            }
            waits += 1;
        }
        changes(&mut story, &seen, &state);
        Story { edges: trace.into_inner().0.edges, ..story }
    };
    let original = Story::of(|| tell(games[0], &mut cues));
    cues.rewind();
    // Compiled code cannot be stopped, so it must not follow the original into an endless loop.
    let has_ended = original.edges.len() < MOST_STEPS / (STEPS_PER_CALL + 1) / 2;
    let patch = has_ended.then(|| Story::of(|| tell(games[1], &mut cues)))?;
    Some([original, patch])
}

fn changes<M: Machine>(story: &mut Story, old: &State<M>, new: &State<M>) {
    for bank in (0..M::TABLE.banks.len()).filter(|&bank| old.bank(bank) != new.bank(bank)) {
        let cells = old.bank(bank).iter().zip(new.bank(bank)).enumerate();
        for (index, (from, to)) in cells.filter(|(_, (from, to))| from != to) {
            story.change(cell_name::<M>(bank, index), from, to);
        }
    }
}

fn cell_name<M: Machine>(bank: usize, index: usize) -> String {
    let kind = M::TABLE.banks[bank];
    let number = index as u32 * kind.cells.map_or(1, |cells| cells.step);
    let name = kind.name(number).map(|name| format!(" ({})", name.name.to_lowercase()));
    format!("{} {number}{}", kind.word, name.unwrap_or_default())
}

pub fn describe<M: Machine>(setting: &Setting) -> Option<String> {
    let Setting::Cell { when, bank, index, value } = *setting else { return None };
    let when = match when {
        When::Call(number) => format!(", from call {} on", number + 1),
        When::Start | When::Always => String::new(),
    };
    Some(format!("{} = {value}{when}", cell_name::<M>(bank, index)))
}
