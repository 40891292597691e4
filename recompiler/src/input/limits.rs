//! What input may cost. Each limit is well above what the real games need; see `docs/input.md`.

/// Files and folders under one input folder.
pub const FOLDER_ENTRIES: usize = 1_000_000;
/// Scripts and aliases in a game. Radiata Stories has some 33,000.
pub const SCRIPTS: usize = 500_000;
/// The bytecode of a whole game.
pub const GAME_BYTES: u64 = 512 << 20;
/// An MM2 event file. The Amiga's has 96 KB.
pub const EVENT_FILE_BYTES: u64 = 8 << 20;
/// An assembly file.
pub const ASSEMBLY_BYTES: u64 = 64 << 20;
