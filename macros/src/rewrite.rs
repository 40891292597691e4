//! Rewrites that leave the lowering few forms to deal with. None changes what the code means.

use proc_macro2::Span;
use syn::spanned::Spanned;
use syn::{
    BinOp, Block, Expr, ExprIf, ExprWhile, Lifetime, Stmt, UnOp, parse_quote, parse_quote_spanned,
};

use crate::flow::{cut_in_expr, falls};

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

fn returning(value: Expr) -> Expr {
    let return_token = syn::Token![return](value.span());
    Expr::Return(syn::ExprReturn { attrs: Vec::new(), return_token, expr: Some(Box::new(value)) })
}

/// Puts `return` before the value of a function's body, which may end up in any state.
pub fn explicit_returns(body: &mut Block) {
    if let Some(last) = body.stmts.last_mut()
        && falls(last)
        && let Stmt::Expr(value, None) = last
    {
        explicit_return(value);
    }
}

fn explicit_return(value: &mut Expr) {
    match value {
        Expr::If(choice) => {
            if let Some((_, other)) = &mut choice.else_branch {
                explicit_return(other);
                explicit_returns(&mut choice.then_branch);
            }
        }
        Expr::Match(choice) => {
            choice.arms.iter_mut().for_each(|arm| explicit_return(&mut arm.body))
        }
        Expr::Block(inner) => explicit_returns(&mut inner.block),
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) | Expr::Loop(_) | Expr::While(_) => {}
        Expr::Macro(call) if crate::flow::is_macro(&call.mac, &["goto"]) => {}
        _ => *value = returning(take(value)),
    }
}

/// The wait in `statement`, if nothing is evaluated before it.
pub fn leading_wait(statement: &mut Stmt) -> Option<&mut Expr> {
    match statement {
        Stmt::Local(local) => leading(&mut local.init.as_mut()?.expr),
        Stmt::Expr(expr, _) => leading(expr),
        _ => None,
    }
}

fn leading(expr: &mut Expr) -> Option<&mut Expr> {
    if matches!(expr, Expr::Await(_)) {
        return Some(expr);
    }
    leading(match expr {
        Expr::Assign(inner) => &mut inner.right,
        Expr::Binary(inner) => &mut inner.left,
        Expr::Cast(inner) => &mut inner.expr,
        Expr::Field(inner) => &mut inner.base,
        Expr::If(inner) => &mut inner.cond,
        Expr::Let(inner) => &mut inner.expr,
        Expr::Match(inner) => &mut inner.expr,
        Expr::MethodCall(inner) => &mut inner.receiver,
        Expr::Paren(inner) => &mut inner.expr,
        Expr::Return(inner) => inner.expr.as_mut()?,
        Expr::Try(inner) => &mut inner.expr,
        Expr::Unary(inner) => &mut inner.expr,
        _ => return None,
    })
}

fn block(label: Option<&Lifetime>, stmts: Vec<Stmt>) -> Expr {
    let label =
        label.map(|name| syn::Label { name: name.clone(), colon_token: Default::default() });
    let block = Block { brace_token: Default::default(), stmts };
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label, block })
}

/// An arm's or an `else`'s code as statements.
pub fn statements(body: Expr) -> Vec<Stmt> {
    match body {
        Expr::Block(inner) if inner.label.is_none() => inner.block.stmts,
        _ => vec![Stmt::Expr(body, None)],
    }
}

/// `while test { body }` as `loop { if test { body } else { break } }`.
pub fn plain_loop(ExprWhile { attrs, label, cond, body, .. }: ExprWhile) -> Expr {
    let else_branch = Some((
        Default::default(),
        parse_quote!({
            break;
        }),
    ));
    let choice =
        ExprIf { attrs, if_token: Default::default(), cond, then_branch: body, else_branch };
    let body =
        Block { brace_token: Default::default(), stmts: vec![Stmt::Expr(Expr::If(choice), None)] };
    Expr::Loop(syn::ExprLoop { attrs: Vec::new(), label, loop_token: Default::default(), body })
}

/// An `if` with a wait behind `&&` or `||`, as blocks in which each wait leads its own test.
/// `None` if the wait is elsewhere.
pub fn plain_tests(choice: ExprIf, labels: &mut u32) -> Option<Expr> {
    let [end, otherwise] = [fresh(labels), fresh(labels)];
    let mut first = leave_if(*choice.cond, false, &otherwise, labels)?;
    first.push(Stmt::Expr(block(None, choice.then_branch.stmts), None));
    first.push(parse_quote!(break #end;));
    let second = choice.else_branch.map(|(_, other)| *other);
    let parts = [block(Some(&otherwise), first)].into_iter().chain(second);
    Some(block(Some(&end), parts.map(|part| Stmt::Expr(part, None)).collect()))
}

fn fresh(labels: &mut u32) -> Lifetime {
    *labels += 1;
    Lifetime::new(&format!("'evrecomp_{labels}"), Span::mixed_site())
}

/// Statements that break to `label` if `test` comes out as `outcome`.
fn leave_if(
    mut test: Expr,
    outcome: bool,
    label: &Lifetime,
    labels: &mut u32,
) -> Option<Vec<Stmt>> {
    let (has_wait, leads) = (cut_in_expr(&test).is_some(), leading(&mut test).is_some());
    match test {
        Expr::Paren(inner) => leave_if(*inner.expr, outcome, label, labels),
        Expr::Unary(not) if matches!(not.op, UnOp::Not(_)) => {
            leave_if(*not.expr, !outcome, label, labels)
        }
        Expr::Binary(both) if has_wait && matches!(both.op, BinOp::And(_) | BinOp::Or(_)) => {
            // The left side alone can decide the one outcome, but only rule out the other.
            let (deciding, past) = (matches!(both.op, BinOp::Or(_)), fresh(labels));
            let target = if deciding == outcome { label } else { &past };
            let mut tests = leave_if(*both.left, deciding, target, labels)?;
            tests.extend(leave_if(*both.right, outcome, label, labels)?);
            Some(vec![Stmt::Expr(block(Some(&past), tests), None)])
        }
        Expr::Let(_) => None,
        _ if has_wait && !leads => None,
        _ if outcome => Some(vec![parse_quote_spanned!(test.span()=> if #test { break #label; })]),
        _ => Some(vec![parse_quote_spanned!(test.span()=> if #test {} else { break #label; })]),
    }
}
