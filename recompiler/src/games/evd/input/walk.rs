//! Descends through archives and streams to what they hold.
//!
//! It peeks before it reads, since most of a disc is audio, video and textures. A damaged container
//! costs only what is inside it. Depth, memory and work are bounded by `limits`.

use std::collections::BTreeMap;

use super::extent::{Content, Extent};
use super::index::Detached;
use super::kods::Archive;
use super::library::Library;
use super::limits;
use super::slz::Block;
use super::trail::{Step, Trail};
use crate::games::evd::MAX_FILE_BYTES;
use crate::input::Log;
use crate::{Diagnostic, Error, Place};

/// How much is given up.
enum Stop {
    Member(Diagnostic),
    Root(Diagnostic),
    Run(Error),
}

impl From<Diagnostic> for Stop {
    fn from(diagnostic: Diagnostic) -> Self {
        Stop::Member(diagnostic)
    }
}

fn past_limit(code: &'static str, offset: u64, cause: String) -> Diagnostic {
    Diagnostic::error(code, cause)
        .at(Place::Offset(offset))
        .help("the game's own data stays far below this; copy it from the disc again")
}

pub fn too_large(block: &Block) -> Diagnostic {
    let (size, mib) = (block.unpacked_size, limits::UNPACKED_BYTES >> 20);
    let cause = format!("an SLZ block of {size} bytes passes the limit of {mib} MiB unpacked");
    past_limit("too-large", block.offset + 8, cause)
}

/// Walks one file or disc entry, and returns the work that it took.
pub fn walk(
    trail: Trail,
    extent: &Extent,
    detached: Option<Detached>,
    library: &mut Library,
    log: &mut Log,
) -> Result<u64, Error> {
    let allowed = limits::work(extent.size);
    let mut walk = Walk { trail, library, log, allowed, work: 0, unpacked: 0 };
    match walk.visit(extent, detached) {
        Ok(()) => {}
        Err(Stop::Member(cause) | Stop::Root(cause)) => {
            walk.log.add(cause.in_file(walk.trail.origin()))?;
        }
        Err(Stop::Run(error)) => return Err(error),
    }
    Ok(walk.work)
}

struct Walk<'a> {
    trail: Trail,
    library: &'a mut Library,
    log: &'a mut Log,
    allowed: u64,
    work: u64,
    /// The size of the blocks around the current extent.
    unpacked: u64,
}

impl Walk<'_> {
    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work += work;
        if self.work <= self.allowed {
            return Ok(());
        }
        let cause = format!("its contents pass the limit of {} MiB in all", self.allowed >> 20);
        Err(Stop::Root(past_limit("too-large", 0, cause)))
    }

    fn report(&mut self, diagnostic: Diagnostic) -> Result<(), Stop> {
        self.log.add(diagnostic.in_file(self.trail.origin())).map_err(Stop::Run)
    }

    /// Reports a failure that concerns only the current member, so that the walk goes on.
    fn recover(&mut self, result: Result<(), Stop>) -> Result<(), Stop> {
        match result {
            Err(Stop::Member(diagnostic)) => self.report(diagnostic),
            other => other,
        }
    }

    fn enter(
        &mut self,
        step: Step,
        extent: &Extent,
        headers: Option<Detached>,
    ) -> Result<(), Stop> {
        self.trail.steps.push(step);
        let result = self.visit(extent, headers);
        let result = self.recover(result);
        self.trail.steps.pop();
        result
    }

    fn visit(&mut self, extent: &Extent, detached: Option<Detached>) -> Result<(), Stop> {
        self.spend(limits::MEMBER_COST)?;
        if self.trail.steps.len() > limits::NESTING {
            let cause = format!("containers nest deeper than the limit of {}", limits::NESTING);
            return Err(past_limit("too-deep", 0, cause).into());
        }
        if let Some(Detached { header, slots }) = detached {
            return self.archive(&Archive::detached(header, extent), slots);
        }
        match extent.content()? {
            Content::Archive => self.archive(&Archive::open(extent)?, BTreeMap::new()),
            Content::Stream => self.stream(extent),
            Content::Script if extent.size > MAX_FILE_BYTES as u64 => {
                let cause =
                    format!("a script may have {MAX_FILE_BYTES} bytes, not {}", extent.size);
                Err(past_limit("too-large", 0, cause).into())
            }
            Content::Other => Ok(()),
            Content::Script => {
                self.spend(extent.size)?;
                let bytes = extent.read(0, extent.size)?;
                self.library.leaf(&self.trail, bytes, self.log).map_err(Stop::Run)
            }
        }
    }

    fn archive(
        &mut self,
        archive: &Archive,
        mut headers: BTreeMap<u16, Detached>,
    ) -> Result<(), Stop> {
        self.spend(16 * archive.header.size)?;
        archive.overhang().map_or(Ok(()), |warning| self.report(warning))?;
        for member in archive.members(|slot| headers.contains_key(&slot)) {
            let has_ids = archive.header.has_ids;
            let step = Step::Slot { number: member.slot, aliases: member.aliases, has_ids };
            self.enter(step, &member.extent, headers.remove(&member.slot))?;
        }
        Ok(())
    }

    fn stream(&mut self, stream: &Extent) -> Result<(), Stop> {
        let (mut next, mut index) = (Some(0), 0);
        while let Some(offset) = next {
            self.spend(limits::MEMBER_COST)?;
            let block = Block::at(stream, offset)?;
            next = block.next()?;
            let result =
                self.block(&block, Step::Block { index, only: index == 0 && next.is_none() });
            self.recover(result)?;
            index += 1;
        }
        Ok(())
    }

    fn block(&mut self, block: &Block, step: Step) -> Result<(), Stop> {
        if !block.is_cut() && Content::of(&block.unpack(4)?) == Content::Other {
            return Ok(());
        }
        if self.unpacked + block.unpacked_size > limits::UNPACKED_BYTES {
            return Err(too_large(block).into());
        }
        self.spend(block.unpacked_size)?;
        let data = block.unpack(u64::MAX)?.into();
        if block.is_cut() {
            let cause = "the end of an SLZ block is missing, but all its data is there";
            self.report(Diagnostic::warning("cut-block", cause).at(Place::Offset(block.offset)))?;
        }
        self.unpacked += block.unpacked_size;
        let result = self.enter(step, &data, None);
        self.unpacked -= block.unpacked_size;
        result
    }
}
