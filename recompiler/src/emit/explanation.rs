//! The call by which a tracing build explains a command.

use evrecomp_runtime::Offset;

use super::{Expr, Layout};
use crate::ir::Explanation;
use crate::{call, s};

pub fn explanation(Explanation { symbol, note, holds }: &Explanation, at: Offset) -> Expr {
    let reads = note
        .reads
        .iter()
        .map(|(name, it)| call!("", Expr::string(name), call!("Tested", it.0, it.1)));
    let (symbol, text) = (Expr::string(symbol), Expr::string(&note.text));
    s!("explain", at, *holds, symbol, text, Expr::slice(Layout::Fit, reads))
}
