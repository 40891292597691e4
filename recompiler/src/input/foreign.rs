//! Files that may hold a game, in a form that has to be converted first.

use std::path::Path;

use super::format::has_extension;
use crate::games::evd::input::disc::{SIGNATURE, TABLE_SECTOR};
use crate::games::evd::input::extent::Extent;
use crate::{Diagnostic, Place};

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
const SECTOR_SYNC: &[u8] = b"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0";
/// The size of a raw sector, and where its data starts.
const RAW_SECTORS: [(u64, u64); 6] =
    [(2352, 16), (2352, 24), (2448, 16), (2448, 24), (2336, 8), (2064, 12)];

/// Says what the file is and how to convert it, if it is of a known kind.
pub fn explain(path: &Path, file: &Extent, head: &[u8]) -> Option<Diagnostic> {
    let holds =
        |offset, magic: &[u8]| file.read(offset, magic.len() as u64).is_ok_and(|b| b == magic);
    let raw = |&(size, data): &(u64, u64)| holds(TABLE_SECTOR * size + data, &SIGNATURE);
    let packing = COMPRESSED.iter().find(|(magic, ..)| head.starts_with(magic));
    let diagnostic = if let Some(&(_, kind, help)) = packing {
        Diagnostic::error("compressed", format!("the file is compressed ({kind})")).help(help)
    } else if head.starts_with(SECTOR_SYNC) || RAW_SECTORS.iter().any(raw) {
        Diagnostic::error("raw-image", "this image has raw sectors, not plain ones of 2048 bytes")
            .help("convert it to a plain .iso, for example with `bchunk`, or copy the disc as one")
    } else if has_extension(path, &["cue", "mds", "ccd"]) {
        Diagnostic::error("raw-image", "this file only describes a disc image")
            .help("give the image beside it; if that has raw sectors, convert it to a plain .iso")
    } else if matches!(head, [b'D', b'O', b'S', 0..=7, ..]) {
        Diagnostic::error("floppy-image", "this is an Amiga floppy image")
            .help("copy event.dat and attrib.dat out of it, for example with `unadf`")
    } else if holds(0x8001, b"CD001") || has_extension(path, &["iso"]) {
        let table = TABLE_SECTOR * super::evd::disc::SECTOR;
        let cause = match file.size < table + 4 {
            true => "the image ends before the place of Radiata Stories' table of contents",
            false => "the image lacks Radiata Stories' table of contents",
        };
        Diagnostic::error("other-disc", cause)
            .at(Place::Offset(table.min(file.size)))
            .help("give a whole, plain image of that game, which has about 4.6 GB")
    } else {
        return None;
    };
    Some(diagnostic.in_file(path.display()))
}
