//! Prints tokens with text set into them: commands and their comments, which syn would drop.
//!
//! A note stands in the tokens as a name like `_N12`. No text from a game is ever a token, so
//! none can pass for one.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

enum Note {
    /// Whole lines.
    Statements(String),
    /// Code within a line, and the comment for that line's end.
    Expression(String, String),
    /// A comment for the end of the line before.
    Comment(String),
}

#[derive(Default)]
pub struct Notes(Vec<Note>);

impl Notes {
    pub fn statements(&mut self, lines: String) -> TokenStream {
        let name = self.mark(Note::Statements(lines));
        quote!(#name;)
    }

    pub fn expression(&mut self, code: String, comment: String) -> TokenStream {
        self.mark(Note::Expression(code, comment))
    }

    pub fn on_previous_line(&mut self, comment: String) -> TokenStream {
        let name = self.mark(Note::Comment(comment));
        quote!(#name;)
    }

    fn mark(&mut self, note: Note) -> TokenStream {
        let name = format_ident!("_N{}", self.0.len());
        self.0.push(note);
        quote!(#name)
    }

    /// Appends an item to `out`, formatted and with the notes taken since the last one.
    pub fn print(&mut self, item: TokenStream, out: &mut String) {
        let file = syn::parse2(item).expect("the emitter writes valid Rust");
        for line in prettyplease::unparse(&file).lines() {
            let Some((before, rest)) = line.split_once("_N") else {
                out.extend([line, "\n"]);
                continue;
            };
            let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let index: usize =
                rest[..rest.len() - after.len()].parse().expect("a note has a number");
            match &self.0[index] {
                Note::Statements(lines) => {
                    lines.lines().for_each(|line| out.extend([before, line, "\n"]))
                }
                Note::Expression(code, comment) => {
                    out.push_str(before);
                    let indent = &before[..before.len() - before.trim_start().len()];
                    code.split_inclusive('\n').enumerate().for_each(|(row, code)| {
                        out.extend([if row == 0 { "" } else { indent }, code])
                    });
                    out.extend([after, " // ", comment, "\n"]);
                }
                Note::Comment(comment) => {
                    out.pop();
                    out.extend([" // ", comment, "\n"]);
                }
            }
        }
        self.0.clear();
    }
}
