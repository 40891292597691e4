//! Writes a structured script as Rust functions, leaving each operation to its game's [`Syntax`].

mod branches;
mod story;

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;

use super::{Expr, Item, Printer, absolute};
use crate::ir::{Arm, BlockId, Dialect, Function, Statement, Terminator};
use crate::structure::{Label, Node, Part, Shape, Structured, Style};
use crate::{call, code};

/// How a game's operations are spelled.
pub trait Syntax<D: Dialect> {
    /// The type that a script function returns.
    const RESULT: &'static str;

    /// Whole lines, each with its semicolon.
    fn statement(&mut self, statement: &Statement<D>) -> Vec<Expr>;
    /// An expression that can stand beside `&&`, and is true if the test comes out as `expected`.
    fn test(&mut self, test: &D::Test, expected: bool) -> Expr;
    /// The number on which a switch turns.
    fn key(&mut self, key: &D::Key, at: Offset) -> Expr;
    /// The function's result when it yields. `resume` is what [`arm`](Self::arm) gave.
    fn pause(&mut self, pause: &D::Pause, at: Offset, resume: Expr) -> Expr;
    /// The function's result when the script ends.
    fn exit(&mut self, exit: &D::Exit, at: Offset) -> Expr;
    /// The result that makes the runtime call the script again at once.
    fn jump(&mut self, arm: Expr) -> Expr;

    /// The number, or a constant for it, with which the function is entered at `offset`.
    fn arm(&mut self, arm: Arm, _offset: Offset) -> String {
        arm.0.to_string()
    }

    /// The same for a comment, which must not make a constant count as used.
    fn mention(&mut self, arm: Arm, offset: Offset) -> String {
        self.arm(arm, offset)
    }

    /// The function's result, from that of its patch.
    fn patched(&mut self, result: Expr) -> Expr {
        result
    }
}

/// A script that is ready to be written.
pub struct Script<'a, D: Dialect> {
    /// Its number in its source.
    pub number: u16,
    /// Its optimised blocks.
    pub function: Function<D>,
    /// Their loops and branches.
    pub shape: Shape<D>,
    /// The user's name for it.
    pub symbol: Option<&'a str>,
    /// The function that replaces it.
    pub patch: Option<Replacement<'a>>,
    /// Whether it is written for the user to keep and edit. Its excerpt must then stand alone.
    pub is_ejected: bool,
}

/// A user's function in place of a script.
#[derive(Clone, Copy, Debug)]
pub struct Replacement<'a> {
    /// Its Rust path.
    pub path: &'a str,
    /// Whether it is a `#[script]`.
    pub style: Style,
}

/// What an ejected script's function is called.
pub const EJECTED_NAME: &str = "run";

/// Where generated code finds what the runtime knows of labels.
const LABEL: &str = "evrecomp_runtime::label";

impl<D: Dialect> Script<'_, D> {
    /// Writes the function `name`, one more for each part if there are several, and the call of
    /// its patch. Returns the name of the function that the runtime is to call.
    pub fn write<S: Syntax<D>>(&self, out: &mut Printer, name: &str, syntax: &mut S) -> String {
        if let Some((labels, patch)) = self.patch_labels().zip(self.patch) {
            let (kind, path) = (format!("{LABEL}::Labels"), absolute(patch.path));
            let listed = call!(code![path, "::labels"], code![&kind, "::NONE"]);
            out.item(code!["static ", &labels, ": ", kind, "<Function> = ", listed, ";"]);
            out.gap();
            let call = call!(code![labels, ".function(at)"], Expr::SCRIPT, "at");
            out.item(item(name, "at", S::RESULT, vec![call.into()]));
            return name.into();
        }
        match &self.shape {
            Shape::Machine(structured) => machine(&self.function, structured, out, name, syntax),
            Shape::Source(story) => story::write(self, story, out, name, syntax),
        }
        let Some(Replacement { path, .. }) = self.patch else { return name.into() };
        let (patched, resume) = (format!("{name}_patched"), "Resume::from_cursor(at)");
        let body = vec![
            code!["const PATCH: Patch = ", absolute(path), ";"].into(),
            syntax.patched(call!("PATCH", Expr::SCRIPT, resume, call!("Original", name))).into(),
        ];
        out.gap();
        out.item(item(&patched, "at", S::RESULT, body));
        patched
    }

    /// The runtime's `Replacement` for its patch, if it has one.
    pub fn replacement(&self) -> Option<Expr> {
        self.patch.map(|_| match self.patch_labels() {
            Some(labels) => code![LABEL, "::Replacement::Source(|at| ", labels, ".has(at))"],
            None => code![LABEL, "::Replacement::Steps"],
        })
    }

    /// The static with the labels of its patch, if that is in source style. No original is written
    /// then, and the function takes labels in place of resume points.
    pub fn patch_labels(&self) -> Option<String> {
        let is_source = self.patch.is_some_and(|patch| patch.style == Style::Source);
        is_source.then(|| format!("LABELS_{}", self.number))
    }

    /// The resume points for which an ejected script has constants of its own.
    pub fn labels(&self) -> impl Iterator<Item = (Arm, Offset)> {
        let first = match &self.shape {
            Shape::Source(story) if self.is_ejected => usize::from(!story.waits_at_start),
            _ => usize::MAX,
        };
        (0..).map(Arm).zip(self.function.resume_points.iter().map(|point| point.0)).skip(first)
    }

    pub(super) fn uses_attribute(&self) -> bool {
        matches!(self.shape, Shape::Source(_)) && self.patch_labels().is_none()
    }
}

fn machine<D: Dialect, S: Syntax<D>>(
    function: &Function<D>,
    structured: &Structured,
    out: &mut Printer,
    name: &str,
    syntax: &mut S,
) {
    let jumps = structured.arms.iter().map(|(&block, &arm)| (arm, function[block].offset));
    let points = (0..).map(Arm).zip(function.resume_points.iter().map(|point| point.0));
    let mut writer =
        Writer::new(function, Some(&structured.arms), syntax, jumps.chain(points).collect());
    if let [part] = &structured.parts[..] {
        out.item(writer.part(name, part));
    } else {
        let part_name = |index: usize| format!("{name}_part_{}", index + 1);
        let arms = structured.parts.iter().enumerate().map(|(index, part)| {
            let is_last = index + 1 == structured.parts.len();
            let pattern = if is_last { "_".into() } else { writer.arms_pattern(&part.arms) };
            code![pattern, " => ", call!(part_name(index), Expr::SCRIPT, "at"), ","].into()
        });
        out.item(item(name, "at", S::RESULT, vec![Item::block("match at", arms.collect())]));
        for (index, part) in structured.parts.iter().enumerate() {
            out.gap();
            out.item(code!["#[inline(never)]"]);
            out.item(writer.part(&part_name(index), part));
        }
    }
}

fn item(name: &str, at: &str, result: &str, body: Vec<Item>) -> Item {
    let script = if body.iter().any(Item::uses_script) { "s" } else { "_" };
    Item::block(format!("fn {name}({script}: &mut Script<'_>, {at}: u32) -> {result}"), body)
}

struct Writer<'a, D: Dialect, S> {
    function: &'a Function<D>,
    /// The arm of each block that is reached through the dispatch. Source style has none.
    arms: Option<&'a BTreeMap<BlockId, Arm>>,
    syntax: &'a mut S,
    /// Where each arm enters.
    offsets: BTreeMap<Arm, Offset>,
    /// The enclosing loops and labelled blocks, and whether a jump has needed each one's label.
    around: Vec<(Label, bool)>,
    uses_at: bool,
}

impl<'a, D: Dialect, S: Syntax<D>> Writer<'a, D, S> {
    fn new(
        function: &'a Function<D>,
        arms: Option<&'a BTreeMap<BlockId, Arm>>,
        syntax: &'a mut S,
        offsets: BTreeMap<Arm, Offset>,
    ) -> Self {
        Writer { function, arms, syntax, offsets, around: Vec::new(), uses_at: false }
    }

    fn part(&mut self, name: &str, part: &Part) -> Item {
        let body = self.nodes(&part.body, !part.redispatches);
        match (std::mem::take(&mut self.uses_at), part.redispatches) {
            (_, true) => {
                item(name, "mut at", S::RESULT, vec![Item::block("'dispatch: loop", body)])
            }
            (uses_at, _) => item(name, if uses_at { "at" } else { "_" }, S::RESULT, body),
        }
    }

    /// With `is_tail`, the last node gives the function's result.
    fn nodes(&mut self, nodes: &[Node], is_tail: bool) -> Vec<Item> {
        let mut items = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            self.node(node, is_tail && index + 1 == nodes.len(), &mut items);
        }
        items
    }

    fn node(&mut self, node: &Node, is_tail: bool, items: &mut Vec<Item>) {
        let item = match *node {
            Node::Statements(block) => {
                for statement in &self.function[block].statements {
                    let lines = self.syntax.statement(statement).into_iter();
                    items.extend(lines.map(|line| line.at(statement.offset).into()));
                }
                return;
            }
            Node::Transfer(block) if self.arms.is_none() => {
                call!("goto!", label_name(self.function, "to", block)).statement().into()
            }
            Node::Leave(_) | Node::Transfer(_) => {
                let result = self.result(node).expect("these leave the function");
                if is_tail { result } else { code!["return ", result, ";"] }.into()
            }
            Node::If { block, negated, ref then, ref otherwise } => {
                self.branch(block, negated, then, otherwise)
            }
            Node::Switch { block, ref bodies } => self.switch(block, bodies, is_tail),
            Node::Dispatch(ref cases) => self.dispatch(cases, is_tail),
            Node::Loop { header, ref body } => self.repetition(header, body),
            Node::Scope { follower, ref body } => {
                let (body, _) = self.inside(Label::Before(follower), body);
                Item::block(code![self.label(Label::Before(follower)), ":"], body)
            }
            Node::Break(target) => self.jump("break", target),
            Node::Continue(header) => self.jump("continue", Label::Loop(header)),
            Node::Redispatch(block) => {
                items.push(code!["at = ", self.arm_of(block), ";"].into());
                code!["continue 'dispatch;"].into()
            }
        };
        items.push(item);
    }

    /// What the function returns at a node that leaves it.
    fn result(&mut self, node: &Node) -> Option<Expr> {
        let block = match *node {
            Node::Transfer(block) if self.arms.is_some() => {
                let arm = self.arm_of(block);
                return Some(self.syntax.jump(arm));
            }
            Node::Leave(block) => &self.function[block],
            _ => return None,
        };
        let at = block.last_offset;
        let result = match &block.terminator {
            Terminator::Yield { pause, resume } => {
                let resume = self.arm_name(self.function.resume_point(*resume));
                self.syntax.pause(pause, at, resume.into())
            }
            Terminator::Return(exit) => self.syntax.exit(exit, at),
            _ => unreachable!("only a yield or a return leaves"),
        };
        Some(result.at(at))
    }

    fn arm_name(&mut self, arm: Arm) -> String {
        self.syntax.arm(arm, self.offsets[&arm])
    }

    /// The arm that leads to `block`. A bare number gets a comment.
    fn arm_of(&mut self, block: BlockId) -> Expr {
        let arm = self.arms.expect("only a machine has a dispatch")[&block];
        let name = self.arm_name(arm);
        let is_bare = name == arm.0.to_string();
        Expr::from(name).remark(is_bare.then(|| format!("go to {}", self.function[block].offset)))
    }

    fn repetition(&mut self, header: BlockId, body: &[Node]) -> Item {
        let this = Label::Loop(header);
        let (opening, body) = match body {
            [Node::If { block, negated, then, otherwise }, rest @ ..]
                if *then == [Node::Break(this)] && otherwise.is_empty() =>
            {
                (code!["while ", self.head(*block, !negated)], rest)
            }
            _ => ("loop".into(), body),
        };
        let (body, is_named) = self.inside(this, body);
        Item::block(if is_named { code![self.label(this), ": ", opening] } else { opening }, body)
    }

    fn inside(&mut self, label: Label, body: &[Node]) -> (Vec<Item>, bool) {
        self.around.push((label, false));
        let body = self.nodes(body, false);
        (body, self.around.pop().is_some_and(|(_, is_named)| is_named))
    }

    /// A jump needs no label if it is to a loop directly around it.
    fn jump(&mut self, keyword: &str, target: Label) -> Item {
        if matches!(target, Label::Loop(_))
            && self.around.last().is_some_and(|entry| entry.0 == target)
        {
            return code![keyword, ";"].into();
        }
        self.around.iter_mut().filter(|entry| entry.0 == target).for_each(|entry| entry.1 = true);
        code![keyword, " ", self.label(target), ";"].into()
    }

    fn label(&self, label: Label) -> String {
        let (word, id) = match label {
            Label::Before(block) => ("to", block),
            Label::Loop(block) => ("loop", block),
        };
        format!("'{}", label_name(self.function, word, id))
    }
}

fn label_name<D: Dialect>(function: &Function<D>, word: &str, id: BlockId) -> String {
    let (block, at) = (&function[id], function[id].offset.0 as u32);
    let suffix = if block.starts_command { String::new() } else { format!("_{}", id.0) };
    format!("{word}_{at:04x}{suffix}")
}
