//! Writes a structured script as Rust functions, leaving each operation to its game's [`Syntax`].

use std::ops::RangeInclusive;

use evrecomp_runtime::Offset;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::Lifetime;

use super::notes::Notes;
use super::tokens::{ident, number};
use crate::ir::{Arm, BlockId, Condition, Dialect, Function, Statement, Terminator};
use crate::structure::{Label, Node, Part, Structured};

/// How a game's operations are spelled. In all of it, `s` is the running script.
pub trait Syntax<D: Dialect> {
    /// The type that a script function returns.
    const RESULT: &'static str;

    /// Whole statements, with their comments.
    fn statement(&mut self, statement: &Statement<D>, notes: &mut Notes) -> TokenStream;
    /// An expression that can stand beside `&&`, and is true if the test comes out as `expected`.
    fn test(&mut self, test: &D::Test, expected: bool, at: Offset) -> TokenStream;
    /// What a test asks, where its code does not say.
    fn remark(&self, _: &D::Test) -> Option<&'static str> {
        None
    }
    fn key(&mut self, key: &D::Key, at: Offset) -> TokenStream;
    fn pause(&mut self, pause: &D::Pause, resume: Arm) -> TokenStream;
    /// The result, and what its comment should add to the offset.
    fn exit(&mut self, exit: &D::Exit, at: Offset) -> (TokenStream, Option<String>);
    /// The result that makes the runtime call the script again at once.
    fn jump(&mut self, arm: Arm) -> TokenStream;
}

/// Appends the function `name` to `out`, and one more for each part if there are several.
pub fn write<D: Dialect, S: Syntax<D>>(
    out: &mut String,
    name: &str,
    function: &Function<D>,
    structured: &Structured,
    syntax: &mut S,
) {
    let mut writer =
        Writer { function, structured, syntax, notes: Notes::default(), around: Vec::new() };
    if let [part] = &structured.parts[..] {
        return writer.part(out, name, part, quote!());
    }
    let part_name = |index: usize| format!("{name}_part_{}", index + 1);
    let arms = structured.parts.iter().enumerate().map(|(index, part)| {
        let (name, is_last) = (ident(&part_name(index)), index + 1 == structured.parts.len());
        let pattern = if is_last { quote!(_) } else { pattern(&ranges(&part.arms)) };
        quote!(#pattern => #name(s, at),)
    });
    writer.item(out, name, quote!(), quote!(at), quote!(match at { #(#arms)* }));
    for (index, part) in structured.parts.iter().enumerate() {
        out.push('\n');
        writer.part(out, &part_name(index), part, quote!(#[inline(never)]));
    }
}

struct Writer<'a, D: Dialect, S> {
    function: &'a Function<D>,
    structured: &'a Structured,
    syntax: &'a mut S,
    notes: Notes,
    /// The enclosing loops and labelled blocks, and whether a jump has needed each one's label.
    around: Vec<(Label, bool)>,
}

impl<D: Dialect, S: Syntax<D>> Writer<'_, D, S> {
    fn part(&mut self, out: &mut String, name: &str, part: &Part, attributes: TokenStream) {
        let body = self.nodes(&part.body, !part.redispatches);
        let (at, body) = match part.redispatches {
            true => (quote!(mut at), quote!('dispatch: loop { #body })),
            false => (if mentions(&body, "at") { quote!(at) } else { quote!(_) }, body),
        };
        self.item(out, name, attributes, at, body);
    }

    fn item(
        &mut self,
        out: &mut String,
        name: &str,
        attributes: TokenStream,
        at: TokenStream,
        body: TokenStream,
    ) {
        let (name, result) = (ident(name), ident(S::RESULT));
        let script = if mentions(&body, "s") { quote!(s) } else { quote!(_) };
        self.notes.print(
            quote!(#attributes fn #name(#script: &mut Script<'_>, #at: u32) -> #result { #body }),
            out,
        );
    }

    /// With `is_tail`, the last node gives the function's result.
    fn nodes(&mut self, nodes: &[Node], is_tail: bool) -> TokenStream {
        let each = nodes.iter().enumerate();
        each.map(|(index, node)| self.node(node, is_tail && index + 1 == nodes.len())).collect()
    }

    fn node(&mut self, node: &Node, is_tail: bool) -> TokenStream {
        let function = self.function;
        match *node {
            Node::Statements(block) => {
                let statements = function[block].statements.iter();
                statements
                    .map(|statement| self.syntax.statement(statement, &mut self.notes))
                    .collect()
            }
            Node::If { block, negated, ref then, ref otherwise } => {
                self.branch(block, negated, then, otherwise)
            }
            Node::Switch { block, ref bodies } => self.switch(block, bodies, is_tail),
            Node::Dispatch(ref cases) => self.dispatch(cases, is_tail),
            Node::Loop { header, ref body } => self.repetition(header, body),
            Node::Scope { follower, ref body } => {
                let (body, _) = self.inside(Label::Before(follower), body);
                let label = self.label(Label::Before(follower));
                quote!(#label: { #body })
            }
            Node::Break(target) => {
                let label = self.label_if_needed(target);
                quote!(break #label;)
            }
            Node::Continue(header) => {
                let label = self.label_if_needed(Label::Loop(header));
                quote!(continue #label;)
            }
            Node::Redispatch(block) => {
                let (note, arm) = (self.going_to(block), number(self.structured.arms[&block].0));
                quote!(#note at = #arm; continue 'dispatch;)
            }
            Node::Transfer(block) => {
                let note = self.going_to(block);
                leave(note, self.syntax.jump(self.structured.arms[&block]), is_tail)
            }
            Node::Leave(block) => {
                let at = function[block].last_offset;
                let (result, remark) = match &function[block].terminator {
                    Terminator::Yield { pause, resume } => {
                        (self.syntax.pause(pause, function.resume_point(*resume)), None)
                    }
                    Terminator::Return(exit) => self.syntax.exit(exit, at),
                    _ => unreachable!("only a yield or a return leaves"),
                };
                let comment =
                    remark.map_or_else(|| at.to_string(), |remark| format!("{at} {remark}"));
                leave(self.notes.on_next(&comment), result, is_tail)
            }
        }
    }

    fn going_to(&mut self, block: BlockId) -> TokenStream {
        self.notes.on_next(&format!("go to {}", self.function[block].offset))
    }

    /// The condition of a block's branch, and the note for the line on which its body opens.
    fn head(&mut self, block: BlockId, negated: bool) -> (TokenStream, TokenStream) {
        let block = &self.function[block];
        let Terminator::Branch { condition, .. } = &block.terminator else {
            unreachable!("an `if` is a branch")
        };
        let remarks: Vec<_> =
            condition.tests().into_iter().filter_map(|test| self.syntax.remark(test)).collect();
        let comment = format!("{} {}", block.last_offset, remarks.join(", "));
        let condition = self.condition(&condition.clone().negated_if(negated), block.last_offset);
        (condition, self.notes.on_previous(comment.trim_end()))
    }

    fn condition(&mut self, condition: &Condition<D::Test>, at: Offset) -> TokenStream {
        let mut each = |parts: &[Condition<D::Test>]| -> Vec<_> {
            let operand = |part: &Condition<D::Test>| {
                let tokens = self.condition(part, at);
                if matches!(part, Condition::All(_) | Condition::Any(_)) {
                    quote!((#tokens))
                } else {
                    tokens
                }
            };
            parts.iter().map(operand).collect()
        };
        match condition {
            Condition::Constant(holds) => quote!(#holds),
            Condition::Test { test, expected } => self.syntax.test(test, *expected, at),
            Condition::All(parts) => {
                let parts = each(parts);
                quote!(#(#parts)&&*)
            }
            Condition::Any(parts) => {
                let parts = each(parts);
                quote!(#(#parts)||*)
            }
        }
    }

    fn branch(
        &mut self,
        block: BlockId,
        negated: bool,
        then: &[Node],
        otherwise: &[Node],
    ) -> TokenStream {
        let (condition, note) = self.head(block, negated);
        if then.is_empty() && otherwise.is_empty() {
            // The answer makes no difference, but the host must be asked.
            return quote!(_ = #condition; #note);
        }
        let (first, second) = (self.nodes(then, false), self.nodes(otherwise, false));
        match otherwise {
            [] => quote!(if #condition { #note #first }),
            [Node::If { then, .. }] if !then.is_empty() => {
                quote!(if #condition { #note #first } else #second)
            }
            _ => quote!(if #condition { #note #first } else { #second }),
        }
    }

    fn switch(&mut self, block: BlockId, bodies: &[Vec<Node>], is_tail: bool) -> TokenStream {
        let block = &self.function[block];
        let Terminator::Switch { key, cases, .. } = &block.terminator else {
            unreachable!("a `match` is a switch")
        };
        let (key, note) = (
            self.syntax.key(key, block.last_offset),
            self.notes.on_next(&format!("{} seek", block.last_offset)),
        );
        // A case that does nothing is left to a default that does nothing.
        let is_idle = bodies[cases.len()].is_empty();
        let kept: Vec<_> =
            cases.iter().zip(bodies).filter(|(_, body)| !is_idle || !body.is_empty()).collect();
        let arms: Vec<_> = kept
            .iter()
            .map(|(case, body)| (pattern(&case.keys), self.nodes(body, is_tail)))
            .collect();
        let otherwise = self.nodes(&bodies[cases.len()], is_tail);
        match &arms[..] {
            [] if is_idle => quote!(#note _ = #key;),
            [(keys, body)] if body.is_empty() && is_single(&kept[0].0.keys) => {
                quote!(#note if #key != #keys { #otherwise })
            }
            [(keys, body)] if !body.is_empty() => {
                let test = match is_single(&kept[0].0.keys) {
                    true => quote!(#key == #keys),
                    false => quote!(let #keys = #key),
                };
                let otherwise = (!is_idle).then(|| quote!(else { #otherwise }));
                quote!(#note if #test { #body } #otherwise)
            }
            _ => {
                let arms = arms.iter().map(|(keys, body)| quote!(#keys => { #body }));
                quote!(#note match #key { #(#arms)* _ => { #otherwise } })
            }
        }
    }

    fn dispatch(&mut self, cases: &[(Vec<Arm>, Vec<Node>)], is_tail: bool) -> TokenStream {
        if let [(arms, body), (_, nothing)] = cases
            && nothing.is_empty()
        {
            let (body, arms) = (self.nodes(body, false), ranges(arms));
            let keys = pattern(&arms);
            return match is_single(&arms) {
                true => quote!(if at == #keys { #body }),
                false => quote!(if let #keys = at { #body }),
            };
        }
        if let ([(arms, first), (others, second)], false) = (cases, is_tail)
            && arms.len() <= 4
        {
            let (first, note, second) =
                (self.nodes(first, false), self.arms_left(others), self.nodes(second, false));
            let arms = arms.iter().map(|arm| number(arm.0));
            return quote!(if #(at == #arms)||* { #first } else { #note #second });
        }
        let arms = cases.iter().enumerate().map(|(index, (arms, body))| {
            let body = self.nodes(body, is_tail);
            let keys = pattern(&ranges(arms));
            if index + 1 < cases.len() {
                return quote!(#keys => { #body });
            }
            let note = (!body.is_empty()).then(|| self.arms_left(arms));
            quote!(_ => { #note #body })
        });
        let arms: TokenStream = arms.collect();
        quote!(match at { #arms })
    }

    fn arms_left(&mut self, arms: &[Arm]) -> TokenStream {
        let numbers: Vec<_> = arms.iter().map(|arm| arm.0.to_string()).collect();
        self.notes.on_previous(&format!("at is {}", numbers.join(" or ")))
    }

    fn repetition(&mut self, header: BlockId, body: &[Node]) -> TokenStream {
        let this = Label::Loop(header);
        let (opening, note, body) = match body {
            [Node::If { block, negated, then, otherwise }, rest @ ..]
                if *then == [Node::Break(this)] && otherwise.is_empty() =>
            {
                let (condition, note) = self.head(*block, !negated);
                (quote!(while #condition), note, rest)
            }
            _ => (quote!(loop), quote!(), body),
        };
        let (body, is_named) = self.inside(this, body);
        let label = is_named.then(|| self.label(this)).map(|label| quote!(#label:));
        quote!(#label #opening { #note #body })
    }

    fn inside(&mut self, label: Label, body: &[Node]) -> (TokenStream, bool) {
        self.around.push((label, false));
        let body = self.nodes(body, false);
        (body, self.around.pop().is_some_and(|(_, is_named)| is_named))
    }

    /// A jump needs no label if it is to a loop directly around it.
    fn label_if_needed(&mut self, target: Label) -> Option<Lifetime> {
        if matches!(target, Label::Loop(_))
            && self.around.last().is_some_and(|entry| entry.0 == target)
        {
            return None;
        }
        self.around.iter_mut().filter(|entry| entry.0 == target).for_each(|entry| entry.1 = true);
        Some(self.label(target))
    }

    fn label(&self, label: Label) -> Lifetime {
        let (word, id) = match label {
            Label::Before(block) => ("to", block),
            Label::Loop(block) => ("loop", block),
        };
        let (block, at) = (&self.function[id], self.function[id].offset.0 as u32);
        let name = match block.starts_command {
            true => format_ident!("{word}_{at:04x}"),
            false => format_ident!("{word}_{at:04x}_{}", id.0),
        };
        Lifetime { apostrophe: Span::call_site(), ident: name }
    }
}

fn leave(note: TokenStream, result: TokenStream, is_tail: bool) -> TokenStream {
    if is_tail { quote!(#note #result) } else { quote!(#note return #result;) }
}

/// Rising arms as runs of consecutive numbers.
fn ranges(arms: &[Arm]) -> Vec<RangeInclusive<i32>> {
    let mut arms = arms.to_vec();
    arms.sort();
    arms.chunk_by(|a, b| a.0 + 1 == b.0)
        .map(|run| run[0].0 as i32..=run[run.len() - 1].0 as i32)
        .collect()
}

fn is_single(ranges: &[RangeInclusive<i32>]) -> bool {
    matches!(ranges, [one] if one.start() == one.end())
}

fn pattern(ranges: &[RangeInclusive<i32>]) -> TokenStream {
    let alternatives = ranges.iter().map(|range| {
        let (first, last) = (number(*range.start()), number(*range.end()));
        match *range.end() {
            end if end == *range.start() => first,
            i32::MAX => quote!(#first..),
            _ => quote!(#first..=#last),
        }
    });
    quote!(#(#alternatives)|*)
}

fn mentions(tokens: &impl ToTokens, name: &str) -> bool {
    tokens.to_token_stream().into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == name,
        TokenTree::Group(group) => mentions(&group.stream(), name),
        _ => false,
    })
}
