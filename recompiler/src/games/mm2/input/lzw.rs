//! The packing of the DOS release's files, which is GIF's.

use weezl::{BitOrder, LzwStatus, decode::Decoder};

/// A stream that gives fewer bytes than it should.
pub struct Short {
    pub code: &'static str,
    pub cause: &'static str,
    pub read: usize,
    pub written: usize,
}

/// The first `size` bytes of a stream. Decoding stops there, so no end code is needed.
pub fn unpack(stream: &[u8], size: usize) -> Result<Vec<u8>, Short> {
    let (mut bytes, mut decoder) = (vec![0; size], Decoder::new(BitOrder::Lsb, 8));
    let (mut read, mut written) = (0, 0);
    while written < size {
        let step = decoder.decode_bytes(&stream[read..], &mut bytes[written..]);
        read += step.consumed_in;
        written += step.consumed_out;
        let (code, cause) = match step.status {
            _ if written == size => break,
            Ok(LzwStatus::Ok) => continue,
            Ok(LzwStatus::NoProgress) => ("truncated", "the file ends"),
            Ok(LzwStatus::Done) => ("lzw", "the packed data ends"),
            Err(_) => ("lzw", "the packed data has an impossible code"),
        };
        return Err(Short { code, cause, read, written });
    }
    Ok(bytes)
}
