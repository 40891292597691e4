//! Cuts a body into states. One begins after each wait, at each entry and label, and where paths
//! through different states meet. Each statement is written once.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Error, Expr, Ident, Label, Lifetime, Result, Stmt, parse_quote};

use crate::flow::{cut_in, cut_in_expr, falls, is_macro};
use crate::locals::Locals;
use crate::machine::{Machine, Point, StateId};
use crate::rewrite;

/// What some statements became.
#[derive(Default)]
struct Lowered {
    /// The part that stays in the state in which they begin.
    head: TokenStream,
    head_falls: bool,
    /// The other states whose code runs on into what follows.
    open: Vec<StateId>,
}

/// A loop or a labelled block around the code at hand.
struct Target {
    label: Option<Lifetime>,
    is_loop: bool,
    /// `None` if it lies within one state, and so stays as it is.
    states: Option<Ends>,
}

struct Ends {
    header: Option<StateId>,
    /// Made when the first `break` needs it.
    exit: Option<StateId>,
}

pub struct Lowering<'a> {
    machine: &'a mut Machine,
    script: Ident,
    targets: Vec<Target>,
    locals: Locals,
    made_labels: u32,
}

pub fn lower(machine: &mut Machine, script: Ident, mut body: Block) -> Result<()> {
    rewrite::explicit_returns(&mut body);
    let start = machine.state();
    let mut lowering = Lowering {
        machine,
        script,
        targets: Vec::new(),
        locals: Locals::default(),
        made_labels: 0,
    };
    let lowered = lowering.block(body.stmts, start)?;
    let mut errors = lowering.locals.errors;
    if lowered.head_falls || !lowered.open.is_empty() {
        let message =
            "the script can run off its end\nhelp: end it with its result, and no semicolon";
        errors.push(Error::new(body.brace_token.span.close(), message));
    }
    machine.append(start, lowered.head);
    let all = errors.into_iter().reduce(|mut all, next| {
        all.combine(next);
        all
    });
    all.map_or(Ok(()), Err)
}

impl Lowering<'_> {
    fn block(&mut self, statements: Vec<Stmt>, first: StateId) -> Result<Lowered> {
        let (scope, mut block) = (self.locals.enter(), Lowered::default());
        let (mut state, mut is_live, mut open) = (first, true, Vec::new());
        let mut pending: Vec<_> = statements.into_iter().rev().collect();
        while let Some(mut statement) = pending.pop() {
            let mut write = |machine: &mut Machine, state, code| match state == first {
                true => block.head.extend(code),
                false => machine.append(state, code),
            };
            if !open.is_empty() {
                let join = self.machine.state();
                if is_live {
                    let goto = self.machine.goto(state, join);
                    write(self.machine, state, goto);
                }
                open.drain(..).for_each(|from| self.machine.run_on(from, join));
                (state, is_live) = (join, true);
            } else if !is_live {
                // What cannot be reached goes into a state that is never written.
                state = self.machine.state();
            }
            if let Stmt::Item(item) = &statement {
                item.to_tokens(&mut self.machine.items);
            } else if let Some(next) = self.place(&statement)? {
                let goto = self.machine.goto(state, next);
                write(self.machine, state, goto);
                (state, is_live) = (next, true);
            } else if let Some(call) = self.hand_over(&statement) {
                write(self.machine, state, call);
                is_live = false;
            } else if let Some(wait) = rewrite::leading_wait(&mut statement) {
                let (pause, next) = self.wait(wait, state)?;
                write(self.machine, state, pause);
                (state, is_live) = (next, true);
                if !matches!(&statement, Stmt::Expr(Expr::Verbatim(_), _)) {
                    pending.push(statement);
                }
            } else {
                let lowered = self.statement(statement, state)?;
                write(self.machine, state, lowered.head);
                (is_live, open) = (is_live && lowered.head_falls, lowered.open);
            }
        }
        self.locals.leave(scope);
        open.extend((is_live && state != first).then_some(state));
        Ok(Lowered { head_falls: is_live && state == first, open, ..block })
    }

    /// The state that `entry!` or `label!` begins.
    fn place(&mut self, statement: &Stmt) -> Result<Option<StateId>> {
        match statement {
            Stmt::Macro(call) if is_macro(&call.mac, &["entry"]) => {
                Ok(Some(self.machine.resumed_at(Point::Constant(call.mac.tokens.clone()))))
            }
            Stmt::Macro(call) if is_macro(&call.mac, &["label"]) => {
                self.machine.define_label(call.mac.parse_body()?).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The call for `return other(s).await`.
    fn hand_over(&mut self, statement: &Stmt) -> Option<TokenStream> {
        let Stmt::Expr(Expr::Return(result), _) = statement else { return None };
        let Expr::Await(wait) = result.expr.as_deref()? else { return None };
        let Expr::Call(syn::ExprCall { func, args, .. }) = &*wait.base else { return None };
        let (Expr::Path(other), 1) = (&**func, args.len()) else { return None };
        self.machine.heirs.push(other.path.clone());
        let script = &args[0];
        Some(quote!(return #other(#script, 0);))
    }

    /// Puts the wait's value in its place. Gives the code that pauses, and the state after it.
    fn wait(&mut self, place: &mut Expr, state: StateId) -> Result<(TokenStream, StateId)> {
        let Expr::Await(wait) = rewrite::take(place) else { unreachable!("it was found as one") };
        let Expr::MethodCall(mut call) = *wait.base else {
            let message = "only a method of the script can wait here, since a script keeps one position\n\
                help: to hand over to another `#[script]` function, end with `return other(s).await`";
            return Err(Error::new(wait.await_token.span, message));
        };
        let point = match call.args.last() {
            Some(
                label @ (Expr::Path(_) | Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(_), .. })),
            ) => Point::Constant(label.to_token_stream()),
            Some(Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(name), .. })) => {
                Point::Name(name.clone())
            }
            _ => {
                let message = "this wait has no label, by which a save would find it again\n\
                    help: add a name of its own as the last argument, such as \"second_offer\"";
                return Err(Error::new(call.method.span(), message));
            }
        };
        call.args.pop();
        call.args.push(Expr::Verbatim(point.to_token_stream()));
        let (script, span) = (&self.script, call.method.span());
        let answer = format_ident!("{}_answer", call.method, span = span);
        *place = Expr::Verbatim(quote_spanned!(span=> #script.#answer()));
        let mut pause = Expr::MethodCall(call);
        self.within(&mut pause, state)?;
        Ok((quote!(return #pause;), self.machine.resumed_at(point)))
    }

    fn statement(&mut self, mut statement: Stmt, state: StateId) -> Result<Lowered> {
        let Some(cut) = cut_in(&statement) else {
            let head_falls = falls(&statement);
            self.locals.state = state;
            self.locals.visit_stmt(&statement);
            self.visit_stmt_mut(&mut statement);
            // What was a block's last expression may now be followed by more.
            let end = matches!(statement, Stmt::Expr(_, None)).then(|| quote!(;));
            return Ok(Lowered { head: quote!(#statement #end), head_falls, open: Vec::new() });
        };
        match statement {
            Stmt::Expr(Expr::If(choice), _) if cut_in_expr(&choice.cond).is_some() => {
                let plain = rewrite::plain_tests(choice, &mut self.made_labels);
                self.statement(Stmt::Expr(plain.ok_or_else(|| misplaced(cut))?, None), state)
            }
            Stmt::Expr(Expr::If(mut choice), _) => {
                let (scope, mut all) = (self.locals.enter(), Lowered::default());
                self.within(&mut choice.cond, state)?;
                let first = self.side(choice.then_branch.stmts, state, &mut all)?;
                self.locals.leave(scope);
                let other = choice.else_branch.map(|(_, other)| rewrite::statements(*other));
                let (test, second) =
                    (choice.cond, self.side(other.unwrap_or_default(), state, &mut all)?);
                Ok(Lowered { head: quote!(if #test #first else #second), ..all })
            }
            Stmt::Expr(Expr::Match(mut choice), _) => {
                self.within(&mut choice.expr, state)?;
                let (mut arms, mut all) = (TokenStream::new(), Lowered::default());
                for syn::Arm { pat, body, .. } in choice.arms {
                    let scope = self.locals.enter();
                    self.locals.state = state;
                    self.locals.visit_pat(&pat);
                    let body = self.side(rewrite::statements(*body), state, &mut all)?;
                    arms.extend(quote!(#pat => #body));
                    self.locals.leave(scope);
                }
                let key = choice.expr;
                Ok(Lowered { head: quote!(match #key { #arms }), ..all })
            }
            Stmt::Expr(Expr::Block(inner), _) => {
                let (mut all, ends) = (Lowered::default(), Ends { header: None, exit: None });
                self.enter(&inner.label, false, Some(ends));
                let head = self.side(inner.block.stmts, state, &mut all)?;
                all.open.extend(self.leave());
                Ok(Lowered { head, ..all })
            }
            Stmt::Expr(Expr::While(repeat), _) => {
                self.statement(Stmt::Expr(rewrite::plain_loop(repeat), None), state)
            }
            Stmt::Expr(Expr::Loop(repeat), _) => {
                let header = self.machine.state();
                self.enter(&repeat.label, true, Some(Ends { header: Some(header), exit: None }));
                let body = self.block(repeat.body.stmts, header)?;
                self.machine.append(header, body.head);
                let latches = body.open.into_iter().chain(body.head_falls.then_some(header));
                latches.for_each(|from| self.machine.run_on(from, header));
                let open = self.leave().into_iter().collect();
                Ok(Lowered { head: self.machine.goto(state, header), head_falls: false, open })
            }
            Stmt::Expr(Expr::ForLoop(repeat), _) => {
                let message = "this loop's iterator would have to live across a wait\n\
                    help: use `while`, and count in the game's state";
                Err(Error::new(repeat.for_token.span, message))
            }
            _ => Err(misplaced(cut)),
        }
    }

    /// One of the ways through a statement, in braces. Adds where it ends to `all`.
    fn side(
        &mut self,
        statements: Vec<Stmt>,
        state: StateId,
        all: &mut Lowered,
    ) -> Result<TokenStream> {
        let Lowered { head, head_falls, mut open } = self.block(statements, state)?;
        all.head_falls |= head_falls;
        all.open.append(&mut open);
        Ok(quote!({ #head }))
    }

    /// Takes in an expression that must lie within one state.
    fn within(&mut self, expr: &mut Expr, state: StateId) -> Result<()> {
        cut_in_expr(expr).map_or(Ok(()), |cut| Err(misplaced(cut)))?;
        self.locals.state = state;
        self.locals.visit_expr(expr);
        self.visit_expr_mut(expr);
        Ok(())
    }

    fn enter(&mut self, label: &Option<Label>, is_loop: bool, states: Option<Ends>) {
        let label = label.as_ref().map(|label| label.name.clone());
        self.targets.push(Target { label, is_loop, states });
    }

    fn leave(&mut self) -> Option<StateId> {
        self.targets.pop()?.states?.exit
    }

    /// The ends of what a `break` or `continue` with this label is about, if that was cut up.
    fn ends(&mut self, label: &Option<Lifetime>) -> Option<(&mut Ends, &mut Machine)> {
        let is_meant =
            |it: &&mut Target| if label.is_some() { it.label == *label } else { it.is_loop };
        Some((self.targets.iter_mut().rev().find(is_meant)?.states.as_mut()?, &mut *self.machine))
    }

    fn destination(&mut self, expr: &Expr) -> Option<StateId> {
        match expr {
            Expr::Continue(jump) => self.ends(&jump.label)?.0.header,
            Expr::Break(jump) => {
                let (ends, machine) = self.ends(&jump.label)?;
                let exit = *ends.exit.get_or_insert_with(|| machine.state());
                let message =
                    "a `break` cannot carry a value out of code that waits\nhelp: use `return`";
                self.locals
                    .errors
                    .extend(jump.expr.as_ref().map(|value| Error::new(value.span(), message)));
                Some(exit)
            }
            Expr::Macro(call) if is_macro(&call.mac, &["goto"]) => match call.mac.parse_body() {
                Ok(label) => Some(self.machine.label(label)),
                Err(error) => {
                    self.locals.errors.push(error);
                    None
                }
            },
            _ => None,
        }
    }
}

/// Turns each jump that leaves the state into a jump between states.
impl VisitMut for Lowering<'_> {
    fn visit_stmt_mut(&mut self, statement: &mut Stmt) {
        if let Stmt::Macro(syn::StmtMacro { mac, .. }) = statement
            && is_macro(mac, &["goto"])
        {
            *statement = Stmt::Expr(Expr::Macro(parse_quote!(#mac)), Some(Default::default()));
        }
        visit_mut::visit_stmt_mut(self, statement);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(destination) = self.destination(expr) {
            *expr = Expr::Verbatim(self.machine.jump(self.locals.state, destination));
            return;
        }
        let depth = self.targets.len();
        match expr {
            Expr::Loop(syn::ExprLoop { label, .. })
            | Expr::While(syn::ExprWhile { label, .. })
            | Expr::ForLoop(syn::ExprForLoop { label, .. }) => self.enter(label, true, None),
            Expr::Block(inner) => self.enter(&inner.label, false, None),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        self.targets.truncate(depth);
    }

    fn visit_item_mut(&mut self, _: &mut syn::Item) {}
}

fn misplaced(wait: Span) -> Error {
    let message = "a value would have to be kept across this wait\n\
        help: wait in a statement of its own, as in `let answer = s.yes_no(\"name\").await;`";
    Error::new(wait, message)
}
