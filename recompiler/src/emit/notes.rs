//! Prints tokens with comments, which syn would drop.
//!
//! A note stands in the tokens as a statement `_N12;`. prettyplease gives that a line of its own,
//! and never breaks a line inside a string, so no text from a game can pass for one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::layout::{self, Line};
use crate::text::printable;

enum Note {
    /// A comment at the end of the next line.
    OnNext(String),
    /// A comment at the end of the line before.
    OnPrevious(String),
    /// Finished Rust.
    Lines(Vec<String>),
}

#[derive(Default)]
pub struct Notes(Vec<Note>);

impl Notes {
    pub fn on_next(&mut self, comment: &str) -> TokenStream {
        self.mark(Note::OnNext(printable(comment)))
    }

    pub fn on_previous(&mut self, comment: &str) -> TokenStream {
        self.mark(Note::OnPrevious(printable(comment)))
    }

    pub fn lines(&mut self, lines: Vec<String>) -> TokenStream {
        self.mark(Note::Lines(lines))
    }

    fn mark(&mut self, note: Note) -> TokenStream {
        let name = format_ident!("_N{}", self.0.len());
        self.0.push(note);
        quote!(#name;)
    }

    /// Appends an item to `out`, formatted and with the notes taken since the last one.
    pub fn print(&mut self, item: TokenStream, out: &mut String) {
        let file = syn::parse2(item).expect("the emitter writes valid Rust");
        let (mut lines, mut pending) = (Vec::<Line>::new(), None);
        for line in layout::rejoin(&prettyplease::unparse(&file)) {
            let index = line
                .code
                .strip_prefix("_N")
                .and_then(|rest| rest.strip_suffix(';')?.parse::<usize>().ok());
            match index.map(|index| std::mem::replace(&mut self.0[index], Note::Lines(Vec::new())))
            {
                Some(Note::OnNext(comment)) => pending = Some(comment),
                Some(Note::OnPrevious(comment)) => {
                    lines.last_mut().expect("a note follows the signature").comment = Some(comment)
                }
                Some(Note::Lines(finished)) => {
                    lines.extend(finished.into_iter().map(|code| Line {
                        indent: line.indent,
                        code,
                        comment: None,
                    }));
                }
                None => lines.push(Line { comment: pending.take(), ..line }),
            }
        }
        layout::write(&lines, out);
        self.0.clear();
    }
}
