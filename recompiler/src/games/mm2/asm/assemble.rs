//! Lays out an `event.dat`: its directory, its records, and the references between them.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::{RecordId, Release};

use super::numbering::{AVOID, Script, uses_up};
use super::record::{Body, Record, ScriptReference, Scripts, ends_the_triggers};
use super::{DIRECTORY_BYTES, empty_record, script_name};
use crate::games::mm2::Selector;
use crate::games::mm2::names::MAP;
use crate::tools::asm::assemble::MAX_ERRORS;
use crate::tools::asm::syntax::{Parser, Result, Token};
use crate::tools::asm::{Assembler, LaidOut, NamedScript};
use crate::{Diagnostic, Severity};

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
    release: Release,
}

/// A section that has bytes.
struct Part<'a> {
    id: Option<RecordId>,
    body: Body<'a>,
}

impl File<'_> {
    pub fn new(release: Release) -> Self {
        File { release, ..File::default() }
    }

    fn refuse_for_dos(&self, line: Token<'_>) -> Result<()> {
        if self.release != Release::Dos {
            return Ok(());
        }
        let error = line.error("only an Amiga event.dat can be laid out by hand");
        Err(error.help("remove this line, or `dos` from the first"))
    }
}

impl<'a> Assembler<'a> for File<'a> {
    fn statement(&mut self, parser: &mut Parser<'_, 'a>) -> Result<()> {
        let first = parser.peek();
        let is_label = parser.is_at_label();
        if !is_label && parser.eat("layout") {
            self.as_written = true;
            return parser.expect("as_written").and_then(|()| self.refuse_for_dos(first));
        }
        if !is_label && parser.eat("padding") {
            self.sections.push((first, Section::Bytes(None, Vec::new())));
            return self.refuse_for_dos(first);
        }
        if !is_label && let Some(id) = record_id(parser)? {
            let section = section(id, parser)?;
            if matches!(section, Section::Entry { .. }) {
                self.refuse_for_dos(first)?;
            }
            self.sections.push((first, section));
            return match self.given.insert(id, first) {
                Some(other) => Err(first
                    .error(format!("{id} began on line {}", other.line()))
                    .help("move what follows to there, and remove this line")),
                None => Ok(()),
            };
        }
        match self.sections.last_mut() {
            Some((heading, Section::Record { id, record, .. })) => {
                let read = record.statement(*id, parser);
                if record.is_full() {
                    let cause = format!("this record has over {} statements", u16::MAX);
                    let loaded = self.release.loaded_bytes();
                    let help = format!("shorten it to the {loaded} bytes that the game loads");
                    return Err(heading.error(cause).help(help));
                }
                read
            }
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

    fn is_full(&self) -> bool {
        matches!(self.sections.last(), Some((_, Section::Record { record, .. })) if record.is_full())
    }

    fn finish(self: Box<Self>) -> std::result::Result<LaidOut, Vec<Diagnostic>> {
        let (mut parts, mut aliases, mut errors) = (Vec::new(), Vec::new(), Vec::new());
        let (mut scripts, mut limits) = (Scripts::default(), Vec::new());
        let mut directory = [None; RecordId::COUNT as usize];
        let bare = |id, bytes| Part { id, body: Body { bytes, ..Body::default() } };
        for (first, section) in self.sections {
            let part = match section {
                Section::Record { id, record, oversize } => {
                    record.lay_out(id, &mut scripts).map(|body| {
                        limits.push((first, id, oversize));
                        Part { id: Some(id), body }
                    })
                }
                Section::Bytes(None, _) if !self.as_written => Err(first
                    .error("records lie in the order of their numbers, with no place for padding")
                    .help("add the line `layout as_written`")),
                Section::Bytes(id, bytes) => {
                    limits.extend(id.map(|id| (first, id, true)));
                    Ok(bare(id, bytes))
                }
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
        let absent = RecordId::all().filter(|id| !self.given.contains_key(id));
        parts.extend(absent.map(|id| {
            let body = Body { bytes: empty_record(id).to_vec(), next_script: 1, ..Body::default() };
            Part { id: Some(id), body }
        }));
        let records = parts.iter().filter_map(|part| Some((part.id?, &part.body))).collect();
        let loaded = self.release.loaded_bytes();
        let check = |(first, id, oversize)| check_size(first, id, oversize, loaded, &records).err();
        errors.extend(limits.into_iter().filter_map(check));
        let findings = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.body.findings));
        let (strays, warnings): (Vec<_>, _) = findings.partition(|f| f.severity == Severity::Error);
        errors.extend(strays);
        if !errors.is_empty() {
            return Err(errors);
        }
        if !self.as_written {
            parts.sort_by_key(|part| part.id);
        }

        let mut file = vec![0; DIRECTORY_BYTES];
        for Part { id, body: Body { mut bytes, references, .. } } in parts {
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
                let error = first.error(format!("{original} has no bytes of its own"));
                errors.push(error.help("name a record that has"));
            }
        }
        for (entry, (offset, length)) in file.chunks_mut(6).zip(directory.into_iter().flatten()) {
            entry[..4].copy_from_slice(&offset.to_be_bytes());
            entry[4..].copy_from_slice(&length.to_be_bytes());
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        let named = |(name, Script { record, number, .. }): (Token<'_>, Script<'_>)| NamedScript {
            name: name.name().to_owned(),
            script: script_name(record, number),
            place: name.place(),
        };
        Ok(LaidOut { bytes: file, scripts: scripts.into_all().map(named).collect(), warnings })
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
    let named =
        (low == 0).then(|| parser.name(MAP, |id| (id < end.into()).then_some(id.into()))).flatten();
    let number = named
        .or_else(|| parser.integer(low.into(), (end - 1).into()))
        .ok_or_else(|| parser.error())?;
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

fn check_size(
    first: Token<'_>,
    id: RecordId,
    oversize: bool,
    loaded: usize,
    records: &BTreeMap<RecordId, &Body<'_>>,
) -> Result<()> {
    let (most, limit) = match oversize {
        true => (usize::from(u16::MAX), "the directory can hold"),
        false => (loaded, "the game loads"),
    };
    let size = records[&id].bytes.len();
    if size <= most {
        return Ok(());
    }
    let excess = size - most;
    let mut help = format!("take {excess} or more of its bytes out");
    match records[&id].longest_string {
        Some((string, length)) if length > 0 => {
            let line = string.line();
            help += &format!(": each letter is one, and the text on line {line} has {length}");
        }
        _ => help += ": each instruction is at least one",
    }
    // An overlay's own `jump` is dropped, and most overlays have no selector to spare.
    let spare = |(&other, body): (&RecordId, &&Body<'_>)| {
        let room = loaded.checked_sub(body.bytes.len() + 2)?;
        selector(other, body.next_script).map(|_| (room, other.0, body.next_script))
    };
    if let Some((room, overlay, number)) = records.iter().filter_map(spare).max()
        && room > excess + 1
        && !id.is_overlay()
    {
        help += &format!(
            "; or move up to {room} bytes of a script to `script NAME = {number}` at the end of \
             `overlay {overlay}`, and `jump` there"
        );
    }
    Err(first.error(format!("this record has {size} bytes, and {limit} only {most}")).help(help))
}

fn selector(record: RecordId, number: usize) -> Option<u8> {
    let wanted = Selector::Overlay { record, script: number.try_into().ok()? };
    (0..=u8::MAX).find(|&selector| Selector::decode(selector) == wanted)
}

fn out_of_reach(name: Token<'_>, Script { record, number, moved }: Script<'_>) -> Diagnostic {
    if let Some((shift, unmoved)) = moved
        && selector(record, unmoved).is_some()
    {
        let consequence = format!("no `jump` can reach `{}` as script {number}", name.excerpt());
        return uses_up(shift, consequence).help(AVOID);
    }
    let help = match (1..).take_while(|&number| selector(record, number).is_some()).last() {
        None => "`jump` leads only to overlays: repeat the script's lines here".to_owned(),
        Some(_) if number == 0 => format!("write `script {} = 1`", name.excerpt()),
        Some(last) => format!(
            "`jump` reaches scripts 1 to {last} of this overlay: put the script in place of one \
             of those, or its lines here"
        ),
    };
    name.error(format!("no selector leads to script {number} of {record}")).help(help)
}

fn link(
    &ScriptReference { at, name, is_jump }: &ScriptReference<'_>,
    from: RecordId,
    scripts: &Scripts<'_>,
    bytes: &mut [u8],
) -> Result<()> {
    let script @ Script { record, number, .. } = scripts.find(name, "script")?;
    if is_jump {
        bytes[at] = selector(record, number).ok_or_else(|| out_of_reach(name, script))?;
    } else if record == from {
        bytes[at] = u8::try_from(number).map_err(|_| {
            name.error(format!("this is script {number}, and the last possible is 255"))
                .help("move it before the others, and give those lower numbers")
        })?;
        if bytes[at - 1..=at + 1] == [0; 3] {
            return Err(ends_the_triggers(name));
        }
    } else {
        let help = match record.is_overlay() {
            true => "run a script of this map that has a `jump` to it",
            false => "copy the script into this map, under another name",
        };
        let cause = format!("this script is in {record}, and the trigger in {from}");
        return Err(name.error(cause).help(help));
    }
    Ok(())
}
