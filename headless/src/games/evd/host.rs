//! The headless EVD host: answers from the engine's table, and takes shortcuts when unobserved.

use evrecomp_runtime::evd::{self as rt, *};

use super::choice::{self, Questions};
use super::commands::{self, Rules};
use super::engine::{Engine, Key};
use crate::expr::{Indexes, Place, Reading};
use crate::observe::{self, Site, Taps};

/// What places read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub state: &'a State,
    pub engine: &'a Engine,
}

pub struct Getter(pub fn(View<'_>, Indexes) -> i64);

impl Reading for View<'_> {
    #[inline]
    fn read(&self, place: &Place) -> i64 {
        place.getter::<Getter>().0(*self, place.indexes)
    }
}

pub fn site(script: ScriptId, offset: evrecomp_runtime::Offset) -> Site {
    Site { script: script.index() as u32, offset }
}

pub struct Headless<'h, 'a> {
    pub engine: &'h mut Engine,
    pub faults: &'h mut u64,
    pub questions: &'h mut Questions,
    pub rules: Rules,
    pub taps: &'h mut Taps<'a>,
}

impl Headless<'_, '_> {
    #[inline]
    fn tell(&mut self, cx: &Context<'_>, kind: &'static str, text: impl FnOnce() -> String) {
        self.taps.tell(|frame| observe::Event {
            script: Some(cx.script_name().into()),
            offset: Some(cx.origin().offset),
            ..observe::Event::new(frame, kind, text())
        });
    }

    /// The answer to the conditions that follow from what commands have done.
    fn own_answer(&self, cx: &Context<'_>, query: Query) -> i32 {
        let (engine, who) = (&*self.engine, |word| commands::resolve(self.engine, cx, word));
        match query.view() {
            QueryView::Time { fields, source, .. } => {
                let mut state = State::default();
                state.clock = engine.get(Key::Time(source)) as u32;
                state.time(fields)
            }
            QueryView::Property { character, property, .. } => {
                engine.get(property_key(engine, cx, u32::from(property) << 24 | character.0))
            }
            QueryView::OnMap { map, place: 0, .. } => (cx.map == map).into(),
            QueryView::OnMap { map, place, .. } => {
                (engine.get(Key::Background(place - 1)) == i32::from(map)).into()
            }
            QueryView::OnList { character, list, previous: true, .. } => {
                (engine.get(Key::PreviousList(who(character))) == list as u16 as i32).into()
            }
            QueryView::OnList { character, list, .. } => {
                (u32::from(cx.list(who(character))) == list).into()
            }
            QueryView::Carried { character, item, .. } => engine
                .count(Some(commands::holder(cx, who(character))), (item != 0).then_some(item)),
            _ => 0,
        }
    }

    fn key(&self, cx: &Context<'_>, property: Property) -> Key {
        match property.domain {
            Domain::Character => property_key(self.engine, cx, property.word),
            domain => Key::Property(domain as u8, property.word),
        }
    }
}

/// A character's property is kept under the id, whichever code a script uses for that character.
fn property_key(engine: &Engine, cx: &Context<'_>, word: u32) -> Key {
    let id = commands::resolve(engine, cx, CharacterWord(word));
    Key::Property(Domain::Character as u8, word & 0xFF00_0000 | u32::from(id))
}

impl Host for Headless<'_, '_> {
    #[inline]
    fn command(&mut self, cx: &mut Context<'_>, command: Command<'_>) {
        if self.taps.listens() {
            match commands::printed_text(command) {
                Some(text) => {
                    self.taps.hear(&text);
                    self.tell(cx, "text", || text)
                }
                None => self.tell(cx, "command", || command.to_string()),
            }
        }
        let opcode = command.opcode();
        if !opcode.is_presentation() {
            commands::carry_out(self.engine, cx, command, self.rules);
        } else if opcode == Opcode::DIALOGUE && self.engine.set(Key::Choice, 0) {
            cx.interrupt();
        }
    }

    fn test(&mut self, cx: &Context<'_>, query: Query) -> bool {
        self.number(cx, query) != 0
    }

    fn number(&mut self, cx: &Context<'_>, query: Query) -> i32 {
        if choice::is_read_by(query) {
            let was_open = self.questions.unanswered.is_some();
            let choice = choice::read(self.engine, self.questions, cx, query);
            if !was_open && self.questions.unanswered.is_some() {
                self.tell(cx, "request", || "a choice".into());
            }
            self.taps.why(|| Some(format!("the choice is {choice}")));
            return choice;
        }
        let answer = self.engine.answer(query).unwrap_or_else(|| self.own_answer(cx, query));
        self.taps.why(|| Some(format!("the engine answers {answer}")));
        answer
    }

    fn read(&mut self, cx: &Context<'_>, property: Property) -> i32 {
        let number = self.engine.get(self.key(cx, property));
        self.taps.why(|| Some(format!("the engine's property is {number}")));
        number
    }

    fn write(&mut self, cx: &mut Context<'_>, property: Property, number: i32) {
        if self.engine.set(self.key(cx, property), number) {
            cx.interrupt();
        }
    }

    fn character(&mut self, _: &Context<'_>, word: CharacterWord) -> u16 {
        self.engine.get(Key::Character(word.code())) as u16
    }

    fn trigger(&mut self, _: &Context<'_>, trigger: &Trigger) -> bool {
        self.engine.get(Key::Trigger(trigger.kind)) != 0
    }

    fn fault(&mut self, cx: &Context<'_>, fault: Fault) {
        *self.faults += 1;
        self.tell(cx, "fault", || fault.kind.to_string());
    }

    fn event(&mut self, cx: &mut Context<'_>, event: rt::Event) {
        let (kind, mode, number) = match event {
            rt::Event::Start { mode, number, .. } | rt::Event::Chain { mode, number, .. } => {
                ("start", mode, number)
            }
            rt::Event::Stop { mode, number, .. } => ("stop", mode, number),
            _ => return,
        };
        self.tell(cx, kind, || format!("script {number} of mode {}", mode.0));
    }

    fn trace(&mut self, cx: &Context<'_>) {
        let view = View { state: cx, engine: self.engine };
        self.taps.command(site(cx.origin().script, cx.origin().offset), &view, cx);
    }

    fn decided(&mut self, _: &Context<'_>, holds: bool) {
        self.taps.decided(holds);
    }

    fn entered(&mut self, cx: &Context<'_>) {
        self.taps.entered(cx.origin().script.index() as u32);
    }

    /// Every command that changes an answer interrupts the run, and every edit wakes the machine.
    fn policy(&self) -> Policy {
        Policy::new()
            .steady_answers(true)
            .lasting(true)
            .skip_presentation(!self.taps.listens() && !choice::is_held(self.engine))
    }

    fn repeatable(&self, opcode: Opcode) -> Option<&[Watch]> {
        let ends_a_choice = opcode == Opcode::DIALOGUE && choice::is_held(self.engine);
        commands::touches(opcode).filter(|_| self.taps.events.is_none() && !ends_a_choice)
    }
}
