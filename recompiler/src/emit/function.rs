//! Writes a structured script as Rust functions, leaving each operation to its game's [`Syntax`].

mod branches;

use std::ops::RangeInclusive;

use evrecomp_runtime::Offset;
use proc_macro2::{Literal, Span, TokenStream};
use quote::{format_ident, quote};
use syn::Lifetime;

use super::notes::Notes;
use crate::ir::{Arm, BlockId, Dialect, Function, Statement, Terminator};
use crate::structure::{Label, Node, Part, Structured};

/// How a game's operations are spelled. In all of it, `s` is the running script.
pub trait Syntax<D: Dialect> {
    /// The type that a script function returns.
    const RESULT: &'static str;

    /// Appends whole lines, with their comments.
    fn statement(&mut self, statement: &Statement<D>, out: &mut String) -> std::fmt::Result;
    /// An expression that can stand beside `&&`, and is true if the test comes out as `expected`.
    fn test(&mut self, test: &D::Test, expected: bool) -> String;
    /// What a test asks, where its code does not say.
    fn remark(&self, _: &D::Test) -> Option<&'static str> {
        None
    }
    fn key(&mut self, key: &D::Key, at: Offset) -> String;
    fn pause(&mut self, pause: &D::Pause, resume: Arm) -> String;
    /// The result, and what its comment should add to the offset.
    fn exit(&mut self, exit: &D::Exit, at: Offset) -> (String, Option<String>);
    /// The result that makes the runtime call the script again at once.
    fn jump(&mut self, arm: Arm) -> String;
}

/// Appends the function `name` to `out`, and one more for each part if there are several.
pub fn write<D: Dialect, S: Syntax<D>>(
    out: &mut String,
    name: &str,
    function: &Function<D>,
    structured: &Structured,
    syntax: &mut S,
) {
    let mut writer = Writer {
        function,
        structured,
        syntax,
        notes: Notes::default(),
        around: Vec::new(),
        uses: Uses::default(),
    };
    if let [part] = &structured.parts[..] {
        return writer.part(out, name, part, quote!());
    }
    let part_name = |index: usize| format!("{name}_part_{}", index + 1);
    let arms = structured.parts.iter().enumerate().map(|(index, part)| {
        let (name, is_last) =
            (format_ident!("{}", part_name(index)), index + 1 == structured.parts.len());
        let pattern = if is_last { quote!(_) } else { pattern(&ranges(&part.arms)) };
        quote!(#pattern => #name(s, at),)
    });
    writer.item(out, name, quote!(), [quote!(s), quote!(at)], quote!(match at { #(#arms)* }));
    for (index, part) in structured.parts.iter().enumerate() {
        out.push('\n');
        writer.part(out, &part_name(index), part, quote!(#[inline(never)]));
    }
}

/// Which parameters the function being written has needed.
#[derive(Default)]
struct Uses {
    script: bool,
    at: bool,
}

struct Writer<'a, D: Dialect, S> {
    function: &'a Function<D>,
    structured: &'a Structured,
    syntax: &'a mut S,
    notes: Notes,
    /// The enclosing loops and labelled blocks, and whether a jump has needed each one's label.
    around: Vec<(Label, bool)>,
    uses: Uses,
}

impl<D: Dialect, S: Syntax<D>> Writer<'_, D, S> {
    fn part(&mut self, out: &mut String, name: &str, part: &Part, attributes: TokenStream) {
        let body = self.nodes(&part.body, !part.redispatches);
        let uses = std::mem::take(&mut self.uses);
        let (at, body) = match part.redispatches {
            true => (quote!(mut at), quote!('dispatch: loop { #body })),
            false => (if uses.at { quote!(at) } else { quote!(_) }, body),
        };
        self.item(
            out,
            name,
            attributes,
            [if uses.script { quote!(s) } else { quote!(_) }, at],
            body,
        );
    }

    fn item(
        &mut self,
        out: &mut String,
        name: &str,
        attributes: TokenStream,
        [script, at]: [TokenStream; 2],
        body: TokenStream,
    ) {
        let (name, result) = (format_ident!("{name}"), format_ident!("{}", S::RESULT));
        self.notes.print(
            quote!(#attributes fn #name(#script: &mut Script<'_>, #at: u32) -> #result { #body }),
            out,
        );
    }

    /// Notes whether an expression, which holds no text from the game, uses the script.
    fn using(&mut self, code: String) -> String {
        self.uses.script = self.uses.script || code.contains("s.");
        code
    }

    /// With `is_tail`, the last node gives the function's result.
    fn nodes(&mut self, nodes: &[Node], is_tail: bool) -> TokenStream {
        // Straight code shares one note, since it is the tokens that cost time.
        let (mut tokens, mut lines) = (TokenStream::new(), String::new());
        for (index, node) in nodes.iter().enumerate() {
            let is_tail = is_tail && index + 1 == nodes.len();
            if let Node::Statements(block) = *node {
                for statement in &self.function[block].statements {
                    self.syntax.statement(statement, &mut lines).expect("a string takes any text");
                }
                self.uses.script |= !lines.is_empty();
            } else if let Some((result, comment)) = self.result(node) {
                let (keyword, end) = if is_tail { ("", " // ") } else { ("return ", "; // ") };
                lines.extend([keyword, &result, end, &comment, "\n"]);
            } else {
                self.flush(&mut lines, &mut tokens);
                tokens.extend(self.control(node, is_tail));
            }
        }
        self.flush(&mut lines, &mut tokens);
        tokens
    }

    fn flush(&mut self, lines: &mut String, tokens: &mut TokenStream) {
        if !lines.is_empty() {
            tokens.extend(self.notes.statements(std::mem::take(lines)));
        }
    }

    /// What the function returns at a node that leaves it, and the comment on that.
    fn result(&mut self, node: &Node) -> Option<(String, String)> {
        let block = match *node {
            Node::Transfer(block) => {
                return Some((
                    self.syntax.jump(self.structured.arms[&block]),
                    self.going_to(block),
                ));
            }
            Node::Leave(block) => &self.function[block],
            _ => return None,
        };
        let at = block.last_offset;
        let (result, remark) = match &block.terminator {
            Terminator::Yield { pause, resume } => {
                (self.syntax.pause(pause, self.function.resume_point(*resume)), None)
            }
            Terminator::Return(exit) => self.syntax.exit(exit, at),
            _ => unreachable!("only a yield or a return leaves"),
        };
        Some((
            self.using(result),
            remark.map_or_else(|| at.to_string(), |remark| format!("{at} {remark}")),
        ))
    }

    fn control(&mut self, node: &Node, is_tail: bool) -> TokenStream {
        match *node {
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
                let arm = self
                    .notes
                    .expression(self.structured.arms[&block].0.to_string(), self.going_to(block));
                quote!(at = #arm; continue 'dispatch;)
            }
            Node::Statements(_) | Node::Leave(_) | Node::Transfer(_) => {
                unreachable!("these are straight code")
            }
        }
    }

    fn going_to(&self, block: BlockId) -> String {
        format!("go to {}", self.function[block].offset)
    }

    fn repetition(&mut self, header: BlockId, body: &[Node]) -> TokenStream {
        let this = Label::Loop(header);
        let (opening, body) = match body {
            [Node::If { block, negated, then, otherwise }, rest @ ..]
                if *then == [Node::Break(this)] && otherwise.is_empty() =>
            {
                let condition = self.head(*block, !negated);
                (quote!(while #condition), rest)
            }
            _ => (quote!(loop), body),
        };
        let (body, is_named) = self.inside(this, body);
        let label = is_named.then(|| self.label(this)).map(|label| quote!(#label:));
        quote!(#label #opening { #body })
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
        let suffix = if block.starts_command { String::new() } else { format!("_{}", id.0) };
        Lifetime::new(&format!("'{word}_{at:04x}{suffix}"), Span::call_site())
    }
}

/// Arms as runs of consecutive numbers.
fn ranges(arms: &[Arm]) -> Vec<RangeInclusive<i32>> {
    let mut arms = arms.to_vec();
    arms.sort();
    arms.chunk_by(|a, b| a.0 + 1 == b.0)
        .map(|run| run[0].0 as i32..=run[run.len() - 1].0 as i32)
        .collect()
}

fn pattern(ranges: &[RangeInclusive<i32>]) -> TokenStream {
    let alternatives = ranges.iter().map(|range| {
        let (first, last) =
            (Literal::i32_unsuffixed(*range.start()), Literal::i32_unsuffixed(*range.end()));
        match *range.end() {
            end if end == *range.start() => quote!(#first),
            i32::MAX => quote!(#first..),
            _ => quote!(#first..=#last),
        }
    });
    quote!(#(#alternatives)|*)
}
