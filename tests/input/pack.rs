//! Writers for every format that is read, made from the formats' descriptions alone.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

pub const SECTOR: usize = 2048;
pub const TABLE_SECTOR: u64 = 494_979;

pub fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// A script that sets a flag, runs `commands` and ends.
pub fn script_with(flag: u32, commands: &[u32]) -> Vec<u8> {
    let head = [0x0144_5645, 0, 0, 0x8000_0110, 1 << 16 | flag];
    words(&[&head, commands, &[0]].concat())
}

pub fn script(flag: u32) -> Vec<u8> {
    script_with(flag, &[])
}

/// A Kods header with 32-bit values and these control bits.
pub fn table(control: u32, values: &[u32]) -> Vec<u8> {
    [b"Kods".to_vec(), words(&[control | values.len() as u32]), words(values)].concat()
}

/// The starts and the payload for numbered members. An empty one shares the next one's start.
fn lay_out(members: &[(usize, &[u8])]) -> (Vec<u32>, Vec<u8>) {
    let (mut starts, mut payload) = (Vec::new(), Vec::new());
    for &(slot, bytes) in members {
        starts.resize(slot, u32::MAX);
        starts.push(payload.len() as u32);
        payload.extend(bytes);
    }
    (starts, payload)
}

pub fn kods(members: &[(usize, &[u8])]) -> Vec<u8> {
    let (starts, payload) = lay_out(members);
    [table(0, &starts), payload].concat()
}

/// A detached header and its payload.
pub fn detached(members: &[(usize, &[u8])]) -> (Vec<u8>, Vec<u8>) {
    let (mut starts, payload) = lay_out(members);
    starts.push(payload.len() as u32);
    (table(1 << 30, &starts), payload)
}

pub fn block(mode: u8, body: &[u8], unpacked: usize, link: u32) -> Vec<u8> {
    let sizes = words(&[body.len() as u32, unpacked as u32, link]);
    [b"SLZ", &[mode][..], &sizes, body].concat()
}

/// One block of mode 1, all literals.
pub fn slz(data: &[u8]) -> Vec<u8> {
    let body: Vec<u8> = data.chunks(8).flat_map(|eight| [&[0xFF], eight].concat()).collect();
    block(1, &body, data.len(), 0)
}

pub fn whole_sectors(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes.resize(bytes.len().next_multiple_of(SECTOR), 0);
    bytes
}

/// Writes a file that has holes wherever no piece lies.
pub fn sparse(path: &Path, size: u64, pieces: &[(u64, Vec<u8>)]) {
    let mut file = File::create(path).unwrap();
    for (offset, bytes) in pieces {
        file.seek(SeekFrom::Start(*offset)).unwrap();
        file.write_all(bytes).unwrap();
    }
    file.set_len(size).unwrap();
}

/// The size and the pieces of an image whose entries lie beyond 4 GiB.
pub fn image(entries: &[(u16, Vec<u8>)]) -> (u64, Vec<(u64, Vec<u8>)>) {
    let (mut table, mut pieces, mut sector) = (vec![0; 3 * 4608], Vec::new(), 2_246_000);
    for (entry, bytes) in entries {
        let sectors = bytes.len().div_ceil(SECTOR) as u32;
        (table[usize::from(*entry)], table[4608 + usize::from(*entry)]) = (sector, sectors);
        pieces.push((u64::from(sector) * SECTOR as u64, bytes.clone()));
        sector += sectors;
    }
    let mut key: u32 = 0x1357_8642;
    for entry in 0..4608 {
        table[entry] ^= key;
        key ^= key << 1;
        table[4608 + entry] ^= key;
        key ^= !0x1357_8642;
        table[2 * 4608 + entry] ^= key;
        key ^= (key << 2) ^ 0x1357_8642;
    }
    table[0] = 0x27D5_1556;
    pieces.push((TABLE_SECTOR * SECTOR as u64, words(&table)));
    (u64::from(sector) * SECTOR as u64, pieces)
}

pub fn amiga(records: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut offset) = (Vec::new(), 426);
    for record in records {
        file.extend((offset as u32).to_be_bytes());
        file.extend((record.len() as u16).to_be_bytes());
        offset += record.len();
    }
    [file, records.concat()].concat()
}

/// An LZW stream, and what it took to write it.
#[derive(Default)]
pub struct Lzw {
    pub bytes: Vec<u8>,
    pub widest: usize,
    pub resets: usize,
    pub codes_with_full_table: usize,
    bits: usize,
}

impl Lzw {
    fn put(&mut self, code: usize, width: usize) {
        self.widest = self.widest.max(width);
        self.bytes.resize((self.bits + width).div_ceil(8), 0);
        for bit in 0..width {
            self.bytes[self.bits / 8] |= u8::from(code >> bit & 1 == 1) << (self.bits % 8);
            self.bits += 1;
        }
    }

    /// Packs greedily, with a reset after every `run` codes.
    pub fn pack(mut data: &[u8], run: usize) -> Lzw {
        let (mut stream, mut width) = (Lzw::default(), 9);
        while !data.is_empty() {
            stream.put(0x100, width);
            stream.resets += 1;
            width = 9;
            let mut table = HashMap::new();
            for count in 0..run {
                let Some(&first) = data.split_off_first() else { break };
                let mut code = usize::from(first);
                while let Some(&longer) = data.first().and_then(|&next| table.get(&(code, next))) {
                    (code, data) = (longer, &data[1..]);
                }
                stream.put(code, width);
                // The reader adds this entry one code later, so it is the next free one now.
                let free = 0x102 + count;
                match data.first() {
                    _ if free >= 4096 => stream.codes_with_full_table += 1,
                    Some(&next) => _ = table.insert((code, next), free),
                    None => {}
                }
                width += usize::from(free == 1 << width && width < 12);
            }
        }
        stream.put(0x101, width);
        stream
    }
}

/// `EVENTSI.DAT` and `EVENTSO.DAT`.
pub fn dos(records: &[Vec<u8>], run: usize) -> [Vec<u8>; 2] {
    let mut files = [vec![0; 284], vec![0; 284]];
    for (id, record) in records.iter().enumerate() {
        let file = &mut files[usize::from(matches!(id, 5..=16 | 33..=44 | 64 | 65 | 68))];
        let offset = words(&[file.len() as u32]);
        file[4 * id..][..4].copy_from_slice(&offset);
        file.extend(words(&[record.len() as u32]));
        file.extend(Lzw::pack(record, run).bytes);
    }
    files
}

/// 71 different records.
pub fn records() -> Vec<Vec<u8>> {
    (0..71).map(|id| [&[0, 0, 0, 3, 0, 0xFF], &[id; 40][..], &[0xFF]].concat()).collect()
}
