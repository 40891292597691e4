//! Runs compiled code in lockstep with the interpreter.
//!
//! The recompiler plans the cases. What they cover is measured here, on the interpreter's own
//! steps, so a wrong plan can lower the coverage but cannot raise it.

mod difference;
pub mod evd;
pub mod mm2;
mod plan;
mod search;
mod watchdog;

pub use plan::*;

use crate::AnyGame;

/// What one case showed.
#[derive(Default)]
struct Trial {
    /// The interpreter's steps in the script under test.
    edges: Vec<Edge>,
    /// How many of them were in the first slice, which the case's settings steer.
    steered: usize,
    difference: Option<Difference>,
}

/// A game's two engines, side by side.
trait Lockstep: Send + Sync + 'static {
    type Setting: Clone + Send + Sync + serde::Serialize + 'static;

    fn run(&self, script: &str, case: &Case<Self::Setting>) -> Trial;

    /// Further cases for a script, given each planned one and its last step.
    fn follow_up(&self, ran: &[(&Case<Self::Setting>, Option<Edge>)]) -> Vec<Case<Self::Setting>>;
}

/// Carries out a plan on all cores. `None` if the games and the plan are not of one kind.
pub fn run(
    compiled: AnyGame,
    interpreted: AnyGame,
    plan: Plan,
    progress: &dyn Fn(usize),
) -> Option<Report> {
    let (left_to_interpreter, findings) = match (compiled, interpreted, plan.scripts) {
        (AnyGame::Evd(compiled), AnyGame::Evd(interpreted), Scripts::Evd(scripts)) => {
            let left = compiled.interpreted().count()
                + interpreted.scripts().len().saturating_sub(compiled.scripts().len());
            (
                left,
                watchdog::check_all(
                    evd::Engines::new(compiled, interpreted),
                    scripts,
                    plan.effort,
                    progress,
                ),
            )
        }
        (AnyGame::Mm2(compiled), AnyGame::Mm2(interpreted), Scripts::Mm2(scripts)) => {
            let left = compiled.interpreted().count();
            (
                left,
                watchdog::check_all(
                    mm2::Engines { compiled, interpreted },
                    scripts,
                    plan.effort,
                    progress,
                ),
            )
        }
        _ => return None,
    };
    Some(Report { interpreted: left_to_interpreter, findings })
}
