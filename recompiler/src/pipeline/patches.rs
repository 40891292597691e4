//! Matches the configuration's symbols, patches and hooks with the game's scripts.

use std::collections::BTreeMap;

use evrecomp_runtime::{ContentHash, Offset};

use crate::config::{Config, Patch, Symbols};
use crate::emit::Replacement;
use crate::game::{Frontend, GameData, ScriptRef};
use crate::ir::Function;
use crate::{Diagnostic, Error, Style};

/// Each unknown name is compared with every script's, so a configuration for another game stops here.
const MAX_ERRORS: usize = 20;

pub struct Patches<'a> {
    config: &'a Config,
    /// By source, script number and, for a hook, offset.
    all: BTreeMap<(usize, u16, Option<Offset>), &'a Patch>,
}

impl<'a> Patches<'a> {
    pub fn resolve(data: &GameData, config: &'a Config) -> Result<Self, Error> {
        let (mut patches, mut errors) = (BTreeMap::new(), Vec::new());
        let find = |name: &str, symbols: &Symbols, place| {
            let located = |error: Diagnostic| Diagnostic {
                help: error.help,
                ..config.error(error.code, place, error.cause)
            };
            data.script(name, symbols).map_err(located)
        };
        if !config.for_a_part {
            let symbols = config.symbols.scripts().iter();
            let unknown = symbols
                .filter_map(|entry| find(&entry.script, &Symbols::default(), entry.place).err());
            errors.extend(unknown.take(MAX_ERRORS));
        }
        for patch in &config.patches {
            if errors.len() == MAX_ERRORS {
                break;
            }
            let added = find(&patch.script, &config.symbols, patch.place).and_then(|script| {
                let (hash, name) = (ContentHash::of(&data.sources[script.source].bytes), &script.name);
                let refuse = |cause, help| Err(config.error("patch", patch.place, cause).help(help));
                match patch.hash {
                    None => refuse(format!("nothing says which version of {name} this is for"), format!("add hash = \"{hash}\"")),
                    Some(expected) if expected != hash => refuse(
                        format!("this was written for {name} with hash {expected}, but the game's has {hash}"),
                        "use the game data that it was written for, or check it against this script and change `hash`".into(),
                    ),
                    _ if patches.insert((script.source, script.number(), patch.offset), patch).is_some() => {
                        refuse(format!("{name} already has a function there"), "let one function call both".into())
                    }
                    _ => Ok(()),
                }
            });
            errors.extend(added.err());
        }
        for (&(source, number, offset), hook) in &patches {
            let patch = patches.get(&(source, number, None));
            if offset.is_some() && patch.is_some_and(|patch| patch.style == Style::Source) {
                let cause =
                    format!("{} is in source style, so this hook would never run", hook.script);
                let help = "call its function from the script, and remove this entry";
                errors.push(config.error("patch", hook.place, cause).help(help));
            }
        }
        if errors.is_empty() {
            Ok(Patches { config, all: patches })
        } else {
            Err(Error::Input(errors))
        }
    }

    pub fn touches(&self, source: usize) -> bool {
        self.all.range((source, 0, None)..(source + 1, 0, None)).next().is_some()
    }

    /// The function that replaces a script.
    pub fn replacement(&self, script: &ScriptRef) -> Option<Replacement<'a>> {
        let patch = self.all.get(&(script.source, script.number(), None))?;
        Some(Replacement { path: &patch.function, style: patch.style })
    }

    /// The path of the function that is called at each offset.
    pub fn hooks(&self, script: &ScriptRef) -> BTreeMap<Offset, String> {
        self.hooks_in(script).map(|(offset, hook)| (offset, hook.function.clone())).collect()
    }

    fn hooks_in(&self, script: &ScriptRef) -> impl Iterator<Item = (Offset, &'a Patch)> {
        let key = |offset| (script.source, script.number(), offset);
        let all = self.all.range(key(None)..=key(Some(Offset(i32::MAX))));
        all.filter_map(|(key, &patch)| Some((key.2?, patch)))
    }

    /// An error for each hook that lifting has not woven into `function`.
    pub fn stray_hooks<G: Frontend>(
        &self,
        script: &ScriptRef,
        function: &Function<G>,
    ) -> Vec<Diagnostic> {
        let woven = |offset| {
            let blocks = function.blocks.iter().filter(|block| block.offset == offset);
            blocks.flat_map(|block| block.terminator.tests()).any(G::is_hook)
        };
        let error = |(offset, hook): (Offset, &Patch)| {
            let cause = format!("{} has no command at {offset} that can run", hook.script);
            let help = "`evrecomp show --as asm` gives the offsets";
            self.config.error("patch", hook.place, cause).help(help)
        };
        self.hooks_in(script).filter(|&(offset, _)| !woven(offset)).map(error).collect()
    }
}
