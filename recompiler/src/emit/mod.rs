//! From structured IR to Rust text: code as a value, its one printer, and the control flow and
//! names that all games share.

mod explanation;
mod expr;
mod function;
mod names;
mod print;

pub use explanation::explanation;
pub use expr::{Expr, Item, Layout};
pub use function::{EJECTED_NAME, Replacement, Script, Syntax};
pub use names::{Constant, Meaning, Names, Scope, absolute, module_name};
pub use print::{Excerpt, Printer};

use crate::ir::Dialect;

/// For a whole crate: the lints that judge a script's logic or a user's names, not the translation.
#[cfg(feature = "tools")]
pub const ALLOWED_LINTS: &str = "\
#![allow(
    clippy::absurd_extreme_comparisons, clippy::almost_swapped, clippy::collapsible_else_if,
    clippy::collapsible_if, clippy::collapsible_match, clippy::double_comparisons, clippy::eq_op,
    clippy::erasing_op, clippy::excessive_nesting, clippy::identity_op, clippy::if_same_then_else,
    clippy::ifs_same_cond, clippy::impossible_comparisons, clippy::manual_range_contains,
    clippy::nonminimal_bool, clippy::overly_complex_bool_expr, clippy::redundant_comparisons,
    clippy::self_assignment, clippy::single_match, clippy::while_let_loop, clippy::pedantic,
    clippy::nursery, clippy::restriction, non_snake_case, unreachable_pub, unused_comparisons,
    unused_results,
    reason = \"the logic is the game's\"
)]
";

/// A Rust module with the code of one source.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Its items, without the `mod` around them.
    pub text: String,
    /// How many bytes of `text` are its `use` lines.
    pub imports: usize,
    /// Where each script lies in `text`.
    pub excerpts: Vec<Excerpt>,
    /// Whether it needs the crate of `#[script]`.
    pub uses_attribute: bool,
    /// How many scripts it has.
    pub scripts: usize,
    /// The scripts that need no dispatch beyond the one on their resume point.
    pub direct_scripts: usize,
}

impl Module {
    /// The module of `scripts`, whose code is in `body`.
    pub fn new<D: Dialect>(mut imports: String, body: Printer, scripts: &[Script<'_, D>]) -> Self {
        if scripts.iter().any(|script| script.is_ejected && script.labels().next().is_some()) {
            imports += "use evrecomp_runtime::label::at_offset;\n";
        }
        let uses_attribute = scripts.iter().any(Script::uses_attribute);
        if uses_attribute {
            imports += "use evrecomp_script::script;\n";
        }
        let (text, mut excerpts) = (body.text, body.excerpts);
        for Excerpt { bytes, .. } in &mut excerpts {
            *bytes = bytes.start + imports.len()..bytes.end + imports.len();
        }
        let direct_scripts = scripts.iter().filter(|script| script.shape.is_direct()).count();
        Module {
            imports: imports.len(),
            text: imports + &text,
            excerpts,
            uses_attribute,
            scripts: scripts.len(),
            direct_scripts,
        }
    }
}
