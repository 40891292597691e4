//! Warnings and errors about the user's files: where, what, and what to do next.

use std::fmt;

use crate::text::printable;

/// Whether a [`Diagnostic`] means that something was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The input was used, but something in it deserves a look.
    Warning,
    /// This part of the input could not be used.
    Error,
}

/// A position in a file or script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Place {
    /// Bytes from the start of binary data.
    Offset(u64),
    /// A position in text.
    #[non_exhaustive]
    Text {
        /// Counted from 1.
        line: u32,
        /// In characters, counted from 1.
        column: u32,
    },
}

/// One finding about the input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// A short, stable name for the kind of cause, such as `truncated`. Reports group by it.
    pub code: &'static str,
    /// The file, followed by the path inside it if it is a container.
    pub file: Option<String>,
    /// The script, where the file holds several.
    pub script: Option<String>,
    /// Where in the script or file.
    pub place: Option<Place>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub help: Option<String>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(code: &'static str, cause: impl Into<String>) -> Self {
        let (severity, cause) = (Severity::Error, cause.into());
        Self { severity, code, file: None, script: None, place: None, cause, help: None }
    }

    pub fn warning(code: &'static str, cause: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, cause) }
    }

    pub fn in_file(self, file: impl fmt::Display) -> Self {
        Self { file: Some(file.to_string()), ..self }
    }

    pub fn in_script(self, script: impl Into<String>) -> Self {
        Self { script: Some(script.into()), ..self }
    }

    pub fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Offset(offset) => write!(f, "offset {offset:#06x}"),
            Place::Text { line, column } => write!(f, "line {line}, column {column}"),
        }
    }
}

/// Prints location, cause and help, without the severity. Control characters are escaped.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let script = self.script.as_ref().map(|name| format!("script {name}"));
        let place = self.place.map(|place| place.to_string());
        let location: Vec<_> = [self.file.clone(), script, place].into_iter().flatten().collect();
        if !location.is_empty() {
            write!(f, "{}: ", printable(&location.join(", ")))?;
        }
        f.write_str(&printable(&self.cause))?;
        match &self.help {
            Some(help) => write!(f, "\n  help: {}", printable(help)),
            None => Ok(()),
        }
    }
}

impl std::error::Error for Diagnostic {}
