//! Plans an EVD script by symbolic execution.
//!
//! A host may write anything in an engine command, so a branch depends only on the code since the
//! last such command or resume point. Those stretches are short, which keeps the solver simple.

mod cost;
mod explore;
mod path;
mod refute;
mod seeks;
mod solve;
mod term;

use cost::TooCostly;
use evrecomp_headless::games::evd::lockstep::{Case, Engines, Entry};
use evrecomp_headless::verify::{Script, ScriptOf, Target};

use super::dialect::{Exit, Op};
use super::{Evd, File, lift};
use crate::game::ScriptRef;
use crate::input::GameData;
use crate::ir::{Block, Terminator};
use crate::pipeline::Instrumentation;
use crate::tools::driver::Linkage;
use crate::tools::verify::edges::{Ends, edges};
use crate::tools::verify::{Options, Planner, Verification};
use crate::{Diagnostic, Place};

/// The most edges that the seeks of a script may have in all.
const MOST_SEEK_EDGES: usize = 1 << 17;

/// Offers verification, and the driver programs that it needs.
pub fn tools(tools: &mut crate::Tools<'_>) {
    tools.offer(&const { Verification::of::<Evd>() });
    tools.offer(&Linkage { entry: "evrecomp_headless::games::evd::serve", crates: &[] });
}

impl Ends for Evd {
    fn target(exit: &Exit) -> Target {
        if let Exit::Fault(_) = exit { Target::Fault } else { Target::End }
    }

    /// Whatever draws on the budget can find it used up.
    fn can_fault(block: &Block<Evd>) -> bool {
        block.statements.iter().any(|statement| matches!(statement.op, Op::Spend | Op::Start(..)))
            || matches!(block.terminator, Terminator::Return(Exit::Chain(_)))
    }
}

impl Planner for Evd {
    type Lockstep = Engines;

    fn script(
        data: &GameData,
        script: &ScriptRef,
        options: &Options,
    ) -> Result<ScriptOf<Engines>, Diagnostic> {
        let source = &data.sources[script.source];
        let file = File::parse_for_lifting(&source.bytes)
            .map_err(|error| error.in_file(&source.origin))?;
        let refuse = |cause: String, remedy: &str| {
            let help =
                format!("{remedy}, or check the other scripts with `--skip {}`", source.name);
            Diagnostic::error("too-large", cause).in_file(&source.origin).help(help)
        };
        let function = lift(&file, &Instrumentation::default(), MOST_SEEK_EDGES);
        if function
            .blocks
            .iter()
            .flat_map(|block| &block.statements)
            .any(|statement| matches!(statement.op, Op::TableSeek { .. }))
        {
            let cause = format!(
                "its seeks have over {MOST_SEEK_EDGES} edges, or one has over {}, which is more than \
             is verified",
                MOST_SEEK_EDGES / 8
            );
            return Err(refuse(cause, "give the script fewer seeks or markers"));
        }
        let mut rng = options.rng(&source.name);
        let (mut cases, impossible) =
        explore::explore(&function, options.effort, &mut rng).map_err(|TooCostly(block)| {
            let cause = format!(
                "the code here runs on for so long without a yield that its cases would take over \
                 {} steps and {} for each command, which is more than is verified",
                cost::STEPS,
                cost::STEPS_PER_COMMAND
            );
            refuse(cause, "add a `yield` every few hundred commands")
                .at(Place::Offset(function[block].offset.0.max(0) as u64))
        })?;
        cases.sort_by_key(|case| case.entry);
        cases.push(Case { entry: Entry::Play, seed: rng.u64(..), settings: Vec::new() });
        let edges = edges(&function, |block, index| !impossible.contains(&(block, index)));
        Ok(Script { subject: script.subject(), edges, cases, hints: Vec::new() })
    }
}
