//! Finds a local that is used in another state than the one that made it.

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Error, Ident};

use crate::machine::StateId;

/// The locals in scope, innermost last, each with the state that holds it.
#[derive(Default)]
pub struct Locals {
    in_scope: Vec<(Ident, StateId)>,
    /// The state whose code is being read.
    pub state: StateId,
    pub errors: Vec<Error>,
}

impl Locals {
    /// Marks where a scope begins, for [`leave`](Self::leave).
    pub fn enter(&self) -> usize {
        self.in_scope.len()
    }

    pub fn leave(&mut self, scope: usize) {
        self.in_scope.truncate(scope);
    }

    fn check(&mut self, used: &Ident) {
        let local = self.in_scope.iter_mut().rev().find(|local| local.0 == *used);
        if let Some((_, state)) = local.filter(|local| local.1 != self.state) {
            // Once is enough.
            *state = self.state;
            let message = format!(
                "`{used}` would have to live across a wait, and a waiting script keeps no locals\n\
                 help: keep it in the game's state, make it a `const`, or work it out again after the wait"
            );
            self.errors.push(Error::new(used.span(), message));
        }
    }

    fn check_tokens(&mut self, tokens: TokenStream) {
        let mut is_member = false;
        for token in tokens {
            match &token {
                TokenTree::Ident(word) if !is_member => self.check(word),
                TokenTree::Group(group) => self.check_tokens(group.stream()),
                _ => {}
            }
            is_member = matches!(token, TokenTree::Punct(mark) if mark.as_char() == '.');
        }
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let scope = self.enter();
        visit(self);
        self.leave(scope);
    }
}

impl Visit<'_> for Locals {
    fn visit_expr_path(&mut self, path: &syn::ExprPath) {
        path.path.get_ident().into_iter().for_each(|used| self.check(used));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if !crate::flow::is_macro(call, &["goto"]) {
            self.check_tokens(call.tokens.clone());
        }
    }

    fn visit_pat_ident(&mut self, binding: &syn::PatIdent) {
        // A capital shows a constant or a variant.
        if !binding.ident.to_string().starts_with(char::is_uppercase) {
            self.in_scope.push((binding.ident.clone(), self.state));
        }
        visit::visit_pat_ident(self, binding);
    }

    fn visit_local(&mut self, local: &syn::Local) {
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_expr_let(&mut self, test: &syn::ExprLet) {
        self.visit_expr(&test.expr);
        self.visit_pat(&test.pat);
    }

    fn visit_expr(&mut self, expr: &syn::Expr) {
        match expr {
            // What `let` binds in a test is in scope for the rest of the `if`.
            syn::Expr::Let(_) | syn::Expr::Binary(_) => visit::visit_expr(self, expr),
            _ => self.scoped(|locals| visit::visit_expr(locals, expr)),
        }
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        self.scoped(|locals| visit::visit_arm(locals, arm));
    }

    fn visit_block(&mut self, block: &syn::Block) {
        self.scoped(|locals| visit::visit_block(locals, block));
    }

    fn visit_item(&mut self, _: &syn::Item) {}
}
