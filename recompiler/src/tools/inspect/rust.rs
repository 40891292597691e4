//! One script's share of the generated code.

use std::collections::{BTreeMap, HashSet};

use evrecomp_runtime::Offset;

use super::{Catalogue, Lifted, ScriptIndex};
use crate::config::Config;
use crate::games::evd;
use crate::games::mm2::Mm2;
use crate::ir::{Function, Terminator};
use crate::pipeline::{Options, compile_sources};
use crate::{Error, Game, passes};

/// The script as `evrecomp build` writes it.
pub fn rust(game: &Catalogue<'_>, config: &Config, script: ScriptIndex) -> Result<String, Error> {
    let script = &game.scripts[script.0];
    let compiled =
        compile_sources(game.data, config, &Options::default(), [script.source], &|| ())?;
    let mut excerpts = excerpts(game.data.game, &compiled.units[0].module.text);
    Ok(excerpts.remove(&(script.number() as u8)).unwrap_or_default())
}

/// By a script's number: an EVD module without its preamble, or its functions in an MM2 module.
pub(crate) fn excerpts(game: Game, module: &str) -> BTreeMap<u8, String> {
    if game == Game::Evd {
        let is_preamble = |line: &&str| {
            line.trim().is_empty() || line.starts_with("//") || line.starts_with("use ")
        };
        return [(0, module.split_inclusive('\n').skip_while(is_preamble).collect())].into();
    }
    let number =
        |line: &str| line.strip_prefix("fn script_")?.split(['(', '_']).next()?.parse().ok();
    let (mut excerpts, mut item) = (BTreeMap::<_, String>::new(), String::new());
    for line in module.split_inclusive('\n') {
        item.push_str(line);
        let is_outermost = !line.starts_with([' ', '/']);
        if is_outermost && line.trim_end().ends_with(['}', ';']) {
            if let Some(number) = item.lines().find_map(number) {
                let excerpt = excerpts.entry(number).or_default();
                excerpt.push_str(if excerpt.is_empty() { item.trim_start() } else { &item });
            }
            item.clear();
        }
    }
    excerpts
}

/// Each test that was joined into `&&` or `||`, with the offset in that condition's comment.
pub(crate) fn joined_tests(lifted: &Lifted<'_>) -> Vec<(Offset, Offset)> {
    match lifted {
        Lifted::Evd(_, function) => {
            let mut function = function.clone();
            evd::optimize(&mut function);
            let tests = function.blocks.iter().flat_map(|block| {
                block.terminator.tests().into_iter().map(|test| (test.at, block.last_offset))
            });
            tests.filter(|(test, first)| test != first).collect()
        }
        Lifted::Mm2(_, function) => absorbed_branches(function),
    }
}

/// MM2's tests carry no offset. A joined one is a branch that is gone after the passes, and that
/// the condition's first test led to without an effect between them.
fn absorbed_branches(lifted: &Function<Mm2>) -> Vec<(Offset, Offset)> {
    let mut simplified = lifted.clone();
    passes::simplify(&mut simplified);
    let with_tests = |least: usize| -> HashSet<_> {
        let blocks = simplified.blocks.iter().filter(|b| b.terminator.tests().len() >= least);
        blocks.map(|block| block.last_offset).collect()
    };
    let (kept, firsts) = (with_tests(1), with_tests(2));
    let (mut joined, mut seen) = (Vec::new(), HashSet::new());
    for first in lifted.blocks.iter().filter(|block| firsts.contains(&block.offset)) {
        let mut pending: Vec<_> = first.terminator.successors().collect();
        while let Some(id) = pending.pop() {
            let block = &lifted[id];
            if block.statements.is_empty() && !kept.contains(&block.offset) && seen.insert(id) {
                if let Terminator::Branch { .. } = block.terminator {
                    joined.push((block.offset, first.offset));
                }
                pending.extend(block.terminator.successors());
            }
        }
    }
    joined
}
