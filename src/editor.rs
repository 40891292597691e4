//! Line editing and history for `play`.

use std::io;

use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

/// Reads one line at the terminal. `None` after Ctrl-D or Ctrl-C.
pub fn editor() -> impl FnMut(&str) -> io::Result<Option<String>> {
    let mut opened = None;
    move |prompt| {
        let editor = match &mut opened {
            Some(editor) => editor,
            None => opened.insert(DefaultEditor::new().map_err(io::Error::other)?),
        };
        match editor.readline(prompt) {
            Ok(line) => editor.add_history_entry(&line).map(|_| Some(line)),
            Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok(None),
            Err(error) => Err(error),
        }
        .map_err(io::Error::other)
    }
}
