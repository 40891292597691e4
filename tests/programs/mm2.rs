//! Random MM2 records: skips that cross scripts, end marks inside operands, and cut-off ends.

use fastrand::Rng;

pub fn random(rng: &mut Rng, is_overlay: bool) -> Vec<u8> {
    let mut record = Vec::new();
    if !is_overlay {
        (0..rng.usize(..8)).for_each(|_| record.extend([rng.u8(..4), rng.u8(..8), rng.u8(1..)]));
        record.extend([0; 3]);
    }
    let mut pool = Vec::new();
    for _ in 0..rng.usize(..90) {
        let opcode = match rng.u8(..16) {
            0..=3 => [0x10, 0x11, 0x2B][rng.usize(..3)],
            4 => 0xFF,
            _ => rng.u8(..0x34),
        };
        // The lengths are only roughly right, so decoding also runs out of step.
        let operands = match opcode {
            0x00 | 0x07..=0x0A | 0x0F | 0x14 | 0x26 | 0x27 | 0x29 | 0x2F | 0x33.. => 0,
            0x01..=0x06 | 0x0D | 0x0E | 0x10 | 0x11 | 0x1B..=0x1E | 0x2B | 0x2C | 0x32 => 1,
            0x15 | 0x21 | 0x31 => 3,
            0x18 | 0x19 => 4,
            0x1F | 0x20 => 6,
            0x12 | 0x13 | 0x2A | 0x30 => 10,
            _ => 2,
        };
        pool.push(opcode);
        pool.extend((0..operands).map(|_| {
            [rng.u8(..4), rng.u8(..4), 9, rng.u8(0x80..0x8A), rng.u8(..)][rng.usize(..5)]
        }));
    }
    record.extend((pool.len() as u16 + 2).to_le_bytes());
    record.extend(pool);
    record.extend(b"plain\xff\"quoted\" \\ */ // {} \x1b[31m\r_N0;@and a second line that makes it long\xff\xc1\x00cut\xff\xff");
    record.truncate(if rng.u8(..6) == 0 { rng.usize(..record.len()) } else { record.len() });
    record
}
