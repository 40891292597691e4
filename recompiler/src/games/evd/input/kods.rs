//! Kods archives: a table of starts, and a payload behind it or stored elsewhere.

use super::extent::{Extent, damaged};
use crate::{Diagnostic, Place};

/// The control word, which follows the magic.
#[derive(Clone, Copy)]
struct Control(u32);

impl Control {
    fn of(head: &[u8]) -> Option<Control> {
        Some(Control(u32::from_le_bytes(*head.get(4..)?.first_chunk()?)))
    }

    fn slots(self) -> u64 {
        (self.0 & 0xFFFF).into()
    }

    fn width(self) -> Option<u64> {
        [4, 2].get(self.0 as usize >> 20 & 3).copied()
    }

    fn has_ids(self) -> bool {
        self.0 >> 29 & 1 == 1
    }

    fn header_size(self) -> Option<u64> {
        Some(8 + self.slots() * self.width()? * (1 + u64::from(self.has_ids())))
    }
}

/// Whether a file that begins like this is a header whose payload is elsewhere.
pub fn is_lone_header(head: &[u8], size: u64) -> bool {
    Control::of(head).is_some_and(|c| c.0 >> 30 & 1 == 1 && c.header_size() == Some(size))
}

pub struct Header {
    /// Where each slot starts in the payload; `None` if it is absent.
    starts: Vec<Option<u64>>,
    /// Whether a second table gives each slot an id.
    pub has_ids: bool,
    pub size: u64,
}

impl Header {
    pub fn parse(extent: &Extent) -> Result<Header, Diagnostic> {
        let cut = || damaged("truncated", extent.size, "the data ends inside a Kods table");
        let control = Control::of(&extent.read(0, 8)?).ok_or_else(cut)?;
        let (width, size) = control.width().zip(control.header_size()).ok_or_else(|| {
            damaged("kods", 4, "the values of this Kods table have an unknown width")
        })?;
        if size > extent.size {
            return Err(cut());
        }
        let start = |bytes: &[u8]| {
            let value = bytes.iter().rfold(0, |high, &low| high << 8 | u64::from(low));
            bytes.iter().any(|&byte| byte != 0xFF).then_some(value << (control.0 >> 16 & 15))
        };
        let table = extent.read(8, control.slots() * width)?;
        let starts = table.chunks(width as usize).map(start).collect();
        Ok(Header { starts, has_ids: control.has_ids(), size })
    }

    pub fn slots(&self) -> usize {
        self.starts.len()
    }
}

pub struct Archive {
    pub header: Header,
    payload: Extent,
    /// With the header, unless that is detached.
    size: u64,
    /// A detached header's last slot only marks the end.
    usable_slots: usize,
}

pub struct Member {
    pub slot: u16,
    /// The slots before it that are empty only because they share its start.
    pub aliases: Vec<u16>,
    pub extent: Extent,
}

impl Archive {
    pub fn open(extent: &Extent) -> Result<Archive, Diagnostic> {
        let header = Header::parse(extent)?;
        let payload = extent.slice(header.size, u64::MAX);
        Ok(Archive { usable_slots: header.slots(), header, payload, size: extent.size })
    }

    pub fn detached(header: Header, payload: &Extent) -> Archive {
        let usable_slots = header.slots().saturating_sub(1);
        Archive { header, payload: payload.clone(), size: payload.size, usable_slots }
    }

    fn present(&self) -> impl Iterator<Item = (u16, u64)> {
        self.header.starts.iter().enumerate().filter_map(|(slot, &at)| Some((slot as u16, at?)))
    }

    /// The slots that hold something, in order. Sharing a start does not empty an `exempt` slot.
    pub fn members(&self, exempt: impl Fn(u16) -> bool) -> Vec<Member> {
        let present: Vec<_> = self.present().collect();
        let mut starts: Vec<_> = present.iter().map(|&(_, start)| start).collect();
        starts.sort_unstable();
        let mut members = Vec::new();
        for sharing in present.chunk_by(|a, b| a.1 == b.1) {
            let (last, start) = sharing[sharing.len() - 1];
            let end = starts.get(starts.partition_point(|&other| other <= start));
            let extent = self.payload.slice(start, end.map_or(u64::MAX, |end| end - start));
            let mut aliases = Vec::new();
            for &(slot, _) in sharing {
                if slot != last && !exempt(slot) {
                    aliases.push(slot);
                } else if extent.size > 0 && usize::from(slot) < self.usable_slots {
                    let aliases = if slot == last { std::mem::take(&mut aliases) } else { vec![] };
                    members.push(Member { slot, aliases, extent: extent.clone() });
                }
            }
        }
        members
    }

    /// A slot beyond the payload is empty by the format's rules, but it is also the only sign of
    /// a cut archive.
    pub fn overhang(&self) -> Option<Diagnostic> {
        let (slot, start) = self.present().find(|&(_, start)| start > self.payload.size)?;
        let size = self.payload.size;
        let cause =
            format!("Kods slot {slot} starts at {start:#x} in a payload of {size:#x} bytes");
        let warning = Diagnostic::warning("cut-archive", cause).at(Place::Offset(self.size));
        Some(warning.help("if scripts are missing, copy it from the disc again"))
    }
}
