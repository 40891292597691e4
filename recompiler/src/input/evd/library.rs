//! The scripts found so far: checked, each name once, and within the limits.

use std::collections::BTreeMap;

use crate::frontend::evd::File;
use crate::input::{Loaded, Log, Source, limits};
use crate::{Diagnostic, Error, Game};

#[derive(Default)]
pub struct Library {
    sources: BTreeMap<String, Source>,
    bytes: u64,
}

impl Library {
    /// Whether the script was taken. If not, the log says why.
    pub fn add(
        &mut self,
        name: String,
        origin: String,
        bytes: &[u8],
        log: &mut Log,
    ) -> Result<bool, Error> {
        if let Err(diagnostic) = File::parse(bytes) {
            return log.add(diagnostic.in_file(origin)).map(|()| false);
        }
        self.insert(Source { name, origin, bytes: bytes.into() }, log)
    }

    fn insert(&mut self, source: Source, log: &mut Log) -> Result<bool, Error> {
        if let Some(first) = self.sources.get(&source.name) {
            return log.add(duplicate(first, &source)).map(|()| false);
        }
        self.bytes += source.bytes.len() as u64;
        if self.sources.len() == limits::SCRIPTS || self.bytes > limits::GAME_BYTES {
            let (scripts, mib) = (limits::SCRIPTS, limits::GAME_BYTES >> 20);
            let cause = format!("a game may have {scripts} scripts, and {mib} MiB of them");
            let too_many = Diagnostic::error("too-many", cause).in_file(source.origin);
            return Err(log.fail(too_many.help("give fewer inputs")));
        }
        self.sources.insert(source.name.clone(), source);
        Ok(true)
    }

    pub fn finish(self) -> Option<Loaded> {
        let sources: Vec<_> = self.sources.into_values().collect();
        (!sources.is_empty()).then(|| Loaded::new(Game::Evd, sources))
    }
}

fn duplicate(first: &Source, second: &Source) -> Diagnostic {
    let Source { name, origin, .. } = first;
    let diagnostic = if first.bytes == second.bytes {
        let cause = format!("two scripts are named {name}: this one is a copy of {origin}");
        Diagnostic::warning("duplicate-name", cause)
    } else {
        let cause = format!("two scripts are named {name}: this one is left out for {origin}");
        Diagnostic::error("duplicate-name", cause)
    };
    diagnostic.in_file(&second.origin).help("rename or remove one, or give only one as input")
}
