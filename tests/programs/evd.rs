//! Random EVD scripts with awkward shapes, and hard ones of any size.

use fastrand::Rng;

const KEEP_GOING: u32 = 1 << 31;

fn header(opcode: u32, count: u32, arg: u32) -> u32 {
    opcode | count << 8 | arg << 16 | KEEP_GOING
}

/// A file of these words, with a table of the markers at these positions in them.
fn file(flags: u32, code: &[u32], markers: &[usize]) -> Vec<u8> {
    let table = if markers.is_empty() { 0 } else { 3 + code.len() as u32 };
    let positions = markers.iter().map(|&position| position as u32 + 3);
    let table_words = (table != 0).then_some(markers.len() as u32).into_iter().chain(positions);
    let words = [u32::from_le_bytes(*b"EVD\x01"), flags, table]
        .into_iter()
        .chain(code.iter().copied())
        .chain(table_words);
    words.flat_map(u32::to_le_bytes).collect()
}

/// A branch at word `from` to word `to`, taken if a value is at least 1.
fn branch(from: usize, to: usize, value: usize) -> [u32; 4] {
    [
        header(0x02, 3, 0),
        0x02 << 24 | (to as i32 - from as i32 - 4) as u32 & 0xFF_FFFF,
        2 << 29 | (1 + value % 255) as u32,
        1,
    ]
}

fn increment(value: usize) -> [u32; 4] {
    [header(0x14, 3, 0), 0xF11, (1 + value % 255) as u32, 1]
}

/// Jumps go anywhere: into loops, into operands and out of the file.
pub fn random(rng: &mut Rng) -> Vec<u8> {
    let (mut code, mut starts, mut branches, mut markers) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let yields = [0, 4, 30][rng.usize(..3)];
    for _ in 0..rng.usize(1..60) {
        let (start, (byte, payload)) = (code.len(), condition(rng));
        let guarded = |word: u32| {
            if byte == 0 { vec![word] } else { vec![word | byte << 24, payload[0], payload[1]] }
        };
        let (opcode, arg, operands) = match rng.u8(..24) {
            0..=6 => (0x02, 0, guarded(0)),
            7 => (0x05, byte, payload.to_vec()),
            8 => (
                [0x01, 0x04, 0x0B][rng.usize(..3)],
                rng.u32(..5) | rng.u32(..16) << 4,
                [guarded(rng.u32(..4) | rng.u32(..16) << 16), vec![character(rng)]].concat(),
            ),
            9 => (
                0x03,
                rng.u32(..4) << 6,
                vec![rng.u32(..5) | rng.u32(..3) << 16, (rng.f32() * 5.0 - 1.0).to_bits()],
            ),
            10 | 11 => (
                0x0D,
                rng.u32(..5) | rng.u32(..2) << 3 | rng.u32(..2) << 5,
                vec![[value(rng), flags(rng), rng.u32(..6)][rng.usize(..3)]],
            ),
            12 => (0x10, rng.u32(..16), vec![flags(rng) & 0xFFFF | rng.u32(..) << 16]),
            13..=16 => {
                let [(to, destination), (from, source)] = [operand(rng), operand(rng)];
                (0x14, 0, vec![rng.u32(..8) | to << 4 | from << 8, destination, source])
            }
            17 => (
                0x15,
                rng.u32(..4) | rng.u32(..2) << 7,
                vec![[character(rng), value(rng)][rng.usize(..2)], rng.u32(..)],
            ),
            18 => ([0x06, 0x0F, 0x00, 0x9F][rng.usize(..4)], rng.u32(..2), vec![rng.u32(..3)]),
            19 | 20 => (0xF0, 0, Vec::new()),
            _ => (
                [0x19, 0x1B, 0x50, 0x89][rng.usize(..4)],
                rng.u32(..4),
                (0..rng.usize(..4))
                    .map(|_| [header(0x50, 0, 0), rng.u32(..)][rng.usize(..2)])
                    .collect(),
            ),
        };
        let count = if rng.u8(..30) == 0 { rng.u32(..4) } else { operands.len() as u32 };
        let mut first = header(opcode, count, arg);
        if opcode == 0xF0 {
            first = 0xF0
                | [rng.u32(..6), rng.u32(..1 << 20)][rng.usize(..2)] << 8
                | [0, 0, 0, 1, 2, 3, 7][rng.usize(..7)] << 28
                | KEEP_GOING;
            markers.push(start);
        }
        branches.extend((opcode == 0x02).then_some(start));
        starts.push(start);
        code.push(if rng.u8(..100) < yields { first & !KEEP_GOING } else { first });
        code.extend(operands);
    }
    code.extend((rng.u8(..8) != 0).then_some(0));
    for at in branches {
        let target = if rng.u8(..12) == 0 {
            rng.i32(-5..code.len() as i32 + 3)
        } else {
            starts[rng.usize(..starts.len())] as i32
        };
        let base = if code[at + 1] >> 24 == 0 { 2 } else { 4 };
        code[at + 1] |= (target - at as i32 - base) as u32 & 0xFF_FFFF;
    }
    markers.extend((rng.u8(..8) == 0).then(|| rng.usize(..code.len())));
    rng.shuffle(&mut markers);
    file(rng.u32(..8), &code, &markers)
}

fn value(rng: &mut Rng) -> u32 {
    [1, 2, 3, 1, 2, 1000, 1009, 0, 255, 256, 1100, 1101, 1102][rng.usize(..13)]
}

fn flags(rng: &mut Rng) -> u32 {
    [0, 1, 30, 891, 8190, 8192][rng.usize(..6)] | [0, 0, 1, 3, 15, 31, 40][rng.usize(..7)] << 16
}

fn character(rng: &mut Rng) -> u32 {
    [0, 1, 304, 0x26AC, 0x26AE, 0x26B2, 0x26E1, 0x26EB][rng.usize(..8)] | rng.u32(..2) << 16
}

fn number(rng: &mut Rng) -> u32 {
    [0, 1, 2, 5, 60, u32::MAX, 1 << 31, rng.u32(..)][rng.usize(..8)]
}

/// An expression's domain and word.
fn operand(rng: &mut Rng) -> (u32, u32) {
    match rng.u8(..10) {
        0 | 1 => (0, flags(rng)),
        2..=5 => (1, value(rng)),
        6 => (rng.u32(2..8), [0x3F3, 0x3F5, 9][rng.usize(..3)] | rng.u32(..5) << 24),
        _ => (15, number(rng)),
    }
}

fn condition(rng: &mut Rng) -> (u32, [u32; 2]) {
    let by_value = rng.u8(..4) == 0;
    let (options, other) = (
        rng.u32(..4) << 29 | u32::from(by_value) << 31,
        if by_value { value(rng) } else { number(rng) },
    );
    let (base, payload) = match rng.u8(..16) {
        0 | 1 => return (0, [0; 2]),
        2..=4 => (1, [flags(rng) & 0xF_FFFF | options, other]),
        5..=9 => (2, [value(rng) | options, other]),
        10 => (
            3,
            [
                [0, 1 << rng.u32(..16), rng.u32(..0xFFFF)][rng.usize(..3)] | rng.u32(..4) << 16,
                rng.u32(..32) << (rng.u32(..2) * 4),
            ],
        ),
        11 => (4, [rng.u32(..16) | [0, 0, 0x40][rng.usize(..3)] | options, other]),
        12 => (8, [character(rng) | rng.u32(..9) << 24, 0]),
        13 => (0x0A, [character(rng) | rng.u32(..3) << 24, value(rng) | rng.u32(..16) << 28]),
        _ => (rng.u32(..0x16), [rng.u32(..), other]),
    };
    (base | rng.u32(..2) << 7, payload)
}

/// Legal scripts of about `size` commands that are hard on a recompiler, by name.
pub fn hard(size: usize) -> Vec<(String, Vec<u8>)> {
    let half = size / 2;
    let ended = |code: Vec<[u32; 4]>| file(0, &[code.as_flattened(), &[0]].concat(), &[]);
    let filler = |i: usize| {
        if i.is_multiple_of(3) { [header(0x19, 3, 0), 1, 2, 3] } else { increment(i + 7) }
    };
    // Each of these pairs a branch with a filler, so a pair has eight words.
    let pairs = |target: &dyn Fn(usize) -> usize| {
        ended(
            (0..half)
                .flat_map(|i| [branch(8 * i, 8 * target(i).min(half), i), filler(i)])
                .collect(),
        )
    };
    let markers = size.min(0xFFFF);
    let marked =
        (0..markers as u32).flat_map(|i| [0xF0 | (3 * i) << 8 | KEEP_GOING, header(0x50, 0, 0)]);
    let seeks = (0..2 + size.saturating_sub(1000) as u32 / 16)
        .flat_map(|i| [header(0x0D, 1, 2 | (i % 2) << 3), 1 + i % 255]);
    let table: Vec<_> = (0..markers).map(|i| 2 * i).collect();
    let yielding = |i: usize| increment(i).map(|word| word & !KEEP_GOING);
    let scripts = [
        ("straight", ended((0..size).map(increment).collect())),
        ("yields", ended((0..size).map(yielding).collect())),
        ("commands", file(0, &[vec![header(0x50, 0, 0); size], vec![0]].concat(), &[])),
        ("nested", pairs(&|i| if i < half / 2 { half - i } else { i + 1 })),
        ("nested_loops", pairs(&|i| if i < half / 2 { i + 1 } else { half - 1 - i })),
        ("crossing", pairs(&|i| i + 40)),
        ("tangled", pairs(&|i| i.wrapping_mul(7919) % half)),
        ("tangled_nearby", pairs(&|i| (i + i.wrapping_mul(7919) % 61).saturating_sub(30))),
        ("one_target", pairs(&|_| half - 1)),
        ("seeks", file(0, &marked.chain(seeks).chain([0]).collect::<Vec<_>>(), &table)),
    ];
    let mut scripts: Vec<_> = scripts.map(|(name, bytes)| (name.to_owned(), bytes)).into();
    scripts.sort();
    scripts
}
