//! Plans verification: the edges of each script, which of them are impossible, and inputs for the rest.
//!
//! The plan is made from the IR as it was lifted. `evrecomp_headless::verify` carries it out.

pub(crate) mod edges;
use crate::games::evd::plan as evd;
use crate::games::mm2::plan as mm2;
mod repro;
mod summary;

use evrecomp_headless::verify::{Plan, Scripts};
use evrecomp_runtime::ContentHash;
use fastrand::Rng;
use rayon::prelude::*;
pub use repro::Repro;
pub use summary::Summary;

use crate::input::GameData;
use crate::{Error, Game};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub seed: u64,
    /// From 1. Multiplies the runs of each case, and the searches.
    pub effort: u32,
}

impl Options {
    /// A script's own generator, so that its cases do not depend on which others are checked.
    pub(crate) fn rng(&self, name: &str) -> Rng {
        Rng::with_seed(ContentHash::of(format!("{} {name}", self.seed).as_bytes()).0)
    }
}

/// The plan for the scripts, and MM2 records, whose names are `wanted`.
///
/// `progress` is called for each EVD script; MM2's take no time.
pub fn plan(
    data: &GameData,
    options: &Options,
    wanted: &(dyn Fn(&str) -> bool + Sync),
    progress: &(dyn Fn() + Sync),
) -> Result<Plan, Error> {
    let scripts = data.scripts().into_par_iter().filter(|script| wanted(&script.name));
    let scripts = match data.game {
        Game::Evd => Scripts::Evd(
            scripts
                .map(|script| evd::plan(&data.sources[script.source], options))
                .inspect(|_| progress())
                .collect::<Result<_, _>>()?,
        ),
        Game::Mm2 => {
            (0..data.sources.len()).try_for_each(|source| mm2::check_size(data, source))?;
            let mut plans: Vec<_> =
                scripts.filter_map(|script| mm2::plan(data, &script, options)).collect();
            let records = data
                .sources
                .iter()
                .zip(evrecomp_runtime::mm2::RecordId::all())
                .filter(|(source, _)| wanted(&source.name));
            plans.extend(records.map(|(_, record)| mm2::plan_record(record, options)));
            Scripts::Mm2(plans)
        }
    };
    Ok(Plan { effort: options.effort, scripts })
}
