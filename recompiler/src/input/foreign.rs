//! Files that may hold a game, in a form that has to be converted first.

use crate::Diagnostic;

const UNPACK: &str = "unpack it, and give the .iso or the game's folder that is inside";
const COMPRESSED: [(&[u8], &str, &str); 12] = [
    (b"MComprHD", "CHD", "convert it to a plain .iso with `chdman extractdvd`"),
    (b"CISO", "CSO", "convert it to a plain .iso with `maxcso --decompress`"),
    (b"ZISO", "ZSO", "convert it to a plain .iso with `maxcso --decompress`"),
    (b"IsZ!", "ISZ", "convert it to a plain .iso"),
    (b"ECM\0", "ECM", "decode it with `unecm`, and convert the result to a plain .iso"),
    (b"PK\x03\x04", "zip", UNPACK),
    (b"7z\xBC\xAF\x27\x1C", "7z", UNPACK),
    (b"Rar!", "RAR", UNPACK),
    (b"\x1F\x8B", "gzip", UNPACK),
    (b"BZh", "bzip2", UNPACK),
    (b"\xFD7zXZ", "xz", UNPACK),
    (b"\x28\xB5\x2F\xFD", "Zstandard", UNPACK),
];

/// Says what the file is and how to convert it, if it is of a known kind.
pub fn advise(head: &[u8]) -> Option<Diagnostic> {
    let &(_, kind, help) = COMPRESSED.iter().find(|(magic, ..)| head.starts_with(magic))?;
    Some(Diagnostic::error("compressed", format!("the file is compressed ({kind})")).help(help))
}
