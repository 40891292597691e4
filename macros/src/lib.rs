//! The `#[script]` attribute. Code in source style needs this crate as a dependency.
//!
//! `lower` cuts the body into states at each wait, and `machine` joins them behind one dispatch.
//! Code without a wait is passed on as it was written, so rustc's messages point into it.

mod flow;
mod locals;
mod lower;
mod machine;
mod rewrite;

use proc_macro::TokenStream;
use quote::quote;

const MANIFEST: &str = include_str!("../Cargo.toml");

/// Turns `async fn name(s: &mut Script<'_>) -> Result` into the plain function that the runtime
/// calls with a resume point. No future is made, and nothing but that point is kept across a wait.
///
/// | In the body | Meaning |
/// |---|---|
/// | `s.wait(.., AT_0158).await` | Returns what the call gives, and later goes on from here. The last argument labels the wait, and a save finds it again by that |
/// | `s.wait(.., "second_offer").await` | The same for a new wait, which has no offset |
/// | `if s.yes_no(..).await` | As a value, a wait gives what `s.yes_no_answer()` does |
/// | `return other(s).await` | Hands over to another `#[script]` function |
/// | `entry!(AT_0040);` | The runtime can also enter here, as at a marker |
/// | `label!(again);`, `goto!(again);` | A jump that no loop or block can express |
#[proc_macro_attribute]
pub fn script(arguments: TokenStream, item: TokenStream) -> TokenStream {
    syn::parse_macro_input!(arguments as syn::parse::Nothing);
    machine::expand(syn::parse_macro_input!(item)).into()
}

/// This crate's manifest and files, which `evrecomp build` copies beside code in source style.
#[doc(hidden)]
#[proc_macro]
pub fn source(_: TokenStream) -> TokenStream {
    macro_rules! files {
        ($($name:literal)*) => { [$((concat!("src/", $name), include_str!($name))),*] };
    }
    let files = files!("flow.rs" "lib.rs" "locals.rs" "lower.rs" "machine.rs" "rewrite.rs");
    let files = files.map(|(path, text)| quote!((#path, #text)));
    quote!([("Cargo.toml", #MANIFEST), #(#files),*]).into()
}
