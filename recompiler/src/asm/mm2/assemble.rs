//! Lays out an `event.dat`: its directory, its records, and the references between them.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::RecordId;

use super::record::{Record, ScriptReference, Scripts, ends_the_triggers};
use super::{DIRECTORY_BYTES, empty_record};
use crate::Diagnostic;
use crate::asm::assemble::{Assembler, MAX_ERRORS};
use crate::asm::syntax::{Parser, Result, Token};
use crate::frontend::mm2::{LOADED_BYTES, Selector};

enum Section<'a> {
    Record {
        id: RecordId,
        record: Box<Record<'a>>,
        oversize: bool,
    },
    /// A `raw` record, or with no id `padding`.
    Bytes(Option<RecordId>, Vec<u8>),
    /// A directory entry for bytes that belong to other sections.
    Entry {
        id: RecordId,
        offset: u32,
        length: u16,
    },
    /// A second directory entry for another record.
    Alias {
        id: RecordId,
        original: RecordId,
    },
}

#[derive(Default)]
pub struct File<'a> {
    /// Each with its first token.
    sections: Vec<(Token<'a>, Section<'a>)>,
    given: BTreeMap<RecordId, Token<'a>>,
    /// The sections keep the order of the text instead of that of their numbers.
    as_written: bool,
}

/// A section's bytes, with the references to scripts still open.
struct Part<'a> {
    id: Option<RecordId>,
    bytes: Vec<u8>,
    references: Vec<ScriptReference<'a>>,
}

impl<'a> Assembler<'a> for File<'a> {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()> {
        let first = parser.peek();
        let is_label = parser.is_at_label();
        if !is_label && parser.eat("layout") {
            self.as_written = true;
            return parser.expect("as_written");
        }
        if !is_label && parser.eat("padding") {
            self.sections.push((first, Section::Bytes(None, Vec::new())));
            return Ok(());
        }
        if !is_label && let Some(id) = record_id(parser)? {
            self.sections.push((first, section(id, parser)?));
            return match self.given.insert(id, first) {
                Some(other) => Err(first.error(format!("{id} began on line {}", other.line()))),
                None => Ok(()),
            };
        }
        match self.sections.last_mut() {
            Some((_, Section::Record { id, record, .. })) => record.statement(*id, parser),
            Some((_, Section::Bytes(_, bytes))) => {
                parser.expect("byte")?;
                bytes.extend(parser.bytes()?);
                Ok(())
            }
            _ => {
                // A stand-in, so that the following lines are checked and not each refused.
                let (id, record) = Default::default();
                self.sections.push((first, Section::Record { id, record, oversize: false }));
                let help = "put `map NUMBER` or `overlay NUMBER` before it";
                Err(first.error("this is in no record").help(help))
            }
        }
    }

    fn finish(self: Box<Self>) -> std::result::Result<Vec<u8>, Vec<Diagnostic>> {
        let (mut parts, mut aliases, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let mut scripts = Scripts::default();
        let mut directory = [None; RecordId::COUNT as usize];
        let bare = |id, bytes| Part { id, bytes, references: Vec::new() };
        for (first, section) in self.sections {
            let part = match section {
                Section::Record { id, record, oversize } => {
                    record.lay_out(id, &mut scripts).and_then(|(bytes, references)| {
                        check_size(first, &bytes, oversize)?;
                        Ok(Part { id: Some(id), bytes, references })
                    })
                }
                Section::Bytes(None, _) if !self.as_written => {
                    Err(first.error("padding needs the line `layout as_written`"))
                }
                Section::Bytes(None, bytes) => Ok(bare(None, bytes)),
                Section::Bytes(id, raw) => check_size(first, &raw, true).map(|()| bare(id, raw)),
                Section::Entry { id, offset, length } => {
                    directory[usize::from(id.0)] = Some((offset, length));
                    continue;
                }
                Section::Alias { id, original } => {
                    aliases.push((first, id, original));
                    continue;
                }
            };
            part.map(|part| parts.push(part)).unwrap_or_else(|error| errors.push(error));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let absent = RecordId::all().filter(|id| !self.given.contains_key(id));
        parts.extend(absent.map(|id| bare(Some(id), empty_record(id).to_vec())));
        if !self.as_written {
            parts.sort_by_key(|part| part.id);
        }

        let mut file = vec![0; DIRECTORY_BYTES];
        for Part { id, mut bytes, references } in parts {
            if let Some(id) = id {
                let failed =
                    references.iter().filter_map(|r| link(r, id, &scripts, &mut bytes).err());
                errors.extend(failed.take(MAX_ERRORS.saturating_sub(errors.len())));
                directory[usize::from(id.0)] = Some((file.len() as u32, bytes.len() as u16));
            }
            file.extend(bytes);
        }
        for (first, id, original) in aliases {
            directory[usize::from(id.0)] = directory[usize::from(original.0)];
            if directory[usize::from(id.0)].is_none() {
                errors.push(first.error(format!("{original} has no bytes of its own")));
            }
        }
        for (entry, (offset, length)) in file.chunks_mut(6).zip(directory.into_iter().flatten()) {
            entry[..4].copy_from_slice(&offset.to_be_bytes());
            entry[4..].copy_from_slice(&length.to_be_bytes());
        }
        if errors.is_empty() { Ok(file) } else { Err(errors) }
    }
}

/// Reads `map NUMBER` or `overlay NUMBER`, if one of them comes next.
fn record_id(parser: &mut Parser<'_, '_>) -> Result<Option<RecordId>> {
    let (low, end) = if parser.eat("map") {
        (0, RecordId::MAPS)
    } else if parser.eat("overlay") {
        (RecordId::MAPS, RecordId::COUNT)
    } else {
        return Ok(None);
    };
    let number = parser.integer(low.into(), (end - 1).into()).ok_or_else(|| parser.error())?;
    Ok(Some(RecordId(number as u8)))
}

fn section<'a>(id: RecordId, parser: &mut Parser<'_, 'a>) -> Result<Section<'a>> {
    Ok(if parser.eat("raw") {
        Section::Bytes(Some(id), Vec::new())
    } else if parser.eat("like") {
        Section::Alias { id, original: record_id(parser)?.ok_or_else(|| parser.error())? }
    } else if parser.eat("at") {
        let offset = parser.number(u32::MAX)?;
        parser.expect("length")?;
        Section::Entry { id, offset, length: parser.number(0xFFFF)? as u16 }
    } else {
        Section::Record { id, record: Box::default(), oversize: parser.eat("oversize") }
    })
}

fn check_size(first: Token<'_>, bytes: &[u8], oversize: bool) -> Result<()> {
    let (most, limit) = match oversize {
        true => (usize::from(u16::MAX), "the directory can hold"),
        false => (LOADED_BYTES, "the game loads"),
    };
    if bytes.len() <= most {
        return Ok(());
    }
    Err(first
        .error(format!("this record has {} bytes, and {limit} only {most}", bytes.len()))
        .help("shorten its strings, or move scripts to an overlay"))
}

fn link(
    &ScriptReference { at, name, is_jump }: &ScriptReference<'_>,
    from: RecordId,
    scripts: &Scripts<'_>,
    bytes: &mut [u8],
) -> Result<()> {
    let (record, number) = scripts.find(name, "script")?;
    let script = u8::try_from(number).map_err(|_| {
        name.error(format!("this is script {number}, and the last possible is 255"))
    })?;
    if is_jump {
        let wanted = Selector::Overlay { record, script };
        bytes[at] = (0..=u8::MAX).find(|&s| Selector::decode(s) == wanted).ok_or_else(|| {
            name.error(format!("no selector leads to script {script} of {record}"))
                .help("`jump` reaches the first few scripts of each overlay, from number 1")
        })?;
    } else if record == from {
        bytes[at] = script;
        if bytes[at - 1..=at + 1] == [0; 3] {
            return Err(ends_the_triggers(name));
        }
    } else {
        return Err(name.error(format!("this script is in {record}, and the trigger in {from}")));
    }
    Ok(())
}
