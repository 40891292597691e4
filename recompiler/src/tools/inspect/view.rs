//! What a game adds to the views of one script.

use std::collections::{BTreeMap, BTreeSet};

use evrecomp_runtime::Offset;

use super::catalogue::Catalogue;
use crate::Diagnostic;
use crate::game::{Frontend, GameData, ScriptRef};
use crate::ir::{Function, Terminator};
use crate::pipeline::lifted;
use crate::text::printable;
use crate::tools::asm::{Assembly, Line, listing};

/// Gives a game `show` and the report.
///
/// The graph, the Rust, the line map and the coverage come from the pipeline, so `impl Inspect for
/// Toy {}` and `tools.offer::<dyn Viewer>(&Toy)` are enough. Each method makes the views better.
pub trait Inspect: Frontend + Sync {
    /// The caption of a way in that neither [`entries`](Self::entries) nor a yield explains.
    const OTHER_ENTRY: &'static str = "entry";

    /// The ways into a script, each with its caption in the graph. Of two for one command, the
    /// first counts. By default there is only the start.
    fn entries(view: &View<'_, Self>) -> Vec<(Offset, String)> {
        let start = view.script.pooled.map_or(view.function.resume_points[0].0, |pooled| pooled.1);
        vec![(start, "start".into())]
    }

    /// The script as text, with a line for each command that is `reached`. Any other line of the
    /// kind `Command` is reported as dead code.
    ///
    /// By default the lines are those of the game's [`Assembly`] or, without one, the IR's.
    fn lines(view: &View<'_, Self>, reached: &BTreeSet<Offset>) -> Vec<Line> {
        let (data, source) = (view.game.data, view.script.source);
        if data.game.tool::<dyn Assembly>().is_err() {
            return ir_lines(view.function, reached);
        }
        if view.script.pooled.is_none() {
            return listing(data.game, &data.sources[source], view.game.symbols);
        }
        let pool = view.game.listing(source);
        pool.labelled(reached.iter().filter_map(|at| Some((*at, pool.lines.get(at)?.clone()))))
    }

    /// What goes wrong, if this exit is a fault. The graph marks it, and the report lists it.
    fn fault(_exit: &Self::Exit) -> Option<String> {
        None
    }

    /// Warnings of commands that share bytes, which [`overlaps`](super::overlaps) finds.
    fn overlaps(_view: &View<'_, Self>, _reached: &BTreeSet<Offset>) -> Vec<(Offset, String)> {
        Vec::new()
    }

    /// Lifts a script of a pool whose scripts run through each other. Nothing is shown from a
    /// command on for which `stops` holds, so a lifter that ends there keeps the cost linear.
    fn lift_until(
        data: &GameData,
        script: &ScriptRef,
        _stops: &dyn Fn(Offset) -> bool,
    ) -> Result<Function<Self>, Diagnostic> {
        lifted(data, script)
    }
}

/// The script that [`Inspect`] is asked about.
#[non_exhaustive]
pub struct View<'a, G: Frontend> {
    /// The whole game, with the user's names.
    pub game: &'a Catalogue<'a>,
    /// Its name and place.
    pub script: &'a ScriptRef,
    /// Its source.
    pub parsed: G::Parsed<'a>,
    /// Its IR before any pass, with a block for each command.
    pub function: &'a Function<G>,
}

fn ir_lines<G: Frontend>(function: &Function<G>, reached: &BTreeSet<Offset>) -> Vec<Line> {
    let mut commands = BTreeMap::<_, Vec<_>>::new();
    for block in function.blocks.iter().filter(|block| reached.contains(&block.offset)) {
        let parts = commands.entry(block.offset).or_default();
        parts.extend(block.statements.iter().map(|statement| format!("{:?}", statement.op)));
        parts.push(match &block.terminator {
            Terminator::Goto(_) if !block.statements.is_empty() => continue,
            &Terminator::Goto(to) => format!("goto {}", function[to].offset),
            &Terminator::Branch { ref condition, then, otherwise } => {
                let (then, otherwise) = (function[then].offset, function[otherwise].offset);
                format!("if {condition} goto {then} else {otherwise}")
            }
            Terminator::Switch { key, .. } => format!("switch {key:?}"),
            leaving => leaving.to_string(),
        });
    }
    let line =
        |(at, parts): (Offset, Vec<_>)| Line::at(at.0 as usize, printable(&parts.join("; ")));
    commands.into_iter().map(line).collect()
}
