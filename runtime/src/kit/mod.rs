//! The runtime of a game that is added with the kit (`docs/adding-a-game.md`).
//!
//! The game's crate describes its machine with [`machine!`](crate::machine) and writes a reference
//! interpreter. It gets a typed host, and these types under their plain names:
//!
//! | Type | Is |
//! |---|---|
//! | [`Game`] | The scripts, compiled or interpreted, by number |
//! | [`State`] | Every cell that scripts read and write |
//! | [`Thread`] | A script and where it goes on: plain data, which the port keeps |
//! | [`Context`] | What the host is given during a call |

#[doc(hidden)]
pub mod compiled;
mod declare;
mod fault;
mod game;
mod host;
mod reader;
#[cfg(feature = "save")]
mod save;
mod script;
mod stack;
mod state;
pub mod table;

use alloc::vec::Vec;

pub use fault::{Cause, Fault};
pub use game::{Game, Status, Thread};
pub use host::{Answer, AnyHost, Call, Context, MOST_ARGUMENTS};
pub use reader::Reader;
pub use script::{Exit, MOST_VALUES, Original, Script, step};
pub use stack::Stack;
pub use state::{Place, State};
use table::Table;

/// A script machine. [`machine!`](crate::machine) implements this.
pub trait Machine: Bytecode + 'static {
    /// Its cells, ids and commands.
    const TABLE: &'static Table;
    /// The game's `dyn Host`.
    type Host<'a>: ?Sized;
    /// Values that last for one slice.
    type Locals: Default;

    #[doc(hidden)]
    type Cells: Clone + Eq + Send + Sync;
    #[doc(hidden)]
    const ZEROED: Self::Cells;
    #[doc(hidden)]
    fn bank(cells: &Self::Cells, index: usize) -> &[u32];
    #[doc(hidden)]
    fn bank_mut(cells: &mut Self::Cells, index: usize) -> &mut [u32];
    #[doc(hidden)]
    fn host<'a>(any: &'a mut AnyHost<'_, Self>) -> &'a mut Self::Host<'a>;
    #[doc(hidden)]
    fn dispatch(script: &mut Script<'_, Self>, number: u16, arguments: &[u32]) -> Option<u32>;
    #[doc(hidden)]
    fn trace(script: &mut Script<'_, Self>, at: crate::Offset);
}

/// What a machine's author writes by hand: where scripts start, and the reference interpreter.
pub trait Bytecode: Sized {
    /// Script `n` of source `s` has the [`ScriptId`] `s * SCRIPTS_PER_SOURCE + n`.
    const SCRIPTS_PER_SOURCE: u16;

    /// The scripts of a source, by rising number, each with the byte at which it starts.
    fn scripts(code: &[u8]) -> Vec<(u16, usize)>;

    /// Runs one slice from where `code` stands. A suspended script goes on where `code` is left.
    ///
    /// Call [`Script::step`] before each instruction.
    fn interpret<const TRACE: bool>(
        script: &mut Script<'_, Self>,
        code: &mut Reader<'_>,
    ) -> Result<Status, Cause>
    where
        Self: Machine;
}

crate::id! {
    /// The number by which a script is started.
    ScriptId "script" None, {}
}
