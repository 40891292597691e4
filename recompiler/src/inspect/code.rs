//! One script as every view needs it: its IR, its lines of assembly and its graph.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write;

use evrecomp_runtime::Offset;

use super::flow::Flow;
use super::{Catalogue, ScriptIndex};
use crate::asm::{Line, listing};
use crate::frontend::Instrumentation;
use crate::frontend::evd::{self, Evd, FIRST_COMMAND, File, INLINE_SEEK_ROWS};
use crate::frontend::mm2::{self, Mm2, Record};
use crate::ir::{Function, Terminator};
use crate::{Diagnostic, passes};

pub(super) const END_MARK: u8 = 0xFF;

/// A script's IR with a block for each command, and what it was lifted from.
pub enum Lifted<'a> {
    Evd(File, Function<Evd>),
    Mm2(Record<'a>, Function<Mm2>),
}

pub struct Code<'a> {
    pub lifted: Lifted<'a>,
    /// Every command in the graph has a line.
    pub lines: Vec<Line>,
    pub(super) flow: Flow,
    line_at: HashMap<Offset, usize>,
}

impl<'a> Catalogue<'a> {
    pub fn lift(&self, script: ScriptIndex) -> Result<Lifted<'a>, Diagnostic> {
        let (script, plain) = (&self.scripts[script.0], Instrumentation::default());
        if let Some((_, start)) = script.pooled {
            let record = self.data.record(script.source).expect("the script was found in it");
            let function = mm2::lift(&record, start, &plain);
            return Ok(Lifted::Mm2(record, function));
        }
        let source = &self.data.sources[script.source];
        let file = File::parse(&source.bytes).map_err(|error| error.in_file(&source.origin))?;
        let function = evd::lift(&file, &plain, INLINE_SEEK_ROWS);
        Ok(Lifted::Evd(file, function))
    }

    pub fn code(&self, script: ScriptIndex) -> Result<Code<'a>, Diagnostic> {
        let lifted = self.lift(script)?;
        let script = &self.scripts[script.0];
        let whole = listing(self.data.game, &self.data.sources[script.source], None, self.symbols);
        let (flow, mut lines) = match &lifted {
            Lifted::Evd(file, function) => {
                let faults = |exit: &_| matches!(exit, evd::dialect::Exit::Fault(_));
                (Flow::new(function, &evd_entries(file, function), faults), whole)
            }
            Lifted::Mm2(record, function) => {
                let entries = [(function.resume_points[0].0, "start".into())].into();
                let faults = |exit: &_| matches!(exit, mm2::dialect::Exit::Fault(_));
                let flow = Flow::new(function, &entries, faults);
                let lines = mm2_lines(record, script.number(), &flow, whole);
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
        Ok(Code { lifted, lines, flow, line_at })
    }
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

fn remark(offset: Offset, text: &str) -> Line {
    Line { offset: Some(offset), text: format!("    # {text}") }
}

/// The ways in other than after a yield, each with its caption.
fn evd_entries(file: &File, function: &Function<Evd>) -> BTreeMap<Offset, String> {
    let mut captions = BTreeMap::from([(FIRST_COMMAND, "start".to_owned())]);
    let mut has_stop_handler = false;
    for &evd::Marker { offset, mode, value } in &file.markers {
        let after = Offset(offset.0 + 4);
        let (offset, caption) = match mode {
            1 => (after, format!("step {value}")),
            2 => (after, format!("at {}%", f64::from(value) / 100.0)),
            3 => (offset, format!("animation {value}")),
            7 if !std::mem::replace(&mut has_stop_handler, true) => (offset, "stop handler".into()),
            _ => continue,
        };
        captions.entry(offset).or_insert(caption);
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

/// From a record's listing, one script's stretch of the pool and all else that it can reach.
fn mm2_lines(record: &Record<'_>, number: u8, flow: &Flow, whole: Vec<Line>) -> Vec<Line> {
    let mut starts = record.scripts().skip(number.into()).map(|script| script.1);
    let stretch =
        starts.next().unwrap_or_default()..starts.next().unwrap_or(Offset(record.anchor as i32));
    let (mut listed, mut labels) = (BTreeMap::new(), HashMap::new());
    for line in whole {
        let label = line.text.strip_prefix("at_").and_then(|rest| rest.strip_suffix(':'));
        if let Some(offset) = label.and_then(|digits| i32::from_str_radix(digits, 16).ok()) {
            labels.insert(Offset(offset), line);
        } else if let Some(offset) = line.offset {
            listed.insert(offset, line);
        }
    }
    let mut shown: BTreeMap<_, _> =
        listed.range(stretch).map(|(&offset, line)| (offset, line.clone())).collect();
    for offset in flow.commands() {
        let in_pool = (offset.0 as usize) < record.anchor;
        let line = match (listed.remove(&offset), mm2::decode(record, offset)) {
            (_, None) => continue,
            (Some(line), _) if in_pool => line,
            (_, Some(found)) if found.opcode == END_MARK => remark(offset, "end of the script"),
            (_, Some(found)) => remark(offset, &format!("overlaps: {:?}", found.action)),
        };
        shown.insert(offset, line);
    }
    let lines = shown.into_iter().flat_map(|(offset, line)| [labels.remove(&offset), Some(line)]);
    lines.flatten().collect()
}
