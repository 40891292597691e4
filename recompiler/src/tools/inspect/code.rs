//! One script as every view needs it: its IR, its lines of assembly and its graph.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use evrecomp_runtime::Offset;

use super::flow::{Ending, Flow};
use super::{Catalogue, ScriptIndex};
use crate::games::evd;
use crate::games::evd::{Evd, FIRST_COMMAND, File, INLINE_SEEK_ROWS, MarkerEntry};
use crate::games::mm2;
use crate::games::mm2::pool::Owners;
use crate::games::mm2::{Mm2, Record};
use crate::ir::{Function, Terminator};
use crate::pipeline::Instrumentation;
use crate::tools::asm::{Line, listing};
use crate::{Diagnostic, passes};

/// A script's IR with a block for each command, and what it was lifted from.
pub enum Lifted<'a> {
    Evd(File, Function<Evd>),
    Mm2(Record<'a>, Function<Mm2>),
}

pub struct Code<'a> {
    pub lifted: Lifted<'a>,
    /// Every command in the graph has a line.
    pub lines: Vec<Line>,
    pub(crate) flow: Flow,
    /// Where a script of a tangled record comes to the commands of another.
    pub(crate) handovers: Vec<(Offset, ScriptIndex)>,
    line_at: HashMap<Offset, usize>,
}

impl<'a> Catalogue<'a> {
    pub fn lift(&self, script: ScriptIndex) -> Result<Lifted<'a>, Diagnostic> {
        self.lift_among(script, None)
    }

    pub fn code(&self, script: ScriptIndex) -> Result<Code<'a>, Diagnostic> {
        self.code_among(script, None)
    }

    /// As [`lift`](Self::lift), but in a tangled record only the script's own commands.
    pub(crate) fn lift_own(&self, script: ScriptIndex) -> Result<Lifted<'a>, Diagnostic> {
        self.lift_among(script, self.owners(self.scripts[script.0].source))
    }

    /// As [`code`](Self::code), but in a tangled record only the script's own commands.
    pub(crate) fn own_code(&self, script: ScriptIndex) -> Result<Code<'a>, Diagnostic> {
        self.code_among(script, self.owners(self.scripts[script.0].source))
    }

    fn lift_among(
        &self,
        index: ScriptIndex,
        owners: Option<&Owners>,
    ) -> Result<Lifted<'a>, Diagnostic> {
        let (script, plain) = (&self.scripts[index.0], Instrumentation::default());
        if let Some((_, start)) = script.pooled {
            let record = self.data.record(script.source).expect("the script was found in it");
            let is_foreign = |at| other_owner(owners, index, at).is_some();
            let function = mm2::lift_until(&record, start, &plain, &is_foreign);
            return Ok(Lifted::Mm2(record, function));
        }
        let source = &self.data.sources[script.source];
        let file = File::parse_for_lifting(&source.bytes)
            .map_err(|error| error.in_file(&source.origin))?;
        let function = evd::lift(&file, &plain, INLINE_SEEK_ROWS);
        Ok(Lifted::Evd(file, function))
    }

    fn code_among(
        &self,
        script: ScriptIndex,
        owners: Option<&Owners>,
    ) -> Result<Code<'a>, Diagnostic> {
        let lifted = self.lift_among(script, owners)?;
        let (mut flow, mut lines) = match &lifted {
            Lifted::Evd(file, function) => {
                let faults = |exit: &_| matches!(exit, evd::dialect::Exit::Fault(_));
                let source = &self.data.sources[self.scripts[script.0].source];
                let lines = listing(self.data.game, source, self.symbols);
                (Flow::new(function, &evd_entries(file, function), faults), lines)
            }
            Lifted::Mm2(record, function) => {
                let entries = [(function.resume_points[0].0, "start".into())].into();
                let faults = |exit: &_| matches!(exit, mm2::dialect::Exit::Fault(_));
                let flow = Flow::new(function, &entries, faults);
                let lines = self.pool_lines(script, record, &flow);
                (flow, lines)
            }
        };
        let numbered = lines.iter().enumerate();
        let mut line_at: HashMap<_, _> =
            numbered.filter_map(|(index, line)| Some((line.offset?, index))).collect();
        for offset in flow.commands() {
            line_at.entry(offset).or_insert_with(|| {
                lines.push(remark(offset, "no whole command lies here"));
                lines.len() - 1
            });
        }
        let mut handovers = Vec::new();
        for block in &mut flow.blocks {
            let last = block.commands[block.commands.len() - 1];
            if let Some(owner) = other_owner(owners, script, last) {
                block.ending = Some(Ending::Handover);
                lines[line_at[&last]] = remark(last, &format!("goes on in {}", self.name(owner)));
                handovers.push((last, owner));
            }
        }
        Ok(Code { lifted, lines, flow, handovers, line_at })
    }
}

fn other_owner(owners: Option<&Owners>, script: ScriptIndex, at: Offset) -> Option<ScriptIndex> {
    owners?.get(&at).copied().filter(|&owner| owner != script)
}

impl Lifted<'_> {
    /// The IR as the emitter gets it.
    pub fn optimized(self) -> String {
        match self {
            Lifted::Evd(_, mut function) => {
                evd::optimize(&mut function);
                function.to_string()
            }
            Lifted::Mm2(_, mut function) => {
                passes::simplify(&mut function);
                function.to_string()
            }
        }
    }
}

impl Code<'_> {
    /// The assembly of the command at `offset`.
    pub fn statement(&self, offset: Offset) -> &str {
        self.line_at.get(&offset).map_or("", |&index| self.lines[index].text.trim_start())
    }

    /// The lines, with offsets where `disasm` puts them.
    pub fn assembly(&self) -> String {
        self.lines.iter().fold(String::new(), |mut text, line| {
            _ = match line.offset {
                Some(offset) => writeln!(text, "{:<63} # {offset}", line.text),
                None => writeln!(text, "{}", line.text),
            };
            text
        })
    }
}

pub(crate) fn remark(offset: Offset, text: &str) -> Line {
    Line::data(offset.0 as usize, format!("# {text}"))
}

/// The ways in other than after a yield, each with its caption.
fn evd_entries(file: &File, function: &Function<Evd>) -> BTreeMap<Offset, String> {
    let mut captions = BTreeMap::from([(FIRST_COMMAND, "start".to_owned())]);
    for (offset, entry) in file.marker_entries() {
        captions.entry(offset).or_insert_with(|| match entry {
            MarkerEntry::ScheduleStep { second, .. } => format!("step {second}"),
            MarkerEntry::Percent { hundredths } => format!("at {}%", f64::from(hundredths) / 100.0),
            MarkerEntry::Animation { frame } => format!("animation {frame}"),
            MarkerEntry::StopHandler => "stop handler".into(),
        });
    }
    // A seek through a long table has no edges: it jumps to resume points.
    let mut others: BTreeMap<_, _> = function.resume_points.iter().copied().collect();
    for block in &function.blocks {
        if let Terminator::Yield { resume, .. } = block.terminator {
            others.remove(&resume);
        }
    }
    for offset in others.into_keys() {
        captions.entry(offset).or_insert_with(|| "seek target".into());
    }
    captions
}
