//! What a piece of code does to the flow of control, as far as its syntax shows.

use proc_macro2::Span;
use syn::visit::{self, Visit};
use syn::{Block, Expr, Label, Macro, Stmt};

pub fn is_macro(call: &Macro, names: &[&str]) -> bool {
    names.iter().any(|name| call.path.is_ident(name))
}

/// Finds the first wait, entry or label: a place at which a state must begin.
#[derive(Default)]
struct Cut(Option<Span>);

impl Visit<'_> for Cut {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            _ if self.0.is_some() => {}
            Expr::Await(wait) => self.0 = Some(wait.await_token.span),
            Expr::Async(_) => {}
            _ => visit::visit_expr(self, expr),
        }
    }

    fn visit_macro(&mut self, call: &Macro) {
        if is_macro(call, &["entry", "label"]) {
            self.0.get_or_insert(call.bang_token.span);
        }
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}

pub fn cut_in_expr(expr: &Expr) -> Option<Span> {
    let mut cut = Cut::default();
    cut.visit_expr(expr);
    cut.0
}

pub fn cut_in(statement: &Stmt) -> Option<Span> {
    let mut cut = Cut::default();
    cut.visit_stmt(statement);
    cut.0
}

/// Whether control can reach what follows.
pub fn falls(statement: &Stmt) -> bool {
    match statement {
        Stmt::Expr(expr, _) => expr_falls(expr),
        Stmt::Macro(call) => macro_falls(&call.mac),
        _ => true,
    }
}

fn macro_falls(call: &Macro) -> bool {
    !is_macro(call, &["goto", "panic", "todo", "unimplemented", "unreachable"])
}

fn expr_falls(expr: &Expr) -> bool {
    let block_falls = |block: &Block| block.stmts.iter().all(falls);
    match expr {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => false,
        Expr::Macro(call) => macro_falls(&call.mac),
        Expr::If(choice) => {
            block_falls(&choice.then_branch)
                || choice.else_branch.as_ref().is_none_or(|(_, other)| expr_falls(other))
        }
        Expr::Match(choice) => choice.arms.iter().any(|arm| expr_falls(&arm.body)),
        Expr::Block(inner) => {
            block_falls(&inner.block) || is_left(&inner.label, false, &inner.block)
        }
        Expr::Loop(repeat) => is_left(&repeat.label, true, &repeat.body),
        _ => true,
    }
}

/// Whether a `break` in `body` leaves the loop or labelled block around it.
fn is_left(label: &Option<Label>, is_loop: bool, body: &Block) -> bool {
    struct Breaks<'a> {
        label: Option<&'a syn::Lifetime>,
        is_innermost_loop: bool,
        found: bool,
    }

    impl Visit<'_> for Breaks<'_> {
        fn visit_expr(&mut self, expr: &Expr) {
            let was_innermost = self.is_innermost_loop;
            match expr {
                Expr::Break(jump) if jump.label.is_none() => self.found |= was_innermost,
                Expr::Break(jump) => self.found |= jump.label.as_ref() == self.label,
                Expr::Loop(_) | Expr::While(_) | Expr::ForLoop(_) => self.is_innermost_loop = false,
                _ => {}
            }
            visit::visit_expr(self, expr);
            self.is_innermost_loop = was_innermost;
        }
    }

    let label = label.as_ref().map(|label| &label.name);
    let mut breaks = Breaks { label, is_innermost_loop: is_loop, found: false };
    if is_loop || label.is_some() {
        breaks.visit_block(body);
    }
    breaks.found
}
