//! What containers may cost. Each limit is well above what the real disc needs.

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
