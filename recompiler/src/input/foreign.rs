//! Files that may hold any game, in a form that has to be converted first.

use std::path::Path;

use super::has_extension;
use crate::Diagnostic;

const UNPACK: &str = "unpack it, as `7z x FILE` does, and give what comes out";
const MAXCSO: &str = "convert it to an .iso with `maxcso --decompress FILE`, and give that";
const AMIGA: &str =
    "copy its files out with `xdftool FILE unpack game` from amitools, and give `game`";
const EMULATOR: &str = "put it in an emulator such as FS-UAE or WinUAE, copy the game's files to a \
    drive that is a folder of this computer, and give that folder";

/// Says what the file is and how to convert it, if it is of a known kind.
pub fn advise(path: &Path, head: &[u8]) -> Option<Diagnostic> {
    let at = |offset, magic: &[u8]| head.get(offset..).is_some_and(|rest| rest.starts_with(magic));
    let begins = |magics: &[&[u8]]| magics.iter().any(|magic| at(0, magic));
    let named = |extensions| has_extension(path, extensions);
    // Text may begin with a short magic, but has no zero byte.
    let is_binary = head.contains(&0);
    let (code, kind, help) = if at(0, b"MComprHD") {
        // Unlike `extractcd` and `extractdvd`, this suits every CHD and every version of chdman.
        let help = "unpack it with `chdman extractraw -i FILE -o game.iso`, and give game.iso";
        ("compressed", "a CHD image", help)
    } else if begins(&[b"CISO", b"ZISO"]) {
        ("compressed", "a CSO or ZSO image", MAXCSO)
    } else if at(0, b"IsZ!") {
        ("compressed", "an ISZ image", "convert it to an .iso with UltraISO, and give that")
    } else if at(0, b"ECM\0") {
        ("compressed", "an ECM image", "decode it with `unecm FILE`, and give the result")
    } else if (at(2, b"-lh") || at(2, b"-lz")) && at(6, b"-") {
        ("compressed", "an LHA archive", "unpack it with `lhasa xw=game FILE`, and give `game`")
    } else if at(0, b"LZX") && is_binary {
        ("compressed", "an LZX archive", "unpack it with `unar FILE`, and give what comes out")
    } else if begins(&[b"PK\x03\x04", b"7z\xBC\xAF", b"Rar!", b"MSCF", b"\x60\xEA", b"!<arch>"])
        || begins(&[b"\x1F\x8B", b"BZh", b"\xFD7zXZ", b"\x28\xB5\x2F\xFD"])
        || at(257, b"ustar")
    {
        ("compressed", "an archive", UNPACK)
    } else if at(0, b"DMS!") {
        let help = "make an image with `xdms u FILE +game.adf`, copy its files out with \
            `xdftool game.adf unpack game` from amitools, and give `game`";
        ("floppy-image", "a DMS archive of an Amiga floppy", help)
    } else if begins(&[b"CAPS", b"SCP", b"HXCPICFE", b"UAE-"]) && is_binary {
        ("floppy-image", "an image of a floppy's tracks (IPF or the like)", EMULATOR)
    } else if matches!(head, [b'D', b'O', b'S', 0..=7, ..]) || at(0, b"RDSK") {
        ("floppy-image", "an Amiga floppy or hard disk image", AMIGA)
    } else if named(&["adf", "hdf"]) {
        ("floppy-image", "an Amiga disk image without a plain file system", EMULATOR)
    } else if matches!(head, [0xEB | 0xE9, ..]) && (at(510, b"\x55\xAA") || named(&["img", "ima"]))
    {
        ("floppy-image", "a DOS disk image", UNPACK)
    } else if at(0, b"MZ") && is_binary || at(0, b"idska32") {
        let help = "if it is GOG's installer, unpack it with `innoextract -d game SETUP.exe`, and \
            give `game`; otherwise give the folder in which the game is installed";
        ("installer", "a program or an installer", help)
    } else if at(0, b"#!") && head.windows(8).any(|word| word == b"Makeself") {
        ("installer", "a Linux installer", "unpack it with `unzip -d game FILE`, and give `game`")
    } else if at(0, b"xar!") || named(&["dmg"]) {
        ("installer", "a macOS installer", "install the game, and give its folder or its .app")
    } else if named(&["cue", "mds", "ccd", "gdi"]) {
        ("raw-image", "only the description of a disc", "give the image that lies beside it")
    } else {
        return None;
    };
    Some(Diagnostic::error(code, format!("this is {kind}")).help(help))
}
