//! Finds the table of contents in a disc image, whatever its sectors and wherever the table is.

use super::disc::SECTOR;
use super::extent::Extent;

/// Where the game's own discs have the table.
pub const TABLE_SECTOR: u64 = 494_979;
/// The table's first word, as the game has it and as the modding tool writes it.
const SIGNATURES: [u32; 2] = [0x27D5_1556, 0xECA8_79BD];
/// The size of a stored sector, and where its 2,048 bytes start: plain, as `chdman` pads it, raw CD
/// sectors of modes 1 and 2 with and without subchannel data, and raw DVD sectors.
const LAYOUTS: [(u64, u64); 9] = [
    (SECTOR, 0),
    (2448, 0),
    (2352, 16),
    (2352, 24),
    (2448, 16),
    (2448, 24),
    (2336, 8),
    (2448, 8),
    (2064, 12),
];
/// The ISO 9660 volume descriptor.
const VOLUME: u64 = 16 * SECTOR;
/// How much is read of the root directory, and of the program, which the console must hold.
const MOST_READ: u64 = 32 << 20;

/// The file as a disc of plain sectors, under each layout.
fn views(file: &Extent) -> impl Iterator<Item = Extent> {
    LAYOUTS.iter().map(|&(stride, start)| file.sectors(stride, start))
}

/// Whether this is the image of any disc with a file system.
pub fn has_volume(file: &Extent) -> bool {
    views(file).any(|disc| volume(&disc).is_some())
}

/// The disc as plain sectors, and the sector of its table.
pub fn open(file: &Extent) -> Option<(Extent, u64)> {
    views(file).find_map(|disc| {
        let is_table = |sector: &u64| {
            let word = disc.read(sector * SECTOR, 4).unwrap_or_default();
            SIGNATURES.iter().any(|signature| word == signature.to_le_bytes())
        };
        // The program comes first, since a rebuilt disc may have anything at the usual place.
        let program = program(&disc).unwrap_or_default();
        let table = sectors_named_in(&program).chain([TABLE_SECTOR]).find(is_table)?;
        Some((disc, table))
    })
}

fn volume(disc: &Extent) -> Option<Vec<u8>> {
    disc.read(VOLUME, 190).ok().filter(|bytes| bytes.starts_with(b"\x01CD001"))
}

/// The game's executable, from the root directory.
fn program(disc: &Extent) -> Option<Vec<u8>> {
    let content = |record: &[u8]| {
        let word = |at| Some(u64::from(u32::from_le_bytes(*record.get(at..)?.first_chunk()?)));
        disc.read(word(2)? * SECTOR, word(10)?.min(MOST_READ)).ok()
    };
    let root = content(volume(disc)?.get(156..)?)?;
    // No record crosses a sector's end, and a length of 0 pads the rest.
    let mut records = root.chunks(SECTOR as usize).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            rest.split_off(..usize::from(*rest.first()?)).filter(|r| r.len() > 33)
        })
    });
    let is_program = |record: &&[u8]| {
        let name = record[33..].to_ascii_uppercase();
        name.starts_with(b"SLUS_212") || name.starts_with(b"SLPM_658")
    };
    content(records.find(is_program)?)
}

/// The constants of `lui v0, high; move a0, s1; ori v0, v0, low`, which loads the table's sector.
fn sectors_named_in(program: &[u8]) -> impl Iterator<Item = u64> {
    program.as_chunks().0.windows(3).filter_map(|words| match *words {
        [[h0, h1, 0x02, 0x3C], [0x2D, 0x20, 0x20, 0x02], [l0, l1, 0x42, 0x34]] => {
            Some(u32::from_le_bytes([l0, l1, h0, h1]).into())
        }
        _ => None,
    })
}
