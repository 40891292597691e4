//! Discs as people rebuild and store them, and the files that have to be converted first.

use crate::pack::{self, SECTOR, TABLE_SECTOR, words};
use crate::{codes, contents, disc, folder, load, refusal};

type Pieces = Vec<(u64, Vec<u8>)>;

/// An ISO 9660 directory record.
fn record(name: &str, sector: u32, size: usize) -> Vec<u8> {
    let both = |number: u32| [number.to_le_bytes(), number.to_be_bytes()].concat();
    let head = [&[0, 0], &both(sector)[..], &both(size as u32), &[0; 14], &[name.len() as u8]];
    let mut record = [&head.concat(), name.as_bytes()].concat();
    record.resize(record.len().next_multiple_of(2), 0);
    record[0] = record.len() as u8;
    record
}

/// A file system whose program, in the root's second sector, names a false table and then `table`.
fn file_system(program: &str, table: u32) -> Pieces {
    let load =
        |sector: u32| [0x3C02_0000 | sector >> 16, 0x0220_202D, 0x3442_0000 | sector & 0xFFFF];
    let code = words(&[&[0; 511][..], &load(17), &load(table)].concat());
    let mut volume = [&b"\x01CD001\x01"[..], &[0; 33], b"RADIATA"].concat();
    volume.resize(156, 0);
    volume.extend(record("\0", 20, 2 * SECTOR));
    let pieces = [
        (16, volume),
        (20, record("SYSTEM.CNF;1", 29, 9)),
        (21, record(program, 30, code.len())),
        (30, code),
    ];
    pieces.map(|(sector, bytes)| (sector * SECTOR as u64, bytes)).into()
}

/// The test disc as the modding tool writes it, with the table at this sector.
fn rebuilt(program: &str, sector: u32) -> (u64, Pieces) {
    let (size, mut pieces) = pack::image(&disc::entries());
    let (_, mut table) = pieces.pop().unwrap();
    table[..4].copy_from_slice(&words(&[0xECA8_79BD]));
    // Entry 1 is unused, so its start is -1.
    table[4..8].iter_mut().for_each(|byte| *byte ^= 0xFF);
    pieces.push((u64::from(sector) * SECTOR as u64, table));
    (size, [pieces, file_system(program, sector)].concat())
}

#[track_caller]
fn assert_is_the_disc(name: &str, (size, pieces): (u64, Pieces)) {
    let files = folder(&[("disc.cue", b"FILE")]);
    pack::sparse(&files.path().join(name), size, &pieces);
    let original = load(disc::image());
    for loaded in [load(&files), load(files.path().join(name))] {
        assert_eq!((contents(&loaded), &loaded.diagnostics[..]), (contents(&original), &[][..]));
    }
}

#[test]
fn a_rebuilt_disc_is_read_wherever_its_table_is() {
    assert_is_the_disc("a.iso", rebuilt("OTHER.ELF;1", TABLE_SECTOR as u32));
    assert_is_the_disc("a.iso", rebuilt("SLUS_212.62;1", 1234));
    let (size, mut pieces) = rebuilt("SLPM_658.00;1", 0x1_8123);
    // The game goes by its program, whatever is left at the old place.
    pieces.push(pack::image(&[]).1.remove(0));
    assert_is_the_disc("a.iso", (size, pieces));
}

#[test]
fn raw_and_padded_sectors_are_read() {
    let layouts =
        [(2448, 0), (2352, 16), (2352, 24), (2448, 16), (2448, 24), (2336, 8), (2064, 12)];
    for (stride, start) in layouts {
        for (size, pieces) in [pack::image(&disc::entries()), rebuilt("SLUS_212.62;1", 1234)] {
            let spread = |(offset, bytes): &(u64, Vec<u8>)| {
                let sectors = (offset / SECTOR as u64..).zip(bytes.chunks(SECTOR));
                Vec::from_iter(sectors.map(|(at, data)| (at * stride + start, data.to_vec())))
            };
            let pieces = pieces.iter().flat_map(spread).collect();
            assert_is_the_disc("a.bin", (size / SECTOR as u64 * stride, pieces));
        }
    }
}

#[test]
fn another_disc_is_named_as_such() {
    let files = folder(&[]);
    pack::sparse(&files.path().join("game.gog"), 1 << 20, &file_system("SLUS_212.62;1", 99_999));
    assert_eq!(codes(&refusal(&files)), ["other-disc"]);
}

#[test]
fn what_has_to_be_converted_says_how() {
    let tar = [&[0; 257][..], b"ustar"].concat();
    let cases: [(&str, &[u8], &str); 16] = [
        ("a.chd", b"MComprHD", "chdman extractraw"),
        ("a.iso", b"CISO", "maxcso"),
        ("a.7z", b"7z\xBC\xAF\x27\x1C", "7z x"),
        ("a.tar", &tar, "7z x"),
        ("a.img", b"\xEB\x3C\x90", "7z x"),
        ("a.lha", b"\x20\x01-lh5-", "lhasa x"),
        ("a.lzx", b"LZX\0", "unar"),
        ("a.dms", b"DMS!", "xdms u"),
        ("a.ipf", b"CAPS\0\0\0\x0C", "emulator"),
        ("a.adf", b"DOS\0", "xdftool"),
        ("a.hdf", b"RDSK", "xdftool"),
        ("b.hdf", b"PFS\x01", "emulator"),
        ("setup_game.exe", b"MZP\0", "innoextract"),
        ("gog_game.sh", b"#!/bin/sh\n# This script was generated using Makeself", "unzip"),
        ("a.pkg", b"xar!", "install"),
        ("a.cue", b"FILE \"a.bin\" BINARY", "beside it"),
    ];
    for (name, head, advice) in cases {
        let files = folder(&[(name, head), ("notes.txt", b"CAPS LOCK"), ("MZ.txt", b"MZ")]);
        let found = refusal(&files);
        assert!(found.len() == 1 && found[0].help.as_ref().unwrap().contains(advice), "{found:?}");
        assert_eq!(refusal(files.path().join(name)), found);
    }
}
