//! Might and Magic II: the party and its world, the scanner, and the [`Host`] trait.
//!
//! A port makes a [`Machine`] from its [`Game`] and calls [`Machine::scan`] when the party comes
//! to a cell with an event. A script that needs the player returns a [`Request`], and the port
//! goes on with [`Machine::resume`] when it has the [`Answer`].

#[doc(hidden)]
pub mod compiled;
#[doc(hidden)]
pub mod explain;
mod fault;
mod field;
mod game;
mod host;
mod ids;
#[cfg(feature = "interpreter")]
mod interpreter;
mod machine;
mod party;
mod release;
mod request;
#[cfg(feature = "save")]
mod save;
mod script;
mod state;

pub use compiled::Scripts;
pub use fault::{Error, Failed, Fault, FaultKind, Origin};
pub use field::Field;
pub use game::Game;
pub use host::{Host, Random, TextStyle};
pub use ids::{Facing, Item, RecordId, Variable};
pub use machine::Machine;
pub use release::Release;
pub use request::{Answer, Request, Step};
pub use script::{Exit, Original, Outcome, Script};
pub use state::{Loot, LootItem, Member, State};
