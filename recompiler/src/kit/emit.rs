//! The module of one source: a function for each script, and the table that leads to them.

use super::code::Alike;
use super::lift::{Parsed, offset};
use super::syntax::{KitSyntax, constant_name};
use crate::emit::{Expr, Layout, Printer, Scope};
use crate::game::Ready;
use crate::{call, code};

/// `first` is the game's number for the source's script 0.
pub(super) fn module<D: Alike>(
    parsed: &Parsed<'_>,
    unit: &Ready<'_, D>,
    first: u32,
    scope: &mut Scope<'_>,
    out: &mut Printer,
) {
    let table = parsed.rules.table;
    let mut syntax = KitSyntax { table, scope, constants: Default::default() };
    let mut rows = Vec::new();
    for script in &unit.scripts {
        let function = &script.function;
        out.gap();
        let name = out.excerpt(script.number, |out| {
            script.symbol.iter().for_each(|symbol| out.comment(symbol));
            script.write(out, &format!("script_{}", first + u32::from(script.number)), &mut syntax)
        });
        let later = function.resume_points[1..].iter().map(|point| point.0);
        let points = [offset(parsed.start(script.number))].into_iter().chain(later);
        rows.push(call!("", script.number, name, Expr::slice(Layout::Fill, points)));
    }

    if !syntax.constants.is_empty() {
        out.gap();
        out.comment("The number by which its script is resumed at each offset.");
    }
    for (&at, arms) in &syntax.constants {
        for (index, arm) in arms.iter().enumerate() {
            out.item(code!["const ", constant_name(at, index), ": u32 = ", arm.0, ";"]);
        }
    }
    let replaced =
        unit.scripts.iter().filter_map(|it| Some(call!("", it.number, it.replacement()?)));
    let fields = [
        ("hash", call!("ContentHash", format!("0x{}", unit.hash))),
        ("patched", unit.is_patched.into()),
        ("replaced", Expr::slice(Layout::Fit, replaced)),
        ("scripts", Expr::slice(Layout::Rows, rows)),
    ];
    out.gap();
    out.item(code![
        "pub static SOURCE: Source = ",
        Expr::record("Source", Layout::Rows, fields),
        ";"
    ]);
}
