//! What MM2 scripts ask of the engine: calls of `Host`, requests and services.

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Named, Request, Service};

use super::dialect::{Exit, Op};
use super::{Action, Mm2};
use crate::Diagnostic;
use crate::game::{GameData, ScriptRef};
use crate::ir::Terminator;
use crate::pipeline::lifted;
use crate::tools::duties::{Description, Duties, Duty};

/// By the number of a `TextStyle`, from 1: its name and its variant.
const STYLES: [(&str, &str); 6] = [
    ("line", "Line"),
    ("panel", "Panel"),
    ("tall_panel", "TallPanel"),
    ("door", "Door"),
    ("view", "View"),
    ("sign", "Sign"),
];

impl Duties for Mm2 {
    fn of_script(
        &self,
        data: &GameData,
        script: &ScriptRef,
    ) -> Result<Vec<(Offset, Duty)>, Diagnostic> {
        let mut found = Vec::new();
        for block in &lifted::<Mm2>(data, script)?.blocks {
            let calls = block.statements.iter().filter_map(|statement| call(&statement.op));
            let duties = calls.chain(ending(&block.terminator));
            found.extend(duties.map(|(group, id)| (block.offset, Duty { group, id })));
        }
        Ok(found)
    }

    fn describe(&self, Duty { group, id }: Duty) -> Description {
        let plain = |kind, name: &str, pattern: &str| Description {
            kind,
            name: name.into(),
            pattern: pattern.into(),
            about: "",
        };
        match (group, Service(id as u8).name()) {
            ("text", _) => {
                let (name, variant) = STYLES[id as usize - 1];
                plain("command", &format!("text {name}"), &format!("TextStyle::{variant}"))
            }
            ("service", Some(name)) => {
                plain("service", &name.to_lowercase(), &format!("Service::{name}"))
            }
            ("service", None) => {
                plain("service", &format!("{id:#04x}"), &format!("Service({id:#04x})"))
            }
            ("picture" | "sound" | "travel" | "finish", _) => plain("command", group, ""),
            _ => plain("request", group, ""),
        }
    }

    fn template(&self) -> &'static str {
        include_str!("host.rs.in")
    }
}

fn call(op: &Op) -> Option<(&'static str, u32)> {
    match *op {
        Op::Text(style, _) => Some(("text", style as u32)),
        Op::Do(Action::Picture { .. }) => Some(("picture", 0)),
        Op::Do(Action::Sound { .. }) => Some(("sound", 0)),
        _ => None,
    }
}

fn ending(terminator: &Terminator<Mm2>) -> Option<(&'static str, u32)> {
    let group = match *terminator {
        Terminator::Yield { pause, .. } => match pause {
            Request::Key { .. } => "key",
            Request::YesNo { .. } => "yes_no",
            Request::Member { .. } => "member",
            Request::Line => "line",
            Request::Delay { .. } => "delay",
            Request::Pause { .. } => "pause",
            _ => return None,
        },
        Terminator::Return(Exit::Service(selector)) => return Some(("service", selector.into())),
        Terminator::Return(Exit::Fight { .. }) => "combat",
        Terminator::Return(Exit::Travel(_)) => "travel",
        Terminator::Return(Exit::Finish | Exit::FinishForGood) => "finish",
        _ => return None,
    };
    Some((group, 0))
}
