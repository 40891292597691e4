//! A cursor over bytecode.

use super::Cause;
use crate::Offset;

/// Reads little-endian numbers from a source. Positions are bytes from its start.
#[derive(Clone, Debug)]
pub struct Reader<'a> {
    code: &'a [u8],
    start: usize,
    instruction: usize,
    /// The next byte to read. Set it to jump: a wild value is a fault at the next read.
    pub position: usize,
}

impl<'a> Reader<'a> {
    /// Stands at `position` of the script that begins at `start`.
    #[inline]
    pub fn new(code: &'a [u8], start: usize, position: usize) -> Self {
        Reader { code, start, instruction: position, position }
    }

    /// Where the running script begins.
    #[inline]
    pub fn start(&self) -> usize {
        self.start
    }

    /// Says that an instruction begins here. A fault is reported at the last one.
    #[inline]
    pub fn begin(&mut self) {
        self.instruction = self.position;
    }

    /// Where the current instruction begins.
    #[inline]
    pub fn instruction(&self) -> Offset {
        Offset(self.instruction as i32)
    }

    /// The next `N` bytes.
    #[inline]
    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Cause> {
        let bytes = self.code.get(self.position..).and_then(<[u8]>::first_chunk);
        let bytes = *bytes.ok_or(Cause::Outside)?;
        self.position += N;
        Ok(bytes)
    }

    /// The next byte.
    #[inline]
    pub fn u8(&mut self) -> Result<u8, Cause> {
        self.bytes().map(u8::from_le_bytes)
    }

    /// The next two bytes.
    #[inline]
    pub fn u16(&mut self) -> Result<u16, Cause> {
        self.bytes().map(u16::from_le_bytes)
    }

    /// The next four bytes.
    #[inline]
    pub fn u32(&mut self) -> Result<u32, Cause> {
        self.bytes().map(u32::from_le_bytes)
    }
}
