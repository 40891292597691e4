//! The engine's side: what a port implements.

use core::fmt;

use super::{
    Character, CharacterWord, Command, Commands, Context, Opcode, Origin, Property, Query, Random,
    SlotId, StartMode, Trigger, Watch,
};

/// The game engine, as scripts see it. Only [`command`](Self::command) is required.
///
/// No method can start or stop a script; note the wish, and carry it out after the frame.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Host {
    /// Carries out an engine command. It may write flags, values and the script's locals.
    ///
    /// A command prints as one line, for a log of those that the port does not handle yet.
    fn command(&mut self, cx: &mut Context<'_>, command: Command<'_>);

    /// Carries out commands that follow each other directly. Compiled scripts call this, which
    /// saves a dynamic call for each command; the default hands each to `command`.
    fn commands(&mut self, cx: &mut Context<'_>, run: Commands<'_>) {
        for command in run {
            if !(cx.policy.skip_presentation && command.opcode().is_presentation()) {
                cx.offset = command.offset;
                self.command(cx, command);
            }
        }
    }

    /// Whether a condition holds, before any inversion. The default is no.
    fn test(&mut self, cx: &Context<'_>, query: Query) -> bool {
        false
    }

    /// The number that a condition compares. The default is 0.
    fn number(&mut self, cx: &Context<'_>, query: Query) -> i32 {
        0
    }

    /// One read of value 0. The default draws from the state's generator.
    fn random(&mut self, origin: Origin, generator: &mut Random) -> i32 {
        generator.draw()
    }

    /// Reads an expression operand. The default is 0.
    fn read(&mut self, cx: &Context<'_>, property: Property) -> i32 {
        0
    }

    /// Writes an expression's result. The default drops it.
    fn write(&mut self, cx: &mut Context<'_>, property: Property, number: i32) {}

    /// The id behind a code that only the engine knows, such as the current speaker. The default
    /// is nobody.
    fn character(&mut self, cx: &Context<'_>, word: CharacterWord) -> u16 {
        0
    }

    /// Whether a trigger has fired. The default is yes, so that no script waits for ever.
    fn trigger(&mut self, cx: &Context<'_>, trigger: &Trigger) -> bool {
        true
    }

    /// A script went wrong and is being ended. The others go on.
    fn fault(&mut self, cx: &Context<'_>, fault: Fault) {}

    /// A script tries to start or stop another.
    fn event(&mut self, cx: &mut Context<'_>, event: Event) {}

    /// The command at [`Context::origin`] is about to run. Called by scripts that were built with
    /// tracing, and by the interpreter after [`Machine::set_tracing`](super::Machine::set_tracing).
    fn trace(&mut self, cx: &Context<'_>) {}

    /// A script that was built with tracing says what it does: the line of `replay --explain`.
    fn explain(&mut self, line: &dyn core::fmt::Display) {}

    /// A tracing interpreter has evaluated the current command's condition.
    #[doc(hidden)]
    fn decided(&mut self, cx: &Context<'_>, holds: bool) {}

    /// While the machine traces: the current script starts or goes on, on either engine.
    #[doc(hidden)]
    fn entered(&mut self, cx: &Context<'_>) {}

    /// The shortcuts that this host allows. Read at the start of each call into the machine.
    fn policy(&self) -> Policy {
        Policy::new()
    }

    /// Lets a script sleep although its waiting loop issues this opcode.
    ///
    /// `Some(touched)` promises that during one call of [`Machine::run`](super::Machine::run) the
    /// command reads and writes no state but `touched`, and that repeating it has no other effect.
    fn repeatable(&self, opcode: Opcode) -> Option<&[Watch]> {
        None
    }
}

/// Promises by a host that let the runtime do less. The default promises nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub(super) skip_presentation: bool,
    pub(super) steady_answers: bool,
    pub(super) lasting: bool,
}

impl Policy {
    /// No promises.
    pub const fn new() -> Self {
        Self { skip_presentation: false, steady_answers: false, lasting: false }
    }

    /// The host has no use for commands whose opcode [`is_presentation`](Opcode::is_presentation).
    pub const fn skip_presentation(self, skip: bool) -> Self {
        Self { skip_presentation: skip, ..self }
    }

    /// During one call of [`Machine::run`](super::Machine::run), asking about a condition or a
    /// trigger has no effect, and the same question always gets the same answer.
    pub const fn steady_answers(self, steady: bool) -> Self {
        Self { steady_answers: steady, ..self }
    }

    /// Steady answers and [repeatable](Host::repeatable) commands hold from one run to the next,
    /// until the host calls [`Machine::wake`](super::Machine::wake) or [`Context::interrupt`].
    pub const fn lasting(self, lasting: bool) -> Self {
        Self { lasting, ..self }
    }

    #[inline]
    pub(super) fn skips(self, opcode: Opcode) -> bool {
        self.skip_presentation && opcode.is_presentation()
    }
}

/// What ended a script that went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// The command is not wholly inside the file.
    Bounds,
    /// One turn needed over 65,536 backward jumps and starts.
    Runaway,
}

impl fmt::Display for FaultKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FaultKind::Bounds => "bounds",
            FaultKind::Runaway => "runaway",
        })
    }
}

/// A script went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Fault {
    /// The script and command.
    pub origin: Origin,
    /// How.
    pub kind: FaultKind,
}

/// One script acting on another. A start may still fail, which the game does silently.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Event {
    /// It asks for a script to be started.
    #[non_exhaustive]
    Start {
        /// The kind of container.
        mode: StartMode,
        /// The script's number in it.
        number: u16,
        /// The new script's default character.
        character: Character,
        /// What the new script inherits.
        inherit: super::Inherit,
    },
    /// It ends, and asks for another script in its place.
    #[non_exhaustive]
    Chain {
        /// The kind of container.
        mode: StartMode,
        /// The script's number in it.
        number: u16,
        /// The new script's default character.
        character: Character,
    },
    /// It asks for a script to be stopped.
    #[non_exhaustive]
    Stop {
        /// The mode with which that script was started.
        mode: StartMode,
        /// The number with which it was started.
        number: u16,
        /// Whose script, in the modes where that matters.
        character: Option<Character>,
        /// The slot that matched.
        slot: Option<SlotId>,
    },
}
