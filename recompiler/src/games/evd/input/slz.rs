//! SLZ streams, and SLE, their enciphered form: a chain of separately packed blocks.

use super::disc::SECTOR;
use super::extent::{Content, Extent, damaged};
use crate::Diagnostic;

const HEADER_BYTES: u64 = 16;
const KEY: [u8; 16] = [
    0x66, 0x66, 0x54, 0x42, 0xB3, 0x79, 0xF0, 0xC7, 0xE7, 0xD5, 0x1E, 0x4B, 0x7B, 0xA4, 0x1C, 0x7D,
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Stored,
    Bytes,
    BytesAndRuns,
    Pairs,
}

pub struct Block {
    stream: Extent,
    /// Where the header is in the stream.
    pub offset: u64,
    enciphered: bool,
    mode: Mode,
    body_size: u64,
    pub unpacked_size: u64,
    link: u64,
}

impl Block {
    /// Reads the header at `offset`.
    pub fn at(stream: &Extent, offset: u64) -> Result<Block, Diagnostic> {
        let header = stream.read(offset, HEADER_BYTES)?;
        let &[magic, body_size, unpacked_size, link] = header.as_chunks::<4>().0 else {
            let cause = format!("the data ends before the SLZ header at {offset:#x} is whole");
            return Err(damaged("truncated", stream.size, cause));
        };
        if Content::of(&magic) != Content::Stream {
            return Err(damaged("slz", offset, "an SLZ block links to where no block is"));
        }
        let modes = [Mode::Stored, Mode::Bytes, Mode::BytesAndRuns, Mode::Pairs];
        let &mode = modes.get(usize::from(magic[3])).ok_or_else(|| {
            damaged("slz", offset + 3, format!("SLZ has modes 0 to 3, not {}", magic[3]))
        })?;
        let [body_size, unpacked_size, link] =
            [body_size, unpacked_size, link].map(|word| u32::from_le_bytes(word).into());
        let (stream, enciphered) = (stream.clone(), magic[2] == b'E');
        Ok(Block { stream, offset, enciphered, mode, body_size, unpacked_size, link })
    }

    fn end(&self) -> u64 {
        self.offset + HEADER_BYTES + self.body_size
    }

    /// Whether the stream ends before the body does.
    pub fn is_cut(&self) -> bool {
        self.end() > self.stream.size
    }

    /// Where the next header is, always further on.
    pub fn next(&self) -> Result<Option<u64>, Diagnostic> {
        if self.link != 0 {
            return Ok(Some(self.offset + self.link));
        }
        for offset in [self.end(), self.end().next_multiple_of(SECTOR)] {
            if Content::of(&self.stream.read(offset, 3)?) == Content::Stream {
                return Ok(Some(offset));
            }
        }
        Ok(None)
    }

    /// The first `limit` bytes of the data, or all of it if it is shorter.
    pub fn unpack(&self, limit: u64) -> Result<Vec<u8>, Diagnostic> {
        let size = self.unpacked_size.min(limit);
        // No token is longer than its output, so a flag bit for each byte is the worst case.
        let needed = self.body_size.min(size + size / 8 + 8);
        let mut body = self.stream.read(self.offset + HEADER_BYTES, needed)?;
        if self.enciphered {
            for (i, byte) in body.iter_mut().enumerate() {
                *byte = byte.wrapping_sub((3 * (i + 1)) as u8) ^ KEY[i % 16];
            }
        }
        let mut data = Vec::new();
        match self.mode {
            Mode::Stored => data = body,
            mode => _ = expand(&body, mode, size as usize, &mut data),
        }
        if (data.len() as u64) < size {
            let code = if self.is_cut() { "truncated" } else { "slz" };
            let cause = format!(
                "an SLZ block ends after {} of its {} bytes",
                data.len(),
                self.unpacked_size
            );
            return Err(damaged(code, self.offset, cause));
        }
        data.truncate(size as usize);
        Ok(data)
    }
}

/// Appends tokens' output until there are `size` bytes. `None` if the body ends first.
fn expand(mut body: &[u8], mode: Mode, size: usize, data: &mut Vec<u8>) -> Option<()> {
    const LONGEST_TOKEN: usize = 255 + 19;
    data.reserve_exact(size + LONGEST_TOKEN);
    let unit = if mode == Mode::Pairs { 2 } else { 1 };
    let mut take = |count: usize| body.split_off(..count);
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | usize::from(low));
    // A marker bit above the flags tells when they have run out.
    let mut flags = 1;
    while data.len() < size {
        if flags == 1 {
            flags = number(take(unit)?) | 1 << (8 * unit);
        }
        let literal = flags & 1 == 1;
        flags >>= 1;
        if literal {
            data.extend_from_slice(take(unit)?);
            continue;
        }
        let token = number(take(2)?);
        match (mode, token >> 12, token & 0xFFF) {
            (Mode::BytesAndRuns, 15, d @ ..256) => data.resize(data.len() + d + 19, take(1)?[0]),
            (Mode::BytesAndRuns, 15, d) => data.resize(data.len() + (d >> 8) + 3, d as u8),
            (_, _, 0) => return None,
            (Mode::Pairs, n, d) => repeat(data, 2 * d, 2 * n + 4),
            (_, n, d) => repeat(data, d, n + 3),
        }
    }
    Some(())
}

/// Byte by byte, since source and target may overlap. Before the start there are zeros.
fn repeat(data: &mut Vec<u8>, distance: usize, count: usize) {
    for _ in 0..count {
        data.push(data.len().checked_sub(distance).map_or(0, |from| data[from]));
    }
}
