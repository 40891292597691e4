//! Radiata Stories: the state that scripts share, the 48-slot scheduler, and the [`Host`] trait.
//!
//! A port makes a [`Machine`] from its [`Game`], starts scripts in it, and calls
//! [`Machine::frame`] once a frame with its [`Host`].

mod address;
pub mod buttons;
mod character;
mod command;
#[doc(hidden)]
pub mod compiled;
mod context;
#[doc(hidden)]
pub mod explain;
mod game;
mod host;
#[cfg(feature = "interpreter")]
mod interpreter;
mod launch;
mod machine;
mod object_name;
mod opcode;
mod query;
#[cfg(feature = "interpreter")]
mod rig;
#[cfg(feature = "save")]
mod save;
mod scheduler;
mod script;
#[doc(hidden)]
pub mod shift_jis;
mod sleep;
mod slot;
mod slots;
mod state;
mod still;
#[doc(hidden)]
#[allow(missing_docs, reason = "it serves our own tools")]
pub mod table;

pub use address::{Address, NoAddress, StartMode};
pub use character::{Character, CharacterWord};
pub use command::{Command, Commands, RawCommand};
pub use compiled::Scripts;
pub use context::{Context, Origin};
pub use game::{Game, ScriptId};
pub use host::{Event, Fault, FaultKind, Host, Policy};
pub use launch::{Inherit, Launch};
pub use machine::{Activity, Machine, ScheduleStep, Start};
pub use object_name::ObjectName;
pub use opcode::Opcode;
pub use query::{Domain, Property, Query, Trigger};
pub use script::{Exit, Original, Script};
pub use sleep::Watch;
pub use slot::{Slot, SlotId, Vector};
pub use state::{Flag, Random, State, Value};
pub use table::{CommandView, QueryView, TriggerView, actions};
