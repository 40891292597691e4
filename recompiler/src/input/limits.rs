//! What input may cost. Each limit is well above what the real games need; see `docs/input.md`.

/// Files and folders under one input folder.
pub const FOLDER_ENTRIES: usize = 1_000_000;
/// Scripts and aliases in a game. Radiata Stories has some 33,000.
pub const SCRIPTS: usize = 500_000;
/// The bytecode of a whole game.
pub const GAME_BYTES: u64 = 256 << 20;
/// An MM2 event file. The Amiga's has 96 KB.
pub const EVENT_FILE_BYTES: u64 = 8 << 20;
/// Errors and warnings in one run.
pub const DIAGNOSTICS: usize = 200_000;
/// Containers around a script. The deepest known path has 6.
pub const NESTING: usize = 32;
/// One SLZ block together with those around it. The console has 32 MiB of memory.
pub const UNPACKED_BYTES: u64 = 64 << 20;
/// What visiting a slot or block counts as, so that empty ones are bounded too.
pub const MEMBER_COST: u64 = 512;
/// Bytes read and unpacked in one run.
pub const TOTAL_WORK: u64 = 16 << 30;

/// Bytes read and unpacked for one file or disc entry. Slots may share bytes and blocks may nest,
/// so without this a small file could stand for an exponential tree.
pub fn work(size: u64) -> u64 {
    size.saturating_mul(64).saturating_add(128 << 20).min(2 << 30)
}
