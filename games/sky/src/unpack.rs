//! Unpacks RNC method 1, in which a release may store its files.

use crc::{CRC_16_ARC, Crc};

pub const MAGIC: &[u8] = b"RNC\x01";

const CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_ARC);

/// The unpacked bytes, or what is wrong with the stream.
pub fn unpack(stream: &[u8], limit: usize) -> Result<Vec<u8>, &'static str> {
    const CUT: &str = "its packed data is cut short";
    let (header, rest) = stream.split_first_chunk::<18>().ok_or(CUT)?;
    let half = |at: usize| u16::from_be_bytes([header[at], header[at + 1]]);
    let size = |at: usize| usize::from(half(at)) << 16 | usize::from(half(at + 2));
    if size(4) > limit {
        return Err("it unpacks to more than a module can hold");
    }
    let packed = rest.get(..size(8)).ok_or(CUT)?;
    let unpacked = (CHECKSUM.checksum(packed) == half(14))
        .then(|| blocks(Bits { bytes: packed, word: 0, left: 0 }, header[17], size(4)))
        .flatten();
    unpacked
        .filter(|bytes| bytes.len() == size(4) && CHECKSUM.checksum(bytes) == half(12))
        .ok_or("its packed data is damaged")
}

fn blocks(mut bits: Bits<'_>, count: u8, size: usize) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(size);
    bits.number(2)?;
    for _ in 0..count {
        let [literals, distances, lengths] = [bits.table()?, bits.table()?, bits.table()?];
        for runs_left in (0..bits.number(16)?).rev() {
            let count = bits.decode(&literals)?;
            out.extend(bits.bytes.split_off(..count)?);
            if runs_left > 0 {
                let from = out.len().checked_sub(bits.decode(&distances)? + 1)?;
                let length =
                    Some(bits.decode(&lengths)? + 2).filter(|it| out.len() + it <= size)?;
                (from..from + length).for_each(|at| out.push(out[at]));
            }
        }
    }
    Some(out)
}

/// Bits come a word at a time, from between the literal bytes.
struct Bits<'a> {
    bytes: &'a [u8],
    word: u16,
    left: u8,
}

/// Each code's length and symbol, in the order of the codes.
type Table = Vec<(usize, usize)>;

impl Bits<'_> {
    fn bit(&mut self) -> Option<usize> {
        if self.left == 0 {
            let low = *self.bytes.split_off_first()?;
            let high = self.bytes.split_off_first().copied().unwrap_or(0);
            (self.word, self.left) = (u16::from_le_bytes([low, high]), 16);
        }
        let bit = self.word & 1;
        (self.word, self.left) = (self.word >> 1, self.left - 1);
        Some(bit.into())
    }

    fn number(&mut self, width: usize) -> Option<usize> {
        (0..width).try_fold(0, |number, place| Some(number | self.bit()? << place))
    }

    fn table(&mut self) -> Option<Table> {
        let symbols = 0..self.number(5)?;
        let mut table = symbols.map(|it| Some((self.number(4)?, it))).collect::<Option<Table>>()?;
        table.retain(|code| code.0 != 0);
        table.sort();
        Some(table)
    }

    fn decode(&mut self, table: &Table) -> Option<usize> {
        // How far the bits read so far are past the codes that have been tried.
        let (mut past, mut read) = (0, 0);
        for &(length, symbol) in table {
            for _ in read..length {
                past = past << 1 | self.bit()?;
            }
            read = length;
            match (past, symbol) {
                (0, 0 | 1) => return Some(symbol),
                (0, _) => return Some(1 << (symbol - 1) | self.number(symbol - 1)?),
                _ => past -= 1,
            }
        }
        None
    }
}
