//! Might and Magic II: the party and its world, the scanner, and the [`Host`] trait.
//!
//! A port makes a [`Machine`] from its [`Game`] and calls [`Machine::scan`] when the party comes
//! to a cell with an event. A script that needs the player returns a [`Request`], and the port
//! goes on with [`Machine::resume`] when it has the [`Answer`]. With the game's maps, [`world`]
//! does that and the rest of the main loop.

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
mod members;
mod names;
mod party;
mod questions;
mod release;
mod request;
#[cfg(feature = "save")]
mod save;
mod script;
mod state;
pub mod world;

pub use compiled::Scripts;
pub use fault::{Error, Failed, Fault, FaultKind, Origin};
pub use field::{Bits, Field};
pub use game::Game;
pub use host::{Host, Random, TextStyle};
pub use ids::{
    Class, Facing, Item, Monster, Quality, Race, RecordId, Service, Sex, Skill, Spell, Status,
    Variable,
};
pub use machine::Machine;
pub use members::Who;
pub use names::Named;
pub use release::Release;
pub use request::{Answer, Request, Step};
pub use script::{Exit, Original, Outcome, Script};
pub use state::{Loot, LootItem, Member, State};
