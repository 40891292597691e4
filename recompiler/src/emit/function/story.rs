//! Source style: a script as an `async fn`, which `#[script]` lowers to a state machine.

use std::convert::Infallible;

use evrecomp_runtime::Offset;

use super::{EJECTED_NAME, Script, Syntax, Writer, label_name};
use crate::emit::{Expr, Item, Printer};
use crate::ir::{Arm, Dialect, Statement};
use crate::structure::{Asked, Awaiting, Step, Story, Wait};
use crate::{call, code};

pub fn write<D: Dialect, S: Syntax<D>>(
    script: &Script<'_, D>,
    story: &Story<D>,
    out: &mut Printer,
    name: &str,
    syntax: &mut S,
) {
    let mut syntax = Source { story, is_ejected: script.is_ejected, syntax };
    let mut writer = Writer::new(&story.function, None, &mut syntax, Default::default());
    let (last, mut body) = (story.sections.len() - 1, Vec::new());
    for (index, nodes) in story.sections.iter().enumerate() {
        body.extend(writer.nodes(nodes, index == last));
    }
    let parameter = if body.iter().any(Item::uses_script) { "s" } else { "_" };
    let (visibility, name) = if script.is_ejected { ("pub ", EJECTED_NAME) } else { ("", name) };
    // A port may require that whatever is public has a doc comment.
    if script.is_ejected {
        out.item(code!["/// The script."]);
    }
    out.item(code!["#[script]"]);
    let head =
        format!("{visibility}async fn {name}({parameter}: &mut Script<'_>) -> {}", S::RESULT);
    out.item(Item::block(head, body));

    for (index, (arm, offset)) in script.labels().enumerate() {
        if index == 0 {
            out.gap();
        }
        out.item(code![
            "const ",
            syntax.arm(arm, offset),
            ": u32 = ",
            call!("at_offset", offset),
            ";"
        ]);
    }
}

/// A game's syntax, with waits as statements.
struct Source<'a, D: Dialect, S> {
    story: &'a Story<D>,
    is_ejected: bool,
    syntax: &'a mut S,
}

impl<D: Dialect, S: Syntax<D>> Source<'_, D, S> {
    fn awaited(&mut self, wait: &Wait<D>) -> Expr {
        let label = self.arm(wait.arm, wait.resume).into();
        code![self.syntax.pause(&wait.pause, wait.at, label), ".await"]
    }
}

impl<D: Dialect, S: Syntax<D>> Syntax<Awaiting<D>> for Source<'_, D, S> {
    const RESULT: &'static str = S::RESULT;

    fn statement(&mut self, &Statement { offset, ref op }: &Statement<Awaiting<D>>) -> Vec<Expr> {
        let line = match *op {
            Step::Do(ref op) => {
                return self.syntax.statement(&Statement { offset, op: op.clone() });
            }
            Step::Wait(ref wait) => self.awaited(wait),
            Step::Entry(arm) => call!("entry!", self.arm(arm, offset)).mapped(offset),
            Step::Label(block) => call!("label!", label_name(&self.story.function, "to", block)),
        };
        vec![line.statement()]
    }

    fn test(&mut self, test: &Asked<D>, expected: bool) -> Expr {
        match test {
            Asked::Test(test) => self.syntax.test(test, expected),
            Asked::Answer(wait) => {
                code![if expected { "" } else { "!" }, self.awaited(wait).mapped(wait.at)]
            }
        }
    }

    fn key(&mut self, key: &D::Key, at: Offset) -> Expr {
        self.syntax.key(key, at)
    }

    fn pause(&mut self, pause: &Infallible, _: Offset, _: Expr) -> Expr {
        match *pause {}
    }

    fn exit(&mut self, exit: &D::Exit, at: Offset) -> Expr {
        self.syntax.exit(exit, at)
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        self.syntax.jump(arm)
    }

    /// An ejected script defines its labels itself.
    fn arm(&mut self, arm: Arm, offset: Offset) -> String {
        if !self.is_ejected {
            return self.syntax.arm(arm, offset);
        }
        let name = Some(self.syntax.mention(arm, offset)).filter(|name| *name != arm.0.to_string());
        name.unwrap_or_else(|| format!("AT_{:04X}", offset.0))
    }
}
