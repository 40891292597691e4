//! The macro that turns one description of a machine into its types, host and table.

/// Declares a script machine, at the root of the game's runtime crate.
///
/// ```
/// use evrecomp_runtime::kit::{Bytecode, Reader};
///
/// evrecomp_runtime::machine! {
///     /// The machine, with its short name.
///     Toy "toy";
///     cells {
///         /// A type of cell: what users call it, how wide it is and how many there are.
///         Var "variable" [u16; 64] { GOLD = 0, WEAPON = 1 => Item }
///     }
///     ids {
///         /// Another type of number.
///         Item "item" { SWORD = 1 }
///     }
///     locals {}
///     commands {
///         /// Its number, its flow, and what the engine reads and writes.
///         0 go buy(item: Item, price: u32) reads [Var 0] writes [Var 0..=1];
///         /// The other flows are `wait` and `maybe`.
///         1 value roll(sides: u32);
///     }
/// }
///
/// impl Bytecode for Toy {
///     // ...
/// #   const SCRIPTS_PER_SOURCE: u16 = 1;
/// #   fn scripts(_: &[u8]) -> Vec<(u16, usize)> { vec![(0, 0)] }
/// #   fn interpret<const TRACE: bool>(_: &mut Script<'_>, _: &mut Reader<'_>) -> Result<Status, Cause> {
/// #       Ok(Status::Ended)
/// #   }
/// }
/// # fn main() {}
/// ```
///
/// `=> Item` says what a cell holds, so that its values are shown by name. `[u16; 57] step 2`
/// numbers the cells 0, 2, 4 and so on. A local is a `u32` that is 0 when a slice begins.
/// [`Flow`](crate::kit::table::Flow) explains the flows.
///
/// Beside the types named there, this defines `Host`, `Commands`, `Command`, `Locals`, and the
/// [kit's types](crate::kit) for this machine.
#[macro_export]
macro_rules! machine {
    (
        $(#[$about:meta])* $machine:ident $id:literal;
        cells {$(
            $(#[$bank_about:meta])*
            $bank:ident $bank_word:literal [$width:ty; $count:literal] $(step $step:literal)?
            { $($bank_names:tt)* }
        )+}
        ids {$( $(#[$kind_about:meta])* $kind:ident $kind_word:literal $kind_names:tt )*}
        locals {$( $(#[$local_about:meta])* $local:ident ),* $(,)?}
        commands {$(
            $(#[doc = $doc:literal])*
            $number:literal $flow:ident $command:ident ($($parameter:ident: $type:ty),*)
            $(reads [$($read:ident $read_first:literal $(..= $read_last:literal)?),+])?
            $(writes [$($write:ident $write_first:literal $(..= $write_last:literal)?),+])?;
        )+}
    ) => {
        pub use $crate::kit::{Answer, Call, Cause, Exit, Fault, ScriptId, Status, Thread, step};
        pub use $crate::{Hook, Offset, Position, Resume, include_game};

        $(#[$about])*
        #[derive(Clone, Copy, Debug)]
        pub struct $machine;

        /// The scripts, compiled or interpreted.
        pub type Game = $crate::kit::Game<$machine>;
        /// The scripts of a recompiled game, or of one shard of it.
        pub type Scripts = $crate::kit::compiled::Scripts<$machine>;
        /// Generated code builds them as a tuple struct, which an alias does not allow.
        #[doc(hidden)]
        #[allow(non_snake_case)]
        pub const fn Scripts(sources: &'static [(usize, &'static str, &'static compiled::Source)]) -> Scripts {
            $crate::kit::compiled::Scripts(sources)
        }
        /// Every cell.
        pub type State = $crate::kit::State<$machine>;
        /// What the host is given during a call.
        pub type Context<'a> = $crate::kit::Context<'a, $machine>;
        /// A running script: what generated functions, patches and hooks are given.
        pub type Script<'a> = $crate::kit::Script<'a, $machine>;
        /// The compiled script that a patch replaces.
        pub type Original = $crate::kit::Original<$machine>;

        $(
            $crate::id! {
                $(#[$bank_about])* $bank $bank_word
                Some(<$bank as $crate::kit::Place<$machine>>::CELLS), { $($bank_names)* }
            }

            impl $crate::kit::Place<$machine> for $bank {
                const CELLS: $crate::kit::table::Cells = $crate::kit::table::Cells {
                    count: $count,
                    step: [$($step,)? 1][0],
                    max: <$width>::MAX as u32,
                };

                #[inline]
                fn bank(cells: &Cells) -> &[u32] {
                    &cells.$bank
                }

                #[inline]
                fn bank_mut(cells: &mut Cells) -> &mut [u32] {
                    &mut cells.$bank
                }
            }
        )+
        $( $crate::id! { $(#[$kind_about])* $kind $kind_word None, $kind_names } )*

        #[doc(hidden)]
        #[derive(Clone, PartialEq, Eq)]
        #[allow(non_snake_case)]
        pub struct Cells { $($bank: [u32; $count],)+ }

        /// The values that last for one slice.
        #[derive(Clone, Copy, Debug, Default)]
        pub struct Locals { $($(#[$local_about])* pub $local: u32,)* }

        /// The commands, each with its number.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(non_camel_case_types)]
        pub enum Command { $($(#[doc = $doc])* $command = $number,)+ }

        /// The game's engine, as scripts see it. Each command that has no method goes to `call`.
        #[allow(unused_variables, clippy::too_many_arguments)]
        pub trait Host {
            /// Any command without a method. The result is its value or, where the host decides,
            /// not 0 to suspend the script. It means nothing for the other commands.
            fn call(&mut self, cx: &mut Context<'_>, call: Call<'_>) -> u32 {
                0
            }

            /// The statement at this offset is about to run, in code that is traced.
            fn trace(&mut self, cx: &mut Context<'_>, at: $crate::Offset) {}

            $(
                $(#[doc = $doc])*
                fn $command(
                    &mut self,
                    cx: &mut Context<'_>,
                    $($parameter: $type),*
                ) -> $crate::flow!(answer $flow) {
                    let arguments = [$($crate::kit::table::Id::number($parameter)),*];
                    let row = &COMMANDS[Row::$command as usize];
                    let answer = cx.forward(row, &arguments, |cx, call| self.call(cx, call));
                    $crate::flow!(from_number $flow answer)
                }
            )+
        }

        impl Host for $crate::kit::AnyHost<'_, $machine> {
            fn call(&mut self, cx: &mut Context<'_>, call: Call<'_>) -> u32 {
                (self.call)(cx, call)
            }

            fn trace(&mut self, cx: &mut Context<'_>, at: $crate::Offset) {
                cx.stop_after(100_000);
                (self.trace)(cx, at)
            }
        }

        /// The commands as methods of a running script. One that waits also takes where to go on,
        /// and its result must be returned.
        #[allow(clippy::too_many_arguments)]
        pub trait Commands {
            /// A command with any arguments. The result is its value, or 1 if the script must
            /// suspend.
            fn call(&mut self, command: Command, arguments: &[u32]) -> u32;

            /// Tells the host that the statement at this offset is about to run.
            fn trace(&mut self, at: i32);

            $( $crate::flow! { declare $flow $(#[doc = $doc])* $command($($parameter: $type),*) } )+
        }

        impl Commands for Script<'_> {
            fn call(&mut self, command: Command, arguments: &[u32]) -> u32 {
                self.irregular(command as u16, arguments).expect("a call has too many arguments")
            }

            fn trace(&mut self, at: i32) {
                self.host.trace(&mut self.cx, $crate::Offset(at));
            }

            $( $crate::flow! { define $flow $command($($parameter: $type),*) } )+
        }

        /// Each command's index in the table.
        #[allow(non_camel_case_types)]
        enum Row { $($command,)+ }

        static COMMANDS: [$crate::kit::table::Command; [$($number),+].len()] = [$(
            $crate::kit::table::Command {
                number: $number,
                name: stringify!($command),
                doc: concat!($($doc),*).trim_ascii(),
                parameters: &[$(
                    (stringify!($parameter), <$type as $crate::kit::table::Id>::KIND)
                ),*],
                flow: $crate::flow!(variant $flow),
                reads: &[$($(($read::ABOUT, $read_first..=[$($read_last,)? $read_first][0])),+)?],
                writes: &[$($(
                    ($write::ABOUT, $write_first..=[$($write_last,)? $write_first][0])
                ),+)?],
            },
        )+];

        impl $crate::kit::Machine for $machine {
            const TABLE: &'static $crate::kit::table::Table = &$crate::kit::table::Table {
                id: $id,
                banks: &[$($bank::ABOUT),+],
                ids: &[$($kind::ABOUT),*],
                locals: &[$(stringify!($local)),*],
                commands: &COMMANDS,
            };
            type Host<'a> = dyn Host + 'a;
            type Locals = Locals;
            type Cells = Cells;
            const ZEROED: Cells = Cells { $($bank: [0; $count],)+ };

            fn bank(cells: &Cells, index: usize) -> &[u32] {
                [$(&cells.$bank[..]),+][index]
            }

            fn bank_mut(cells: &mut Cells, index: usize) -> &mut [u32] {
                [$(&mut cells.$bank[..]),+].into_iter().nth(index).expect("there is no such bank")
            }

            fn host<'a>(any: &'a mut $crate::kit::AnyHost<'_, Self>) -> &'a mut (dyn Host + 'a) {
                any
            }

            #[inline(always)]
            fn dispatch(s: &mut Script<'_>, number: u16, arguments: &[u32]) -> Option<u32> {
                match (number, arguments) {
                    $(($number, &[$($parameter),*]) => Some($crate::flow!(
                        to_number $flow s.host.$command(
                            &mut s.cx,
                            $($crate::kit::table::Id::from_number($parameter)),*
                        )
                    )),)+
                    _ => s.irregular(number, arguments),
                }
            }

            fn trace(s: &mut Script<'_>, at: $crate::Offset) {
                s.host.trace(&mut s.cx, at);
            }
        }

        /// What generated code is made of.
        #[doc(hidden)]
        pub mod compiled {
            pub use $crate::kit::compiled::prelude::*;

            pub use super::{Command, Commands, Script, $($bank,)+ $($kind,)*};

            pub type Function = $crate::kit::compiled::Function<super::$machine>;
            pub type Patch = $crate::kit::compiled::Patch<super::$machine>;
            pub type Source = $crate::kit::compiled::Source<super::$machine>;
        }
    };
}

/// A type of number, with its constants.
#[doc(hidden)]
#[macro_export]
macro_rules! id {
    (
        $(#[$about:meta])* $kind:ident $word:literal $cells:expr,
        {$( $(#[$name_about:meta])* $name:ident = $number:literal $(=> $holds:ty)? ),* $(,)?}
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $kind(pub u32);

        impl $kind {
            $(
                $(#[$name_about])*
                #[doc = concat!("(", $word, " ", $number, ")")]
                pub const $name: $kind = $kind($number);
            )*

            /// This type's row of the machine's table.
            pub const ABOUT: &'static $crate::kit::table::Kind = &$crate::kit::table::Kind {
                type_name: stringify!($kind),
                word: $word,
                plural: concat!($word, "s"),
                cells: $cells,
                names: &[$($crate::kit::table::Name {
                    name: stringify!($name),
                    number: $number,
                    holds: [$(<$holds as $crate::kit::table::Id>::KIND,)? None][0],
                }),*],
            };
        }

        impl $crate::kit::table::Id for $kind {
            const KIND: Option<&'static $crate::kit::table::Kind> = Some($kind::ABOUT);

            #[inline]
            fn from_number(number: u32) -> Self {
                $kind(number)
            }

            #[inline]
            fn number(self) -> u32 {
                self.0
            }
        }
    };
}

/// What differs between the flows: each one's types, and the conversions between them.
#[doc(hidden)]
#[macro_export]
macro_rules! flow {
    (variant go) => { $crate::kit::table::Flow::Go };
    (variant value) => { $crate::kit::table::Flow::Value };
    (variant wait) => { $crate::kit::table::Flow::Wait };
    (variant maybe) => { $crate::kit::table::Flow::Maybe };
    (declare wait $(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty),*)) => {
        $(#[$doc])* fn $name(&mut self, $($parameter: $type,)* resume: u32) -> $crate::kit::Exit;
    };
    (declare $flow:ident $(#[$doc:meta])* $name:ident($($parameter:ident: $type:ty),*)) => {
        $(#[$doc])* fn $name(&mut self, $($parameter: $type),*) -> $crate::flow!(answer $flow);
    };
    (define wait $name:ident($($parameter:ident: $type:ty),*)) => {
        #[inline]
        fn $name(&mut self, $($parameter: $type,)* resume: u32) -> $crate::kit::Exit {
            self.host.$name(&mut self.cx, $($parameter),*);
            $crate::kit::Exit::Yield(resume)
        }
    };
    (define $flow:ident $name:ident($($parameter:ident: $type:ty),*)) => {
        #[inline]
        fn $name(&mut self, $($parameter: $type),*) -> $crate::flow!(answer $flow) {
            self.host.$name(&mut self.cx, $($parameter),*)
        }
    };
    (answer value) => { u32 };
    (answer maybe) => { $crate::kit::Answer };
    (answer $flow:ident) => { () };
    (from_number value $number:ident) => { $number };
    (from_number maybe $number:ident) => {
        if $number == 0 { $crate::kit::Answer::Continue } else { $crate::kit::Answer::Suspend }
    };
    (from_number $flow:ident $number:ident) => {{ let _ = $number; }};
    (to_number go $call:expr) => {{ $call; 0 }};
    (to_number value $call:expr) => { $call };
    (to_number wait $call:expr) => {{ $call; 1 }};
    (to_number maybe $call:expr) => { $call as u32 };
}
