//! Converts between the DOS pair and the `event.dat` that holds the same records.

use std::collections::HashMap;

use evrecomp_runtime::mm2::RecordId;

use super::DIRECTORY_BYTES;
use crate::games::mm2::input::amiga;
use crate::games::mm2::input::dos::Half;

/// One file of the pair.
pub fn pack(event_file: &[u8], half: Half) -> Vec<u8> {
    let mut file = vec![0; 4 * usize::from(RecordId::COUNT)];
    let records = amiga::parse(event_file).into_iter().flatten().map(Result::unwrap_or_default);
    for (id, record) in RecordId::all().zip(records).filter(|&(id, _)| Half::of_record(id) == half)
    {
        let offset = (file.len() as u32).to_le_bytes();
        file[4 * usize::from(id.0)..][..4].copy_from_slice(&offset);
        file.extend((record.len() as u32).to_le_bytes());
        file.extend(lzw(&record));
    }
    file
}

/// Packs with the longest match each time, as the game's files are packed. weezl's encoder misses
/// a few matches, so an unchanged listing would not give the same files.
fn lzw(bytes: &[u8]) -> Vec<u8> {
    const RESET: u32 = 0x100;
    const END: u32 = 0x101;
    const CODES: usize = 4096;

    let (mut packed, mut bits, mut count) = (Vec::new(), 0, 0);
    // A code is as wide as the highest one that is defined.
    let mut put = |code: u32, entries: usize| {
        bits |= code << count;
        count += 1 + (END + entries as u32).ilog2();
        while count >= 8 {
            packed.push(bits as u8);
            (bits, count) = (bits >> 8, count - 8);
        }
    };
    put(RESET, 0);
    let (mut table, mut rest, mut entries) = (HashMap::new(), bytes, 0);
    while let Some(&first) = rest.split_off_first() {
        let mut code = u32::from(first);
        while let Some(&longer) = rest.first().and_then(|&next| table.get(&(code, next))) {
            (code, rest) = (longer, &rest[1..]);
        }
        put(code, entries);
        entries += 1;
        table.extend(rest.first().map(|&next| ((code, next), END + entries as u32)));
        if END as usize + entries + 1 == CODES {
            put(RESET, entries);
            (table, entries) = (HashMap::new(), 0);
        }
    }
    put(END, entries);
    packed.extend((count > 0).then_some(bits as u8));
    packed
}

/// The `event.dat` of all 71 records.
pub fn join(records: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut offset) = (Vec::new(), DIRECTORY_BYTES);
    for record in records {
        file.extend((offset as u32).to_be_bytes());
        file.extend((record.len() as u16).to_be_bytes());
        offset += record.len();
    }
    file.extend(records.iter().flatten());
    file
}
