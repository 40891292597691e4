//! Reading files of a bounded size, and turning bytes into text.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::Path;

/// A whole file. One of more than `limit` bytes is [`ErrorKind::FileTooLarge`], without being read.
pub fn bytes(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > limit
        || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit
    {
        let size = match limit % (1 << 20) {
            0 => format!("{} MiB", limit >> 20),
            _ => format!("{limit} bytes"),
        };
        let cause = format!("the file is over the limit of {size}; check that it is the right one");
        return Err(io::Error::new(ErrorKind::FileTooLarge, cause));
    }
    Ok(bytes)
}

/// A whole text file, as [`decode`] reads it.
pub fn text(path: &Path, limit: u64) -> io::Result<String> {
    decode(&bytes(path, limit)?)
}

/// UTF-8, or UTF-16 with a byte order mark. Anything else is [`ErrorKind::InvalidData`].
pub fn decode(bytes: &[u8]) -> io::Result<String> {
    let mut text = Vec::with_capacity(bytes.len());
    utf8(bytes).read_to_end(&mut text)?;
    String::from_utf8(text).map_err(|error| {
        let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
        let cause = format!("line {line} is not UTF-8 text; save the file as UTF-8");
        io::Error::new(ErrorKind::InvalidData, cause)
    })
}

/// A stream without its byte order mark, and as UTF-8 if that announced UTF-16.
///
/// The first read waits for three bytes.
pub fn utf8(stream: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(stream)
}

/// [`utf8`] for lines that are answered one by one: one such as `n` is too short to wait for more.
pub fn typed<'a>(mut stream: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let is_plain = stream.fill_buf()?.first().is_none_or(u8::is_ascii);
    Ok(if is_plain { Box::new(stream) } else { Box::new(utf8(stream)) })
}

/// Undoes [`decode`]: `text` as the file that held `original` would have it.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match original {
        [0xFF, 0xFE, ..] => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [0xFE, 0xFF, ..] => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        [0xEF, 0xBB, 0xBF, ..] => marked.into(),
        _ => text.into(),
    }
}
