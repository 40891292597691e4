//! A stretch of an EVD script in words, with the host that tells it.

use evrecomp_runtime::evd::*;
use evrecomp_runtime::{ContentHash, Offset, Position};
use fastrand::Rng;

use super::setting::{self, Case, Cell, Entry, Setting};
use super::{BUDGET, SLOT};
use crate::verify::{Cues, MOST_WAITS, Steps, Story, Target};

/// The stories of the original and of the patched game.
pub fn stories(games: &[Game; 2], script: &str, case: &Case) -> Option<[Story; 2]> {
    let Entry::At(offset) = case.entry else { return None };
    let is_shared = |at| {
        let has = |game: &Game| Machine::new(game).place(SLOT, game.script(script)?, at).map(drop);
        games.iter().all(|game| has(game).is_some())
    };
    if !is_shared(offset) {
        return Some(Story::of_lost_wait());
    }
    let mut cues = [Cues::default(), Cues::default()];
    let tell = |game: &Game, cues: &mut [Cues; 2]| {
        let (mut machine, (story, steps, seen)) = (Machine::new(game), Default::default());
        let mut host = Teller { case, cues, story, steps, seen };
        super::place(
            &mut machine,
            &mut host,
            game.script(script).unwrap_or_default(),
            offset,
            case,
        );
        let (first, mut budget) = (machine.slot(SLOT).cloned(), super::budget(case));
        host.seen.clone_from(machine.state());
        machine.set_tracing(true);
        let mut waits = 0;
        loop {
            machine.force_slice(&mut host, SLOT, std::mem::replace(&mut budget, BUDGET));
            let position = machine.position(SLOT);
            host.steps.leave(match position {
                Some(Position::Offset(at)) => Target::Yield(at),
                _ => Target::End,
            });
            let Some(slot) = machine.slot(SLOT) else { break host.story.tell("ends", None) };
            let wait = wait_words(slot, machine.timers(SLOT));
            match position {
                Some(Position::Offset(at)) if is_shared(at) => {
                    first.iter().for_each(|first| slot_changes(&mut host.story, first, slot));
                    break host.story.tell(format!("{wait}, to go on at {at}"), None);
                }
                _ if waits == MOST_WAITS => break host.story.tell("goes on waiting", None),
                _ => host.story.tell(wait, None),
            }
            waits += 1;
            machine.meddle(&mut host, SLOT, |cx| cx.set_waiting(false));
        }
        host.look(machine.state());
        Story { edges: host.steps.edges, ..host.story }
    };
    Some(games.each_ref().map(|game| {
        let story = Story::of(|| tell(game, &mut cues));
        cues.iter_mut().for_each(Cues::rewind);
        story
    }))
}

fn wait_words(slot: &Slot, timers: impl Iterator<Item = i32>) -> String {
    let wait = |(trigger, frames): (&Trigger, i32)| match trigger.kind {
        Trigger::TIMER => format!("{frames} frames"),
        _ => format!("for {}", trigger_words(trigger)),
    };
    match Vec::from_iter(slot.waits().zip(timers).map(wait)).join(" and ") {
        waits if waits.is_empty() => "yields".into(),
        waits => format!("waits {waits}"),
    }
}

fn trigger_words(trigger: &Trigger) -> String {
    match trigger.view() {
        TriggerView::Other { .. } => {
            format!(
                "trigger {} with options {:#x} and {:x?}",
                trigger.kind,
                trigger.options,
                trigger.words()
            )
        }
        view => format!("{view:?}"),
    }
}

fn slot_changes(story: &mut Story, old: &Slot, new: &Slot) {
    for (index, (from, to)) in old.locals.into_iter().zip(new.locals).enumerate() {
        story.change(format_args!("local{index}"), from, to);
    }
    story.change("triggered", old.last_test, new.last_test);
    story.change("stop marker passed", old.past_stop_marker, new.past_stop_marker);
    let mut change =
        |name, text: &dyn Fn(&Slot) -> String| story.change(name, text(old), text(new));
    change("default character", &|it| format!("{}/{}", it.character.id, it.character.variant));
    change("object name", &|it| format!("\"{}\"", it.object_name().escape_ascii()));
    change("position", &|it| format!("{:?}", it.vector(Vector::Position)));
    change("angles", &|it| format!("{:?}", it.vector(Vector::Angle)));
}

struct Teller<'a> {
    case: &'a Case,
    /// For the calls in which the host can write, and for its questions.
    cues: &'a mut [Cues; 2],
    story: Story,
    steps: Steps,
    /// The state when the script last got it.
    seen: State,
}

impl Teller<'_> {
    /// Notes what the script has changed since then.
    fn look(&mut self, new: &State) {
        let (story, old) = (&mut self.story, &self.seen);
        if old == new {
            return;
        }
        let words = (0..Flag::COUNT).step_by(32);
        for first in words.filter(|&first| old.flags(Flag(first), 32) != new.flags(Flag(first), 32))
        {
            for flag in first..first + 32 {
                story.change(
                    format_args!("flag {flag}"),
                    old.flag(Flag(flag)),
                    new.flag(Flag(flag)),
                );
            }
        }
        for value in 1..=u8::MAX {
            story.change(
                format_args!("value {value}"),
                old.value(Value(value)),
                new.value(Value(value)),
            );
        }
        story.change("event file", old.event_file, new.event_file);
        story.change("map", old.map, new.map);
        story.change("clock", old.clock, new.clock);
        story.change("clock running", old.clock_running, new.clock_running);
        story.change("hero", old.hero, new.hero);
        story.change("party", format!("{:?}", old.party), format!("{:?}", new.party));
    }

    /// A call in which the host writes what the case says. `family` tells what an edit of it is like.
    fn take_turn(&mut self, cx: &mut Context<'_>, family: &str, kind: &str, text: String) {
        self.look(cx);
        if let Some(number) = self.cues[0].number(family, &text) {
            setting::apply(cx, &self.case.settings, number + 1);
        }
        self.story.tell_as(kind, text, Some(cx.origin().offset));
        self.seen.clone_from(cx);
    }

    /// Only the bits of `mask` of the answer count.
    fn ask(&mut self, at: Offset, question: String, mask: i32) -> i32 {
        let number = self.cues[1].number("", &question);
        let is_answer =
            |setting: &&Setting| number.is_some_and(|it| setting.cell == Cell::Answer(it));
        let salt = number.map_or(ContentHash::of(question.as_bytes()).0, u64::from);
        let any = || setting::any_number(&mut Rng::with_seed(!self.case.seed ^ salt << 8));
        let answer =
            mask & self.case.settings.iter().find(is_answer).map_or_else(any, |it| it.number);
        let said = if mask == 1 { (answer != 0).to_string() } else { answer.to_string() };
        let text = format!("asks {question}: {said}");
        // A number's value is no part of the kind, but a test's is, as a player's answer would be.
        self.story.tell_as(
            if mask == 1 { text.clone() } else { format!("asks {question}") },
            text,
            Some(at),
        );
        self.story.answers.push(format!("{question}: {said}"));
        answer
    }
}

impl Host for Teller<'_> {
    fn command(&mut self, cx: &mut Context<'_>, command: Command<'_>) {
        let text = match command.view() {
            CommandView::Other { .. } => format!("sends {command}"),
            view => format!("sends {view:?}"),
        };
        self.take_turn(cx, &command.opcode().to_string(), &text.clone(), text);
    }

    fn test(&mut self, cx: &Context<'_>, query: Query) -> bool {
        self.ask(cx.origin().offset, query_words(query), 1) != 0
    }

    fn number(&mut self, cx: &Context<'_>, query: Query) -> i32 {
        self.ask(cx.origin().offset, query_words(query), !0)
    }

    fn random(&mut self, origin: Origin, _: &mut Random) -> i32 {
        self.ask(origin.offset, "for a random number".into(), !0)
    }

    fn read(&mut self, cx: &Context<'_>, Property { domain, word, .. }: Property) -> i32 {
        self.ask(cx.origin().offset, format!("for {domain:?} {word:#x}"), !0)
    }

    fn write(
        &mut self,
        cx: &mut Context<'_>,
        Property { domain, word, .. }: Property,
        number: i32,
    ) {
        let kind = format!("sets {domain:?} {word:#x}");
        self.take_turn(cx, &kind, &kind, format!("{kind} to {number}"));
    }

    fn character(&mut self, cx: &Context<'_>, word: CharacterWord) -> u16 {
        self.ask(cx.origin().offset, format!("who {word:?} is"), 0xFFFF) as u16
    }

    fn trigger(&mut self, cx: &Context<'_>, trigger: &Trigger) -> bool {
        self.ask(cx.origin().offset, format!("whether {} has fired", trigger_words(trigger)), 1)
            != 0
    }

    fn fault(&mut self, cx: &Context<'_>, fault: Fault) {
        self.story.tell(format!("faults: {}", fault.kind), Some(cx.origin().offset));
        self.steps.leave(Target::Fault);
    }

    fn event(&mut self, cx: &mut Context<'_>, event: Event) {
        let kind = match event {
            Event::Start { mode, number, .. } => format!("starts {number} of mode {}", mode.0),
            Event::Chain { mode, number, .. } => format!("chains to {number} of mode {}", mode.0),
            Event::Stop { mode, number, .. } => format!("stops {number} of mode {}", mode.0),
            _ => "tells the host".into(),
        };
        self.take_turn(cx, "", &kind, format!("{kind}: {event:?}"));
    }

    fn trace(&mut self, cx: &Context<'_>) {
        self.steps.arrive(cx.origin().offset);
    }

    fn decided(&mut self, _: &Context<'_>, holds: bool) {
        self.steps.decide(holds);
    }
}

fn query_words(query: Query) -> String {
    match query.view() {
        QueryView::Other { .. } => format!("{query:?}"),
        view => format!("{view:?}"),
    }
}

pub fn describe(&Setting { turn, cell, number }: &Setting) -> Option<String> {
    let name = match cell {
        Cell::Answer(_) => return None,
        Cell::Flag(flag) => format!("flag {flag}"),
        Cell::Value(value) => format!("value {value}"),
        Cell::Local(index) => format!("local{index}"),
        Cell::Party(index) => format!("party{}", index + 1),
        Cell::DefaultCharacter => "default character".into(),
        Cell::LastTest => "triggered".into(),
        Cell::Budget => "backward jumps left".into(),
        Cell::Bystander { mode, character, .. } => {
            format!("running script of mode {mode} for {character}")
        }
        other => format!("{other:?}").to_lowercase(),
    };
    let when =
        if turn == 0 { String::new() } else { format!(", from the engine's command {turn} on") };
    Some(format!("{name} = {number}{when}"))
}
