//! Who refers to a flag, value, variable, character, item, script or text.

use crate::games::evd::xref as evd;
use crate::games::mm2::xref as mm2;
mod query;
mod vocabulary;

pub use query::Query;
pub(crate) use vocabulary::TOPICS;

use std::collections::HashSet;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Address, StartMode};
use rayon::prelude::*;

use super::{Catalogue, Lifted, ScriptIndex};
use crate::Diagnostic;
use crate::config::Kind;
use crate::games::mm2::emit::trigger_rows;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Number(Kind, u32),
    Script(ScriptIndex),
    Text(String),
    /// Whichever one the engine or the state picks.
    Any(Kind),
    /// The script with this number in whichever container is current.
    AnyScript(StartMode, u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Writes,
    Gives,
    Takes,
    Fires,
    Starts,
    Chains,
    Stops,
    Shows,
    Reads,
    Tests,
    Uses,
}

/// The less certain kinds say what decides at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Certain,
    /// The code points to this subject, but the state has the last word.
    Likely(&'static str),
    /// Nothing points to this subject more than to others.
    Possible(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Origin {
    Command(ScriptIndex, Offset),
    Cell { source: usize, x: u8, y: u8, facings: String },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    pub origin: Origin,
    pub subject: Subject,
    pub role: Role,
    pub certainty: Certainty,
}

/// A reference, with the assembly that makes it.
pub struct Finding {
    pub reference: Reference,
    pub statement: String,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Role::Writes => "writes",
            Role::Gives => "gives",
            Role::Takes => "takes",
            Role::Fires => "fires",
            Role::Starts => "starts",
            Role::Chains => "chains",
            Role::Stops => "stops",
            Role::Shows => "shows",
            Role::Reads => "reads",
            Role::Tests => "tests",
            Role::Uses => "uses",
        }
    }
}

impl Certainty {
    pub fn word(self) -> &'static str {
        match self {
            Certainty::Certain => "certain",
            Certainty::Likely(_) => "likely",
            Certainty::Possible(_) => "possible",
        }
    }

    pub fn reason(self) -> Option<&'static str> {
        match self {
            Certainty::Certain => None,
            Certainty::Likely(reason) | Certainty::Possible(reason) => Some(reason),
        }
    }
}

/// Gathers the references of one script.
pub(crate) struct Collector<'a> {
    pub game: &'a Catalogue<'a>,
    pub script: ScriptIndex,
    pub offset: Offset,
    pub found: Vec<Reference>,
}

impl Collector<'_> {
    pub fn add(&mut self, role: Role, subject: Subject, certainty: Certainty) {
        let origin = Origin::Command(self.script, self.offset);
        self.found.push(Reference { origin, subject, role, certainty });
    }

    pub fn number(&mut self, role: Role, kind: Kind, id: impl Into<u32>) {
        self.add(role, Subject::Number(kind, id.into()), Certainty::Certain);
    }

    pub fn any(&mut self, role: Role, kind: Kind, reason: &'static str) {
        self.add(role, Subject::Any(kind), Certainty::Possible(reason));
    }
}

impl Catalogue<'_> {
    /// What a script refers to, by offset.
    pub fn references(&self, script: ScriptIndex, lifted: &Lifted<'_>) -> Vec<Reference> {
        let mut collector = Collector { game: self, script, offset: Offset(0), found: Vec::new() };
        match lifted {
            Lifted::Evd(_, function) => evd::collect(&mut collector, function),
            Lifted::Mm2(_, function) => mm2::collect(&mut collector, function),
        }
        collector.found.sort();
        collector.found.dedup();
        collector.found
    }

    /// The cells that fire an MM2 script.
    pub fn cells(&self, script: ScriptIndex) -> Vec<Finding> {
        let found = &self.scripts[script.0];
        let record = found.pooled.and_then(|_| self.data.record(found.source));
        let record = record.filter(|r| r.triggers.iter().any(|t| t.script == found.number() as u8));
        let rows = record.iter().flat_map(trigger_rows);
        let firing =
            rows.filter(|row| row.script == found.number() as u8 && !row.facings.is_empty());
        let finding = |crate::games::mm2::emit::TriggerRow { x, y, facings, .. }| Finding {
            statement: format!("at {x}, {y} facing {facings}"),
            reference: Reference {
                origin: Origin::Cell { source: found.source, x, y, facings },
                subject: Subject::Script(script),
                role: Role::Fires,
                certainty: Certainty::Certain,
            },
        };
        firing.map(finding).collect()
    }

    /// The subject that stands for this one among others, where only the state can tell.
    pub fn wildcard(&self, subject: &Subject) -> Option<Subject> {
        match *subject {
            // The engine cannot reach a slot's own values.
            Subject::Number(Kind::Value, 0 | 256..) => None,
            Subject::Number(kind, _) => Some(Subject::Any(kind)),
            Subject::Script(script) => {
                let address: Address = self.name(script).parse().ok()?;
                Some(Subject::AnyScript(address.mode, address.number))
            }
            _ => None,
        }
    }

    /// Everything that answers the query: the most certain first, then by role and place.
    pub fn search(
        &self,
        query: &Query,
        progress: &(dyn Fn() + Sync),
    ) -> Result<Vec<Finding>, Diagnostic> {
        let wildcard = self.wildcard(&query.subject);
        let in_script = |script| {
            let mut found = self.references(script, &self.lift_own(script)?);
            found.retain(|r| query.matches(&r.subject) || Some(&r.subject) == wildcard.as_ref());
            progress();
            // A command that names the subject is not listed again for its wildcard.
            let mut listed = HashSet::new();
            found.retain(|reference| listed.insert((reference.origin.clone(), reference.role)));
            if found.is_empty() {
                return Ok(Vec::new());
            }
            let code = self.own_code(script)?;
            let finding = |reference: Reference| {
                let Origin::Command(_, offset) = reference.origin else { return None };
                Some(Finding { reference, statement: code.statement(offset).into() })
            };
            Ok(found.into_iter().filter_map(finding).collect())
        };
        let scripts = (0..self.scripts.len()).into_par_iter().map(ScriptIndex);
        let found: Vec<Vec<_>> = scripts.map(in_script).collect::<Result<_, Diagnostic>>()?;
        let mut found: Vec<_> = found.into_iter().flatten().collect();
        if let Subject::Script(script) = query.subject {
            found.extend(self.cells(script));
        }
        found.sort_by_key(|found| (found.reference.certainty, found.reference.role));
        Ok(found)
    }
}
