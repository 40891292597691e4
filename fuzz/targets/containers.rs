//! Kods, SLZ and SLE files: alone, as a detached header and its payload, and as a disc's entries.
//!
//! `@@@@` separates the files. Each begins with its entry number, in two bytes.
#![no_main]

use evrecomp::input::{LoadOptions, load};

const SEPARATOR: &[u8] = b"@@@@";
const DISC_ENTRIES: u16 = 4608;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (mut entries, mut rest) = (Vec::new(), input);
    while let Some((&number, bytes)) = rest.split_first_chunk() {
        let end = bytes.windows(SEPARATOR.len()).position(|window| window == SEPARATOR);
        let (file, after) = bytes.split_at(end.unwrap_or(bytes.len()));
        entries.push((u16::from_le_bytes(number) % DISC_ENTRIES, file));
        rest = after.get(SEPARATOR.len()..).unwrap_or_default();
    }
    // Each file has its own allowance of work.
    entries.truncate(4);
    let mut files = match entries[..] {
        [(_, file)] => vec![("a.kods".into(), file)],
        [(_, header), (_, payload)] => vec![("a.header".into(), header), ("a.bin".into(), payload)],
        _ => Vec::new(),
    };
    files.extend(entries.iter().map(|&(number, file)| (format!("{number:04}.bin"), file)));
    let folder = tempfile::tempdir().unwrap();
    let write = |(name, bytes): (String, &[u8])| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    };
    let paths: Vec<_> = files.into_iter().map(write).collect();
    _ = load(&paths, &LoadOptions::default(), &|_, _| {});
});
