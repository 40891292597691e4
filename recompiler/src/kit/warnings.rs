//! Warns of bad instructions, and of scripts that are named but missing.

use std::collections::{BTreeMap, HashSet};

use evrecomp_runtime::kit::ScriptId;

use super::code::{self, Exit, Op};
use super::{Kit, Language};
use crate::game::{Frontend, GameData};
use crate::ir::Terminator;
use crate::tools::check::{Check, FAULT_HELP};
use crate::{Diagnostic, Place};

impl<L: Language> Check for Kit<L> {
    fn warnings(&self, data: &GameData) -> Vec<Diagnostic> {
        let id = |source: usize, number: u16| source as u32 * Self::PER_SOURCE + u32::from(number);
        let known: HashSet<_> =
            data.scripts().iter().map(|it| id(it.source, it.number())).collect();
        let mut warnings = Vec::new();
        for (index, source) in data.sources.iter().enumerate() {
            let (parsed, mut found) = (Self::parsed(&source.bytes), BTreeMap::new());
            for script in Self::scripts(data, index, false) {
                // Compiling reports a source that is too large.
                let Ok(function) = parsed.lift(script.number(), &Default::default()) else { break };
                for block in &function.blocks {
                    let mut warn = |at, warning: Diagnostic| {
                        found.entry(at).or_insert_with(|| warning.in_script(&script.name));
                    };
                    if let Terminator::Return(Exit::Fault(cause, at)) = block.terminator {
                        warn(at, Diagnostic::warning("fault", cause.to_string()).help(FAULT_HELP));
                    }
                    let stated = block.statements.iter().filter_map(|it| match &it.op {
                        Op::Call(call, _) => Some(call),
                        _ => None,
                    });
                    let calls = stated.chain(code::lifted_call(&block.terminator));
                    let named = calls.flat_map(|call| call.numbers(ScriptId::ABOUT));
                    // A source that is not there at all may just have been left out of the input.
                    let is_near = |it: &u32| {
                        let source = data.sources.get((it / Self::PER_SOURCE) as usize);
                        source.is_some_and(|source| !source.bytes.is_empty())
                    };
                    for missing in named.filter(|it| is_near(it) && !known.contains(it)) {
                        let cause =
                            format!("this names the script {missing}, which the game lacks");
                        let help = "starting that script is a fault";
                        warn(block.offset, Diagnostic::warning("no-script", cause).help(help));
                    }
                }
            }
            warnings.extend(found.into_iter().map(|(at, warning)| {
                let place = u64::try_from(at.0).ok().map(Place::Offset);
                Diagnostic { place, ..warning.in_file(&source.origin) }
            }));
        }
        warnings
    }
}
