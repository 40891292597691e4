//! What the scripts of one MM2 record have in common, worked out once.
//!
//! An operand of 0xff begins a script inside another, so each of 256 scripts can run through all
//! that follow. Views of the whole game give each command of such a tangled record to one script.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use evrecomp_runtime::Offset;

use super::Record;
use crate::games::mm2;
use crate::pipeline::Instrumentation;
use crate::tools::asm::{Line, listing};
use crate::tools::inspect::code::remark;
use crate::tools::inspect::flow::Flow;
use crate::tools::inspect::{Catalogue, ScriptIndex};

pub(crate) const END_MARK: u8 = 0xFF;

/// A record whose scripts together reach more is tangled. One that shares nothing stays below 1.
const MOST_COMMANDS_A_BYTE: usize = 2;

#[derive(Default)]
pub(crate) struct Pool {
    listing: OnceLock<Listing>,
    owners: OnceLock<Option<Owners>>,
}

/// For each command, the last script that reaches it.
pub(crate) type Owners = HashMap<Offset, ScriptIndex>;

#[derive(Default)]
struct Listing {
    commands: BTreeMap<Offset, Line>,
    labels: HashMap<Offset, Line>,
}

impl Catalogue<'_> {
    /// `None` unless the source is a tangled record.
    pub(crate) fn owners(&self, source: usize) -> Option<&Owners> {
        let find = || {
            let (record, plain) = (self.data.record(source)?, Instrumentation::default());
            let starts = self.scripts_of(source).filter_map(|script| {
                self.scripts[script.0].pooled.map(|(_, start)| (script, start))
            });
            let starts: Vec<_> = starts.collect();
            let mut reached = 0;
            starts.iter().find(|&&(_, start)| {
                reached += mm2::lift(&record, start, &plain).commands().count();
                reached > MOST_COMMANDS_A_BYTE * record.bytes.len()
            })?;
            // Scripts only go forward, so each keeps at least its first command.
            let mut owners = Owners::new();
            for &(script, start) in starts.iter().rev() {
                let own = mm2::lift_until(&record, start, &plain, &|at| owners.contains_key(&at));
                own.commands().for_each(|at| _ = owners.entry(at).or_insert(script));
            }
            Some(owners)
        };
        self.pools.get(source)?.owners.get_or_init(find).as_ref()
    }

    /// From a record's listing, one script's stretch of the pool and all else that it can reach.
    pub(crate) fn pool_lines(
        &self,
        script: ScriptIndex,
        record: &Record<'_>,
        flow: &Flow,
    ) -> Vec<Line> {
        let script = &self.scripts[script.0];
        let Listing { commands, labels } =
            self.pools[script.source].listing.get_or_init(|| self.pool_listing(script.source));
        let mut starts = record.scripts().skip(script.number().into()).map(|script| script.1);
        let stretch = starts.next().unwrap_or_default()
            ..starts.next().unwrap_or(Offset(record.anchor as i32));
        let mut shown: BTreeMap<_, _> =
            commands.range(stretch).map(|(&offset, line)| (offset, line.clone())).collect();
        for offset in flow.commands() {
            let in_pool = (offset.0 as usize) < record.anchor;
            let line = match (commands.get(&offset), mm2::decode(record, offset)) {
                (_, None) => continue,
                (Some(line), _) if in_pool => line.clone(),
                (_, Some(found)) if found.opcode == END_MARK => remark(offset, "end of the script"),
                (_, Some(found)) => remark(offset, &format!("overlaps: {:?}", found.action)),
            };
            shown.insert(offset, line);
        }
        let with_label = |(offset, line)| [labels.get(&offset).cloned(), Some(line)];
        shown.into_iter().flat_map(with_label).flatten().collect()
    }

    fn pool_listing(&self, source: usize) -> Listing {
        let mut sorted = Listing::default();
        for line in listing(self.data.game, &self.data.sources[source], self.symbols) {
            let label = line.text.strip_prefix("at_").and_then(|rest| rest.strip_suffix(':'));
            if let Some(offset) = label.and_then(|digits| i32::from_str_radix(digits, 16).ok()) {
                sorted.labels.insert(Offset(offset), line);
            } else if let Some(offset) = line.offset {
                sorted.commands.insert(offset, line);
            }
        }
        sorted
    }
}
