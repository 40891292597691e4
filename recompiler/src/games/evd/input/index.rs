//! Entry 5, which holds the headers of the entries that are bare payloads.

use std::collections::BTreeMap;

use super::disc::EntryId;
use super::extent::{Content, Extent, damaged};
use super::kods::{Archive, Header};
use super::limits;
use super::slz::Block;
use crate::input::Log;
use crate::{Diagnostic, Error};

/// The header of a bare payload, and for an entity pack those of its slots.
pub struct Detached {
    pub header: Header,
    pub slots: BTreeMap<u16, Detached>,
}

impl From<Header> for Detached {
    fn from(header: Header) -> Self {
        Detached { header, slots: BTreeMap::new() }
    }
}

type Members = BTreeMap<u16, Extent>;

pub struct Index {
    file: String,
    members: Members,
    /// The pack headers in one slot. Entries come in order, so each slot is unpacked once.
    packs: Option<(u16, Members)>,
}

fn members(archive: &Extent) -> Result<Members, Diagnostic> {
    if archive.content()? != Content::Archive {
        return Err(damaged("kods", 0, "the detached headers are not in a Kods archive"));
    }
    let members = Archive::open(archive)?.members(|_| false);
    Ok(members.into_iter().map(|member| (member.slot, member.extent)).collect())
}

/// The archive of headers that is the first child of a slot.
fn pack_headers(slot: &Extent) -> Result<Members, Diagnostic> {
    match slot.content()? {
        Content::Stream => {
            let block = Block::at(slot, 0)?;
            if block.unpacked_size > limits::UNPACKED_BYTES {
                return Err(super::walk::too_large(&block));
            }
            members(&block.unpack(u64::MAX)?.into())
        }
        Content::Archive => members(slot)?.get(&0).map_or(Ok(Members::new()), members),
        _ if slot.read(0, 16)?.iter().all(|&byte| byte == 0) => Ok(Members::new()),
        _ => Err(damaged("kods", 0, "the headers of entity packs are neither SLZ nor Kods")),
    }
}

/// `None` where the data has no detached header after all.
fn header(extent: Option<&Extent>) -> Result<Option<Header>, Diagnostic> {
    match extent {
        Some(extent) if extent.content()? == Content::Archive => {
            Ok(Some(Header::parse(extent)?).filter(|header| header.slots() > 0))
        }
        _ => Ok(None),
    }
}

impl Index {
    pub fn open(file: &str, extent: &Extent) -> Result<Index, Diagnostic> {
        let members = members(extent).map_err(|error| error.in_file(format!("{file}:5")))?;
        Ok(Index { file: file.into(), members, packs: None })
    }

    pub fn headers(&mut self, entry: EntryId, log: &mut Log) -> Result<Option<Detached>, Error> {
        let file = &self.file;
        if let Some(slot) = entry.header_slot() {
            let found = header(self.members.get(&slot));
            let found = log.accept(found.map_err(|e| e.in_file(format!("{file}:5/{slot}"))))?;
            return Ok(found.flatten().map(Detached::from));
        }
        let Some(pack) = entry.pack() else { return Ok(None) };
        let slot = pack.index_slot;
        let headers = match &mut self.packs {
            Some((cached, headers)) if *cached == slot => headers,
            stale => {
                *stale = None;
                let found = self.members.get(&slot).map_or(Ok(Members::new()), pack_headers);
                let found = log.accept(found.map_err(|e| e.in_file(format!("{file}:5/{slot}"))))?;
                &mut stale.insert((slot, found.unwrap_or_default())).1
            }
        };
        let mut nth = |n: u16| -> Result<_, Error> {
            let at = 10 * pack.position + n;
            let found = header(headers.get(&at));
            let found = found.map_err(|e| e.in_file(format!("{file}:5/{slot}/z0/{at}")));
            Ok(log.accept(found)?.flatten().map(Detached::from))
        };
        let Some(mut detached) = nth(0)? else { return Ok(None) };
        for slot in 0..9 {
            detached.slots.extend(nth(1 + slot)?.map(|header| (slot, header)));
        }
        Ok(Some(detached))
    }
}
