//! The way from a file or disc entry down to something inside it.

use std::fmt;

use super::disc::EntryId;

#[derive(Clone)]
pub enum Root {
    Entry(EntryId),
    /// A container that is not known as an entry, by the stem of its file.
    Loose(String),
}

#[derive(Clone)]
pub enum Step {
    Slot {
        number: u16,
        /// Other slots that lead here.
        aliases: Vec<u16>,
        /// Whether the archive has a table of ids.
        has_ids: bool,
    },
    Block {
        index: u32,
        /// Whether the stream has no other block.
        only: bool,
    },
}

/// Prints as a path, such as `186/516/5/z0/0`.
#[derive(Clone)]
pub struct Trail {
    pub file: String,
    pub root: Root,
    pub steps: Vec<Step>,
}

impl Trail {
    pub fn new(file: impl fmt::Display, root: Root) -> Trail {
        Trail { file: file.to_string(), root, steps: Vec::new() }
    }

    pub fn entry(&self) -> Option<EntryId> {
        match self.root {
            Root::Entry(entry) => Some(entry),
            Root::Loose(_) => None,
        }
    }

    /// The file and the path inside it, for messages.
    pub fn origin(&self) -> String {
        match self.to_string() {
            path if path.is_empty() => self.file.clone(),
            path => format!("{}:{path}", self.file),
        }
    }

    /// The steps that addresses go by, which leave out first blocks: each one's place in `steps`,
    /// and its slot, or `None` for a later block.
    pub fn slots(&self) -> impl Iterator<Item = (usize, Option<u16>)> {
        self.steps.iter().enumerate().filter_map(|(depth, step)| match *step {
            Step::Slot { number, .. } => Some((depth, Some(number))),
            Step::Block { index, .. } => (index > 0).then_some((depth, None)),
        })
    }
}

impl fmt::Display for Trail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = self.entry().map(|entry| entry.0.to_string());
        let steps = self.steps.iter().map(|step| match step {
            Step::Slot { number, .. } => number.to_string(),
            Step::Block { index, .. } => format!("z{index}"),
        });
        f.write_str(&entry.into_iter().chain(steps).collect::<Vec<_>>().join("/"))
    }
}
