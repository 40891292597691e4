//! From structured IR to Rust text. Only this folder knows Rust's syntax.
//!
//! Control flow goes through quote, syn and prettyplease. Each command is written as text and put
//! in its place afterwards: that keeps it on one line with its comment, at a third of the cost.

pub(crate) mod function;
pub(crate) mod names;
mod notes;

pub use names::{Names, module_name};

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

/// A Rust module with the code of one EVD file or MM2 record.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// Its items, without the `mod` around them.
    pub text: String,
    pub scripts: usize,
    /// The scripts that need no dispatch beyond the one on their resume point.
    pub direct_scripts: usize,
}

/// The items with commas between them.
pub(crate) fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}
