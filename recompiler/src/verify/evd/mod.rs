//! Plans an EVD script by symbolic execution.
//!
//! A host may write anything in an engine command, so a branch depends only on the code since the
//! last such command or resume point. Those stretches are short, which keeps the solver simple.

mod explore;
mod path;
mod refute;
mod solve;
mod term;

use evrecomp_headless::verify::evd::Setting;
use evrecomp_headless::verify::{Case, Entry, Script, Target};

use super::Options;
use super::edges::{Ends, edges};
use crate::Diagnostic;
use crate::frontend::Instrumentation;
use crate::frontend::evd::dialect::{Exit, Op};
use crate::frontend::evd::{Evd, File, lift};
use crate::input::Source;
use crate::ir::{Block, Terminator};

/// The most edges that the seeks of a script may have in all.
const MOST_SEEK_EDGES: usize = 1 << 20;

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

pub fn plan(source: &Source, options: &Options) -> Result<Script<Setting>, Diagnostic> {
    let file = File::parse(&source.bytes).map_err(|error| error.in_file(&source.origin))?;
    let function = lift(&file, &Instrumentation::default(), MOST_SEEK_EDGES);
    if function
        .blocks
        .iter()
        .flat_map(|block| &block.statements)
        .any(|statement| matches!(statement.op, Op::TableSeek { .. }))
    {
        let cause = format!(
            "its seeks have over {MOST_SEEK_EDGES} edges, which is more than can be verified"
        );
        return Err(Diagnostic::error("too-large", cause)
            .in_file(&source.origin)
            .help("check the other scripts with --filter"));
    }
    let mut rng = options.rng(&source.name);
    let (mut cases, impossible) = explore::explore(&function, options.effort, &mut rng);
    cases.sort_by_key(|case| case.entry);
    cases.push(Case { entry: Entry::Play, seed: rng.u64(..), settings: Vec::new() });
    let edges = edges(&function, |block, index| !impossible.contains(&(block, index)));
    Ok(Script { name: source.name.clone(), edges, cases, hints: Vec::new() })
}
