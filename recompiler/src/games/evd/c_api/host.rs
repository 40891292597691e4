//! The host as a struct of callbacks, and what they are given.

use evrecomp_boundary::{Bool, Buffer, Char, Handle, Out, Result, Status, Text};

use super::built::runtime::evd::{self, CharacterWord, Context, Origin, Policy, Property, Random};
use super::built::{
    self, CommandFields, CommandKind, QueryFields, QueryKind, TriggerFields, TriggerKind,
};
use super::interface;
use super::machine::Machine;
use super::scripts::NO_SLOT;

interface! {
    enums {
        /// The kinds of expression operand that belong to the engine.
        Domain {
            /// A character word, with the property in bits 24-31.
            Character = 2,
            /// A system property.
            System = 3,
            /// An item property.
            Item = 4,
            /// A stand position's id in bits 0-15, with the component in bits 24-31. Only read.
            Position = 5,
        }
        /// What ended a script that went wrong.
        Fault {
            /// The command is not wholly inside the file.
            Bounds = 0,
            /// One turn needed over 65,536 backward jumps and starts.
            Runaway = 1,
        }
        /// What one script does to another.
        EventKind {
            Start = 0,
            /// It ends, and asks for another in its place.
            Chain = 1,
            Stop = 2,
        }
    }
    structs {
        /// A character as a slot remembers it. Id 0 is nobody.
        Character {
            id: u16,
            /// Tells apart several copies of one character.
            variant: u8,
        }
        /// One command for the engine. `command_words` has it as it is in the script.
        Command {
            kind: CommandKind,
            opcode: u8,
            /// Where it is in its script.
            offset: i32,
            r#as: CommandFields,
        }
        /// A condition that only the engine can evaluate.
        Query {
            kind: QueryKind,
            /// The kind and the payload, as they are in the script.
            base: u8,
            payload: [u32; 2],
            r#as: QueryFields,
        }
        /// Something that a script waits for or tests.
        Trigger {
            kind: TriggerKind,
            /// The type and the operands, as they are in the script.
            number: u8,
            arg: u8,
            options: u16,
            words: [u32; 4],
            words_count: usize,
            r#as: TriggerFields,
        }
        /// One script acting on another. A start may still fail, which the game does silently.
        Event {
            kind: EventKind,
            /// One of the `MODE_` constants.
            mode: u8,
            number: u16,
            /// False for a stop in a mode where that does not matter.
            has_character: bool,
            character: Character,
            /// For a start: some of the `INHERIT_` bits.
            inherit: u16,
            /// For a stop: the slot that matched. Otherwise `SLOT_NONE`.
            slot: u8,
        }
    }
    host {
        /// The game engine, as scripts see it. Start with all of it zero. Every callback but `random`
        /// may read the state and `SLOT_RUNNING`, and those that say so may change them. None can
        /// start or stop a script: note the wish, and carry it out after the frame.
        Host for Machine {
            /// A promise: the host has no use for camera, sound and the like.
            skip_presentation: Bool,
            /// A promise: during one `run`, a condition or trigger always gets the same answer.
            steady_answers: Bool,
            /// A promise: that holds from one `run` to the next, until `wake` or `interrupt`.
            lasting: Bool,
            /// Runs every waiting loop in every frame. If the promises are true, no hash changes.
            never_sleep: Bool,
        }
        /// Carries out an engine command. May change the state.
        fn command(command: &Command);
        /// Whether a condition holds, before any inversion. The default is no.
        fn test(query: &Query) -> Bool;
        /// The number that a condition compares. The default is 0.
        fn number(query: &Query) -> i32;
        /// Whether a trigger has fired. The default is yes, so that no script waits for ever.
        fn trigger(trigger: &Trigger) -> Bool;
        /// One read of value 0. The default draws from the state's generator.
        fn random() -> i32;
        /// Reads an expression operand. The default is 0.
        fn read(domain: Domain, word: u32) -> i32;
        /// Writes an expression's result. May change the state.
        fn write(domain: Domain, word: u32, number: i32);
        /// The id behind a code that only the engine knows, such as the current speaker. The
        /// default is nobody.
        fn character(word: u32) -> u16;
        /// The running script went wrong and is being ended. The others go on.
        fn fault(fault: Fault, offset: i32);
        /// A script tries to start or stop another. May change the state.
        fn event(event: &Event);
        /// The command at this offset is about to run, in a mod or in scripts built with --trace.
        fn trace(offset: i32);
    }
    functions {
        /// In the callback `command`: its header without the keep-going bit, then its operands.
        fn command_words(machine: Handle<Machine>, buffer[capacity]: Buffer<u32>, count: Out<usize>) {
            let mut words = Vec::new();
            current(&machine, |command| command.encode(&mut words))?;
            buffer.fill(&words, count)
        }

        /// In the callback `command`: it as one line, for a log of those that are not handled yet.
        fn command_text(machine: Handle<Machine>, buffer[capacity]: Buffer<Char>, size: Out<usize>) {
            buffer.print(&current(&machine, |command| command.to_string())?, size)
        }

        /// In a callback: the character that a word names. For the codes that only the engine
        /// knows, `is_known` is false and the id is 0.
        fn resolve(machine: Handle<Machine>, word: u32, character: Out<Character>, is_known: Out<bool>) {
            let found = machine.running(|cx| cx.resolve(CharacterWord(word)))?;
            character.set(found.unwrap_or_default().into())?;
            is_known.set(found.is_some())
        }

        /// In a callback that may change the state: ends `run` after this frame, and with it the
        /// promises. For a command that changes the host's answers.
        fn interrupt(machine: Handle<Machine>) {
            machine.running_mut(|cx| cx.interrupt())
        }
    }
}

fn current<R>(machine: &Machine, read: impl FnOnce(&evd::Command<'_>) -> R) -> Result<R> {
    let outside = || Status::NotInCallback.because("call this inside the callback `command`");
    machine.command.read(read).ok_or_else(outside)
}

/// Holds the operands that C cannot read where the runtime has them.
#[derive(Default)]
pub struct Room {
    pub text: Text,
    words: Vec<u32>,
}

impl Room {
    pub fn characters(&mut self, characters: &[CharacterWord]) -> *const u32 {
        self.words.clear();
        self.words.extend(characters.iter().map(|word| word.0));
        self.words.as_ptr()
    }
}

/// Bytes that are fewer than `N`, with zeros after them.
pub fn c_string<const N: usize>(bytes: &[u8]) -> [Char; N] {
    std::array::from_fn(|index| Char(bytes.get(index).copied().unwrap_or(0)))
}

impl From<evd::Character> for Character {
    fn from(evd::Character { id, variant }: evd::Character) -> Character {
        Character { id, variant }
    }
}

impl From<Character> for evd::Character {
    fn from(Character { id, variant }: Character) -> evd::Character {
        evd::Character { id, variant }
    }
}

/// The runtime's host for one call from C.
pub struct Caller<'a> {
    pub machine: &'a Handle<'a, Machine>,
    pub host: &'a Host,
    pub room: &'a mut Room,
}

/// Calls a callback, if the host has it, and meanwhile does `$loan` with the context.
macro_rules! call {
    ($loan:ident $cx:ident, $caller:ident.$name:ident($($argument:expr),*)) => {
        $caller.host.$name.map(|callback| {
            let machine = $caller.machine;
            machine.context.$loan($cx, || callback($caller.host.user, machine.raw(), $($argument),*))
        })
    };
}

impl Caller<'_> {
    fn query(&mut self, query: evd::Query) -> Query {
        let (kind, fields) = built::query(query.view(), self.room);
        Query { kind, base: query.base, payload: query.payload, r#as: fields }
    }
}

fn domain(property: Property) -> Domain {
    Domain::try_from(property.domain as u32).expect("C has every domain")
}

impl evd::Host for Caller<'_> {
    fn command(&mut self, cx: &mut Context<'_>, command: evd::Command<'_>) {
        self.machine.command.share(&command, || {
            call!(lend cx, self.command(&{
                let (kind, fields) = built::command(command.view(), self.room);
                Command { kind, opcode: command.opcode().0, offset: command.offset.0, r#as: fields }
            }))
        });
    }

    fn test(&mut self, cx: &Context<'_>, query: evd::Query) -> bool {
        call!(share cx, self.test(&self.query(query))).is_some_and(bool::from)
    }

    fn number(&mut self, cx: &Context<'_>, query: evd::Query) -> i32 {
        call!(share cx, self.number(&self.query(query))).unwrap_or(0)
    }

    fn trigger(&mut self, cx: &Context<'_>, trigger: &evd::Trigger) -> bool {
        let fired = call!(share cx, self.trigger(&{
            let (kind, fields) = built::trigger(trigger.view(), self.room);
            let (&evd::Trigger { kind: number, arg, options, .. }, given) = (trigger, trigger.words());
            let words = std::array::from_fn(|index| given.get(index).copied().unwrap_or(0));
            Trigger { kind, number, arg, options, words, words_count: given.len(), r#as: fields }
        }));
        fired.is_none_or(bool::from)
    }

    fn random(&mut self, _: Origin, generator: &mut Random) -> i32 {
        match self.host.random {
            Some(callback) => callback(self.host.user, self.machine.raw()),
            None => generator.draw(),
        }
    }

    fn read(&mut self, cx: &Context<'_>, property: Property) -> i32 {
        call!(share cx, self.read(domain(property), property.word)).unwrap_or(0)
    }

    fn write(&mut self, cx: &mut Context<'_>, property: Property, number: i32) {
        call!(lend cx, self.write(domain(property), property.word, number));
    }

    fn character(&mut self, cx: &Context<'_>, word: CharacterWord) -> u16 {
        call!(share cx, self.character(word.0)).unwrap_or(0)
    }

    fn fault(&mut self, cx: &Context<'_>, fault: evd::Fault) {
        let kind = Fault::try_from(fault.kind as u32).expect("C has every fault");
        call!(share cx, self.fault(kind, fault.origin.offset.0));
    }

    fn event(&mut self, cx: &mut Context<'_>, event: evd::Event) {
        use evd::Event::*;
        let (kind, mode, number, who, inherit, slot) = match event {
            Start { mode, number, character, inherit, .. } => {
                (EventKind::Start, mode, number, Some(character), inherit.0, None)
            }
            Chain { mode, number, character, .. } => {
                (EventKind::Chain, mode, number, Some(character), 0, None)
            }
            Stop { mode, number, character, slot, .. } => {
                (EventKind::Stop, mode, number, character, 0, slot)
            }
            other => unreachable!("C has no kind for {other:?}"),
        };
        let (has_character, character) = (who.is_some(), who.unwrap_or_default().into());
        let slot = slot.map_or(NO_SLOT, evd::SlotId::number);
        let event = Event { kind, mode: mode.0, number, has_character, character, inherit, slot };
        call!(lend cx, self.event(&event));
    }

    fn trace(&mut self, cx: &Context<'_>) {
        call!(share cx, self.trace(cx.origin().offset.0));
    }

    fn policy(&self) -> Policy {
        Policy::new()
            .skip_presentation(self.host.skip_presentation.into())
            .steady_answers(self.host.steady_answers.into())
            .lasting(self.host.lasting.into())
    }
}
