//! The `attrib.dat` and `map.dat` that lie beside an event file.

use evrecomp::games::mm2::input::Installation;
use evrecomp::input::Loaded;
use evrecomp_runtime::mm2::RecordId;
use tempfile::TempDir;

use crate::pack::{Lzw, amiga, records, words};
use crate::{codes, folder, load, refusal, support};

fn packed(bytes: &[u8]) -> Vec<u8> {
    [words(&[bytes.len() as u32]), Lzw::pack(bytes, usize::MAX).bytes].concat()
}

/// The Amiga's form and the DOS release's, with map 59 in `era`.
fn attributes(era: u8) -> [Vec<u8>; 2] {
    let mut table = vec![0; 3840];
    table[64 * 59 + 15] = era;
    [table.clone(), packed(&table)]
}

/// Both forms. Only cell 0x21 of map 59 has the event bit, though every wall has that bit too.
fn maps() -> [Vec<u8>; 2] {
    let mut table = [[0xFF; 256], [0x7F; 256]].concat().repeat(60);
    table[512 * 59 + 256 + 0x21] = 0x80;
    let (mut offsets, mut blocks) = (Vec::new(), Vec::new());
    for map in table.chunks(512) {
        offsets.extend((120 + blocks.len() as u16).to_le_bytes());
        blocks.extend(packed(map));
    }
    [table, [offsets, blocks].concat()]
}

fn game_with(files: &[(&str, &[u8])]) -> TempDir {
    folder(&[&[("event.dat", &amiga(&records())[..])], files].concat())
}

fn event_cells(loaded: &Loaded) -> Vec<(u8, u8)> {
    let cells = Installation::of(&loaded.data).event_cells.as_ref().unwrap();
    let all = RecordId::all().flat_map(|map| (0..=255).map(move |cell| (map.0, cell)));
    all.filter(|&(map, cell)| cells.has(RecordId(map), cell)).collect()
}

#[test]
fn both_tables_are_read_plain_or_packed_in_any_letter_case() {
    for (attributes, maps) in attributes(8).iter().zip(&maps()) {
        let files = game_with(&[("Attrib.DAT", attributes), ("MAP.dat", maps)]);
        for loaded in [load(&files), load(files.path().join("event.dat"))] {
            assert_eq!(loaded.diagnostics, []);
            assert_eq!(Installation::of(&loaded.data).gates.unwrap()[58..], [0, 8]);
            assert_eq!(event_cells(&loaded), [(59, 0x21)]);
            for name in ["Attrib.DAT", "MAP.dat"] {
                assert!(loaded.read.contains(&files.path().join(name)));
            }
        }
    }
    let bare = load(game_with(&[]));
    assert_eq!(
        (Installation::of(&bare.data).gates, Installation::of(&bare.data).event_cells.as_ref()),
        (None, None)
    );
}

#[test]
fn a_cut_or_foreign_file_under_a_tables_name_is_refused() {
    let text = b"Sword of Testing    ".repeat(256);
    let foreign = [vec![], vec![0; 5120], packed(&[0; 6656]), text[..3840].to_vec()];
    for (name, own, other) in
        [("attrib.dat", attributes(8), maps()), ("map.dat", maps(), attributes(8))]
    {
        let cut = own.map(|file| file[..file.len() - 3].to_vec());
        for wrong in foreign.iter().chain(&cut).chain(&other) {
            let refused = refusal(game_with(&[(name, wrong)]));
            assert_eq!(codes(&refused), ["map-table"], "{name} of {} bytes", wrong.len());
            assert!(refused[0].file.as_ref().unwrap().ends_with(name));
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_that_is_there_twice_must_agree_and_a_lost_one_is_missed() {
    let twice =
        |era| game_with(&[("attrib.dat", &attributes(8)[0]), ("ATTRIB.DAT", &attributes(era)[1])]);
    assert_eq!(load(twice(8)).diagnostics, []);
    assert_eq!(codes(&refusal(twice(7))), ["two-copies"]);
    let files = game_with(&[]);
    std::os::unix::fs::symlink("moved", files.path().join("attrib.dat")).unwrap();
    assert_eq!(codes(&refusal(&files)), ["unreadable"]);
}

#[test]
fn the_dos_folder_has_the_amigas_tables() {
    let Some(corpus) = support::shared("corpus/mm2") else { return };
    let (amiga, dos) = (load(corpus.join("event.dat")), load(corpus.join("dos")));
    assert_eq!(dos.diagnostics, []);
    assert_eq!(
        (Installation::of(&dos.data).gates.unwrap(), event_cells(&dos)),
        (Installation::of(&amiga.data).gates.unwrap(), event_cells(&amiga))
    );
    assert_eq!(Installation::of(&dos.data).gates.unwrap()[40..46], [9, 2, 3, 4, 1, 9]);
    let cells = Installation::of(&dos.data).event_cells.as_ref().unwrap();
    for map in 0..RecordId::MAPS {
        let triggers = dos.data.record(map.into()).unwrap().triggers;
        assert!(triggers.iter().all(|trigger| cells.has(RecordId(map), trigger.cell)));
    }
}
