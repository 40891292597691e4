//! An MM2 event file, one of whose records is disassembled, compiled and interpreted.
//!
//! The first byte says what follows the second: an Amiga file, a DOS file or a bare record. The
//! second is the record's number.
#![no_main]

use evrecomp::Game;
use evrecomp::games::mm2::Record;
use evrecomp::games::mm2::input::{amiga, dos};
use evrecomp_fuzz::{assert_restorable, assert_round_trip, compile, play};
use evrecomp_headless::{Input, Run};
use evrecomp_runtime::mm2::{self, Facing, RecordId};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[form, number, ref bytes @ ..] = input else { return };
    let id = RecordId(number % RecordId::COUNT);
    let record = match form % 3 {
        0 => {
            amiga::is_header(bytes);
            _ = mm2::Game::default().load_file(bytes);
            assert_round_trip(Game::Mm2, bytes);
            amiga::parse(bytes).ok().map(|mut records| records.swap_remove(id.0.into()))
        }
        1 => {
            dos::Half::of_header(bytes);
            dos::parse(bytes).ok().and_then(|mut records| records.swap_remove(id.0.into()))
        }
        _ => Some(Ok(bytes[..bytes.len().min(0xFFFF)].to_vec())),
    };
    let Some(Ok(record)) = record else { return };
    assert_round_trip(Game::Mm2, &file_of(id, &record));
    let source = |other: RecordId| (other.to_string(), if other == id { &record[..] } else { &[] });
    compile(Game::Mm2, RecordId::all().take(usize::from(id.0) + 1).map(source).collect(), form >= 0xC0);
    interpret(id, &record);
});

fn file_of(id: RecordId, record: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    for other in RecordId::all() {
        let start = amiga::HEADER_BYTES + if other.0 > id.0 { record.len() } else { 0 };
        file.extend((start as u32).to_be_bytes());
        file.extend((if other == id { record.len() as u16 } else { 0 }).to_be_bytes());
    }
    [&file, record].concat()
}

fn interpret(id: RecordId, bytes: &[u8]) {
    let mut game = mm2::Game::default();
    game.load(id, bytes).unwrap();
    let Some(record) = Record::parse(bytes, id.into()) else { return };
    for trigger in record.triggers.iter().take(8) {
        let mut run = Run::new(game.clone(), 1);
        for facing in Facing::ALL {
            let (x, y) = (trigger.cell & 15, trigger.cell >> 4);
            _ = run.step(Input::Go { map: Some(id.0), x, y, facing });
            play(&mut run);
        }
        assert_restorable(&run);
    }
    // Overlays have no triggers, and a map's scripts need none.
    for (script, _) in record.scripts().take(16) {
        _ = mm2::Machine::new(&game).enter(&mut Silent, id, script);
    }
}

struct Silent;

impl mm2::Host for Silent {
    fn text(&mut self, _: mm2::TextStyle, _: &str) {}
}
