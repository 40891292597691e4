//! Literals, names and calls as tokens.

use std::fmt::Debug;

use evrecomp_runtime::Offset;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::quote;

pub fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The name of an enum's unit variant.
pub fn variant(value: impl Debug) -> Ident {
    ident(&format!("{value:?}"))
}

/// A decimal number without a suffix.
pub fn number(number: impl Into<i64>) -> TokenStream {
    let number = number.into();
    let magnitude = Literal::u64_unsuffixed(number.unsigned_abs());
    if number < 0 { quote!(-#magnitude) } else { quote!(#magnitude) }
}

pub fn hex(number: impl Into<u32>) -> TokenStream {
    parsed(&format!("{:#x}", number.into()))
}

pub fn offset(offset: Offset) -> TokenStream {
    parsed(&offset.to_string())
}

/// The tokens of a number that was just formatted, or of a path that has been checked.
pub fn parsed(text: &str) -> TokenStream {
    text.parse().expect("the text is made of Rust tokens")
}

/// A call of a method of the running script.
pub fn method(name: &str, arguments: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let (name, arguments) = (ident(name), arguments.into_iter());
    quote!(s.#name(#(#arguments),*))
}

/// The same as a statement.
pub fn call(name: &str, arguments: impl IntoIterator<Item = TokenStream>) -> TokenStream {
    let call = method(name, arguments);
    quote!(#call;)
}
