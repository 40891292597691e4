//! What verification asks of a game.

use evrecomp_runtime::Offset;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::plan::{Case, Difference, Edge, Script, Subject};
use super::story::Story;
use super::trial::Trial;

/// A part of a case: it is sent to the driver, and saved with a mismatch.
pub trait Data: Clone + Send + Sync + Serialize + DeserializeOwned + 'static {}

impl<T: Clone + Send + Sync + Serialize + DeserializeOwned + 'static> Data for T {}

pub type CaseOf<L> = Case<<L as Lockstep>::Entry, <L as Lockstep>::Setting>;
pub type ScriptOf<L> = Script<<L as Lockstep>::Entry, <L as Lockstep>::Setting>;

/// A game's two engines, side by side.
pub trait Lockstep: Send + Sync + 'static {
    /// How a case enters its script.
    type Entry: Data + Copy;
    /// One change to the state that a case's seed gives.
    type Setting: Data;

    /// The command at which a case begins, if its entry says so.
    fn start(entry: Self::Entry) -> Option<Offset>;

    /// How many scripts the compiled game has no code for.
    fn interpreted(&self) -> usize;

    /// Runs a case on both engines, with [`Trial::compare`] after each turn.
    fn run(
        &self,
        script: &Subject,
        case: &CaseOf<Self>,
        trial: &mut Trial<'_>,
    ) -> Result<(), Difference>;

    /// Further cases for a script, given each planned one and the last step that it steered.
    fn follow_up(&self, _ran: &[(&CaseOf<Self>, Option<Edge>)]) -> Vec<CaseOf<Self>> {
        Vec::new()
    }

    /// For `verify --patches`: what the interpreter and then the patched code do in the case's
    /// first stretch. `None` if the case is not of that kind, which leaves its edges missed.
    fn stories(&self, _script: &Subject, _case: &CaseOf<Self>) -> Option<[Story; 2]> {
        None
    }

    /// A setting in words, unless a story tells of it as an answer.
    fn describe(_setting: &Self::Setting) -> Option<String> {
        None
    }
}
