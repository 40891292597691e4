//! Plans verification: the edges of each script, which of them are impossible, and inputs for the rest.
//!
//! The plan is made from the IR as it was lifted. `evrecomp_headless::verify` carries it out.

mod accepted;
pub mod edges;
mod repro;
mod summary;

pub use accepted::Accepted;
use evrecomp_headless::verify::{Lockstep, Plan, ScriptOf, Subject};
use evrecomp_runtime::ContentHash;
use fastrand::Rng;
use rayon::prelude::*;
pub use repro::Repro;
pub use summary::Summary;

use crate::game::ScriptRef;
use crate::input::GameData;
use crate::{Diagnostic, Error, Tool};

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub seed: u64,
    /// From 1. Multiplies the runs of each case, and the searches.
    pub effort: u32,
}

impl Options {
    /// A script's own generator, so that its cases do not depend on which others are checked.
    pub fn rng(&self, name: &str) -> Rng {
        Rng::with_seed(ContentHash::of(format!("{} {name}", self.seed).as_bytes()).0)
    }
}

impl ScriptRef {
    /// The script as a plan names it.
    pub fn subject(&self) -> Subject {
        let number = self.pooled.map(|(number, _)| number);
        Subject { name: self.name.clone(), source: self.source, number }
    }
}

/// What verification asks of a game's compiler.
pub trait Planner {
    /// What carries out the plan, in the driver.
    type Lockstep: Lockstep;

    /// Refuses a game that would cost too much to plan.
    fn check(_data: &GameData) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// The script's [`edges`](edges::edges), and cases that take them.
    fn script(
        data: &GameData,
        script: &ScriptRef,
        options: &Options,
    ) -> Result<ScriptOf<Self::Lockstep>, Diagnostic>;

    /// The cases of a source that are no script's, such as those of its tables. They have no edges.
    fn source(_: &GameData, _source: usize, _: &Options) -> Option<ScriptOf<Self::Lockstep>> {
        None
    }
}

/// The tool that a game with a [`Planner`] offers. It also needs a
/// [`Linkage`](super::driver::Linkage).
pub struct Verification(fn(&Job<'_>) -> Result<Plan, Diagnostic>);

impl Verification {
    pub const fn of<P: Planner>() -> Verification {
        Verification(plan_with::<P>)
    }
}

impl Tool for Verification {
    const NAME: &'static str = "verification";
}

struct Job<'a> {
    data: &'a GameData,
    options: &'a Options,
    wanted: &'a (dyn Fn(&str) -> bool + Sync),
    progress: &'a (dyn Fn() + Sync),
    /// The one case to run in place of the planned ones.
    saved: Option<&'a Repro>,
}

impl Job<'_> {
    fn plan(&self) -> Result<Plan, Error> {
        let Verification(plan) = self.data.game.tool()?;
        Ok(plan(self)?)
    }
}

fn plan_with<P: Planner>(job: &Job<'_>) -> Result<Plan, Diagnostic> {
    let Job { data, options, wanted, progress, saved } = *job;
    P::check(data)?;
    let scripts = data.scripts().into_par_iter().filter(|script| wanted(&script.name));
    let scripts = scripts.map(|script| P::script(data, &script, options)).inspect(|_| progress());
    let sources = (0..data.sources.len()).into_par_iter();
    let sources = sources.filter(|&source| wanted(&data.sources[source].name));
    let sources = sources.filter_map(|source| P::source(data, source, options).map(Ok));
    let encoded = scripts.chain(sources).map(|script| {
        let mut script = script?;
        if let Some(saved) = saved {
            script.cases = vec![saved.case()?];
        }
        Ok(script.encode())
    });
    let effort = if saved.is_some() { 0 } else { options.effort };
    Ok(Plan { effort, scripts: encoded.collect::<Result<_, Diagnostic>>()?, accepted: None })
}

/// The plan for the scripts and sources whose names are `wanted`. `progress` is called for each script.
pub fn plan(
    data: &GameData,
    options: &Options,
    wanted: &(dyn Fn(&str) -> bool + Sync),
    progress: &(dyn Fn() + Sync),
) -> Result<Plan, Error> {
    Job { data, options, wanted, progress, saved: None }.plan()
}

/// The plan that runs one saved case.
pub fn plan_again(data: &GameData, saved: &Repro) -> Result<Plan, Error> {
    let (options, wanted) = (&Options { seed: 0, effort: 1 }, &|name: &str| name == saved.script);
    let plan = Job { data, options, wanted, progress: &|| {}, saved: Some(saved) }.plan()?;
    if plan.scripts.is_empty() {
        return Err(repro::refusal(format!("this game has no script `{}`", saved.script)).into());
    }
    Ok(plan)
}
