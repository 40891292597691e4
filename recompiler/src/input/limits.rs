//! What a whole run may cost. Each limit is well above what real games need; see `docs/input.md`.

/// Files and folders under one input folder.
pub const FOLDER_ENTRIES: usize = 1_000_000;
/// Scripts and aliases in a game.
pub const SCRIPTS: usize = 500_000;
/// The bytecode of a whole game.
pub const GAME_BYTES: u64 = 256 << 20;
/// Errors and warnings in one run.
pub const DIAGNOSTICS: usize = 200_000;
