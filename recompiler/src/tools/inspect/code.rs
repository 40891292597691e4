//! One script as every view needs it: its IR, its lines, its graph and its warnings.
//!
//! The scripts of a pool may each run through all that follow. Views of the whole game then give
//! each command to one script, and the others end where they come to it.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use evrecomp_runtime::Offset;

use super::catalogue::{Catalogue, Owners, ScriptIndex};
use super::flow::Flow;
use super::view::{Inspect, View};
use super::warnings::{Warning, warnings};
use crate::config::Config;
use crate::emit::Module;
use crate::game::{GameData, ScriptRef};
use crate::ir::{Block, Function, Terminator};
use crate::pipeline::{Options, compile_sources};
use crate::tools::asm::Line;
use crate::{Diagnostic, Error, Style, Tool};

/// A pool whose scripts together reach more is tangled. One that shares nothing stays below 1.
const MOST_COMMANDS_A_BYTE: usize = 2;

/// The script that shows a command in place of the one that is being read, if any.
type Owner<'a> = &'a dyn Fn(Offset) -> Option<ScriptIndex>;

/// A script, ready to be shown.
pub struct Code {
    /// Every command in the graph has a line.
    pub(super) lines: Vec<Line>,
    pub(super) flow: Flow,
    pub(super) warnings: Vec<Warning>,
    /// Where a script of a tangled pool comes to the commands of another.
    pub(super) handovers: Vec<(Offset, ScriptIndex)>,
    line_at: HashMap<Offset, usize>,
}

/// [`Inspect`] without its types, which is how a game offers it.
pub trait Viewer: Sync {
    #[doc(hidden)]
    fn lift(&self, data: &GameData, script: &ScriptRef, owner: Owner<'_>) -> Lifting;
}

impl Tool for dyn Viewer {
    const NAME: &'static str = "views of its scripts";
}

impl<G: Inspect> Viewer for G {
    fn lift(&self, data: &GameData, script: &ScriptRef, owner: Owner<'_>) -> Lifting {
        Ok(Box::new(G::lift_until(data, script, &|at| owner(at).is_some())?))
    }
}

type Lifting = Result<Box<dyn Lifted>, Diagnostic>;
type Coding = Result<Code, Diagnostic>;

/// Any game's `Function`, before any pass.
pub trait Lifted: Any {
    fn offsets(&self) -> Vec<Offset>;
    fn optimised(self: Box<Self>) -> String;
    fn code(&self, game: &Catalogue<'_>, of: ScriptIndex, owner: Owner<'_>) -> Coding;
    /// The faults that no constant condition hides, each with its cause.
    fn faults(self: Box<Self>) -> BTreeMap<Offset, String>;
}

impl<G: Inspect> Lifted for Function<G> {
    fn offsets(&self) -> Vec<Offset> {
        self.commands().collect()
    }

    fn faults(mut self: Box<Self>) -> BTreeMap<Offset, String> {
        let fault = |block: &Block<G>| match &block.terminator {
            Terminator::Return(exit) => Some((block.last_offset, G::fault(exit)?)),
            _ => None,
        };
        if self.blocks.iter().any(|block| fault(block).is_some()) {
            G::optimise(&mut self);
        }
        self.blocks.iter().filter_map(fault).collect()
    }

    fn optimised(mut self: Box<Self>) -> String {
        G::optimise(&mut self);
        self.to_string()
    }

    fn code(&self, game: &Catalogue<'_>, of: ScriptIndex, owner: Owner<'_>) -> Coding {
        let script = &game.scripts[of.0];
        let parsed = G::parse(game.data, script.source)?;
        let view = View { game, script, parsed, function: self };
        let flow = Flow::new(self, &entries(&view), &|at| owner(at).is_some(), G::fault);
        let mut reached: BTreeSet<_> = flow.commands().collect();

        let mut lines = G::lines(&view, &reached);
        let numbered = lines.iter().enumerate();
        let mut line_at: HashMap<_, _> =
            numbered.filter_map(|(index, line)| Some((line.offset?, index))).collect();
        let mut handovers = Vec::new();
        for offset in flow.commands() {
            let line = *line_at.entry(offset).or_insert_with(|| {
                lines.push(Line::data(offset.0 as usize, "# no whole command lies here"));
                lines.len() - 1
            });
            if let Some(owner) = owner(offset) {
                lines[line] =
                    Line::data(offset.0 as usize, format!("# goes on in {}", game.name(owner)));
                handovers.push((offset, owner));
                reached.remove(&offset);
            }
        }
        let warnings = warnings(&flow, &lines, G::overlaps(&view, &reached));
        Ok(Code { lines, flow, warnings, handovers, line_at })
    }
}

/// The ways in other than after a yield, each with its caption.
fn entries<G: Inspect>(view: &View<'_, G>) -> BTreeMap<Offset, String> {
    let mut others: BTreeSet<_> = view.function.resume_points.iter().map(|it| it.0).collect();
    for block in &view.function.blocks {
        if let Terminator::Yield { resume, .. } = block.terminator {
            others.remove(&resume);
        }
    }
    let mut captions: BTreeMap<_, _> =
        others.into_iter().map(|offset| (offset, G::OTHER_ENTRY.into())).collect();
    captions.extend(G::entries(view).into_iter().rev());
    captions
}

impl Catalogue<'_> {
    /// The script with all that it can reach.
    pub fn code(&self, script: ScriptIndex) -> Coding {
        self.lift(script, &|_| None)?.code(self, script, &|_| None)
    }

    /// The script's IR as the emitter gets it.
    pub fn ir(&self, script: ScriptIndex) -> Result<String, Diagnostic> {
        Ok(self.lift(script, &|_| None)?.optimised())
    }

    pub(super) fn lift(&self, script: ScriptIndex, owner: Owner<'_>) -> Lifting {
        self.data.game.tool::<dyn Viewer>()?.lift(self.data, &self.scripts[script.0], owner)
    }

    /// The [`Owner`] for a view of the whole game.
    pub(super) fn owner(&self, of: ScriptIndex) -> impl Fn(Offset) -> Option<ScriptIndex> {
        let owners = self.owners(self.scripts[of.0].source);
        move |at| owners?.get(&at).copied().filter(|&owner| owner != of)
    }

    /// `None` unless the source is a tangled pool.
    pub(super) fn owners(&self, source: usize) -> Option<&Owners> {
        self.scripts_of(source).nth(1)?;
        let find = || {
            let scripts = Vec::from_iter(self.scripts_of(source));
            let commands = |script, owners: &Owners| {
                let lifted = self.lift(script, &|at| owners.get(&at).copied());
                lifted.map(|lifted| lifted.offsets()).unwrap_or_default()
            };
            let (mut owners, mut reached) = (Owners::new(), 0);
            scripts.iter().find(|&&script| {
                reached += commands(script, &owners).len();
                reached > MOST_COMMANDS_A_BYTE * self.data.sources[source].bytes.len()
            })?;
            for &script in scripts.iter().rev() {
                for offset in commands(script, &owners) {
                    owners.entry(offset).or_insert(script);
                }
            }
            Some(owners)
        };
        self.pools[source].owners.get_or_init(find).as_ref()
    }
}

impl Code {
    /// The assembly of the command at `offset`.
    pub fn statement(&self, offset: Offset) -> &str {
        self.line_at.get(&offset).map_or("", |&index| self.lines[index].text.trim_start())
    }

    /// The lines, with offsets where `disasm` puts them.
    pub fn assembly(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }
}

/// The script as `evrecomp build` writes it.
pub fn rust(
    game: &Catalogue<'_>,
    config: &Config,
    script: ScriptIndex,
    style: Style,
) -> Result<String, Error> {
    let script = &game.scripts[script.0];
    let compiled = compile_sources(
        game.data,
        config,
        &Options { style, ..Options::default() },
        [script.source],
        &|| (),
    )?;
    Ok(excerpt(&compiled.units[0].module, script.number()).0.into())
}

/// A script's Rust, and each of its lines with each command that it comes from.
pub(super) type Rust<'a> = (&'a str, &'a [(u32, Offset)]);

pub(super) fn excerpt(module: &Module, number: u16) -> Rust<'_> {
    let found = module.excerpts.iter().find(|excerpt| excerpt.number == number);
    found.map_or(("", &[]), |found| (&module.text[found.bytes.clone()], &found.origins))
}
