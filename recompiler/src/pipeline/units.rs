//! Which sources share a module, what it is called, and its shard.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use evrecomp_runtime::ContentHash;

use crate::emit::{Module, module_name};
use crate::game::GameData;
use crate::symbols::Symbols;
use crate::{Diagnostic, Error};

/// The code of one source, and of all that are identical to it.
#[derive(Debug)]
pub struct Unit {
    /// A Rust identifier that no other unit has.
    pub name: String,
    pub hash: ContentHash,
    /// Indexes into the game's sources, each with its name.
    pub sources: Vec<(usize, String)>,
    /// Whether it calls patches or hooks.
    pub is_patched: bool,
    pub bytes: usize,
    pub commands: usize,
    pub module: Module,
}

impl Unit {
    /// By content alone, so that a script stays where it is when others change.
    pub fn shard(&self, count: NonZeroUsize) -> usize {
        // The low bits of FNV depend only on the low bits of the bytes.
        ((self.hash.0 >> 24) % count.get() as u64) as usize
    }
}

/// A unit, as yet without code, for each set of sources that can share it.
pub fn distinct(
    data: &GameData,
    symbols: &Symbols,
    is_patched: impl Fn(usize) -> bool,
    sources: impl IntoIterator<Item = usize>,
) -> Result<Vec<Unit>, Error> {
    let (mut units, mut by_content, mut taken) =
        (Vec::<Unit>::new(), BTreeMap::<_, usize>::new(), BTreeSet::new());
    for index in sources {
        let source = &data.sources[index];
        let (hash, member) = (ContentHash::of(&source.bytes), (index, source.name.clone()));
        let variant = (data.game.facts().variant)(index);
        match by_content.entry((hash, variant, is_patched(index).then_some(index))) {
            Entry::Vacant(entry) => _ = entry.insert(units.len()),
            Entry::Occupied(entry) => {
                let twin = &mut units[*entry.get()];
                if data.sources[twin.sources[0].0].bytes != source.bytes {
                    let cause =
                        format!("it differs from {}, but has the same hash", twin.sources[0].1);
                    let error = Diagnostic::error("hash-collision", cause).in_file(&source.origin);
                    return Err(error.help("append a zero word to one of them").into());
                }
                twin.sources.push(member);
                continue;
            }
        }
        let symbol = symbols.script_symbol(&source.name).unwrap_or(&source.name);
        let base = module_name(data.game.facts().module_prefix, symbol);
        let name =
            if taken.insert(base.clone()) { base } else { format!("{base}_x{hash}_{index}") };
        let (bytes, module) = (source.bytes.len(), Module::default());
        units.push(Unit {
            name,
            hash,
            sources: vec![member],
            is_patched: is_patched(index),
            bytes,
            commands: 0,
            module,
        });
    }
    Ok(units)
}
