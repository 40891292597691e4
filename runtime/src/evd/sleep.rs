//! Lets a slot sleep while its waiting loop would only come to the same result again.
//!
//! The recompiler finds such loops and lists what they read. Sleeping is no part of the state:
//! waking any slot at any time changes nothing but speed.

use super::state::{DAY, HOUR, MINUTE, SECOND, VALUES, locate};
use super::{Flag, Opcode, Policy, Script, SlotId, State, Value};

/// Something that a waiting loop depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Watch {
    /// A run of flags: the first, and how many, up to 32.
    Flags(Flag, u8),
    /// A global value.
    Value(Value),
    /// These bits of the held and pressed pad words, and whether a fade is running.
    Buttons(u16),
    /// The clock's seconds, minutes, hours and days, picked by bits 0-3.
    Time(u8),
    /// The host's answer to a condition.
    #[doc(hidden)]
    Answers,
    /// The loop issues this engine command.
    #[doc(hidden)]
    Command(Opcode),
}

/// Some bits of a word of the state, and what they were when the slot fell asleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cell {
    index: u16,
    mask: u32,
    seen: u32,
}

impl Cell {
    /// The watched bits that have changed. An unused cell has none.
    #[inline]
    fn changes(&self, state: &State) -> u32 {
        word(state, self.index) & self.mask ^ self.seen
    }
}

#[inline]
fn word(state: &State, index: u16) -> u32 {
    // The remainder only spares a bounds check.
    state.word(usize::from(index) % state.words.len())
}

/// The pressed and held buttons, and above them whether a fade is running.
#[inline]
fn pad(state: &State) -> u64 {
    u64::from(state.fading) << 32 | u64::from(state.pressed) << 16 | u64::from(state.held)
}

/// What one sleeper watches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Nap {
    cursor: u32,
    /// The clock may be anywhere from `clock_from` to `clock_from + clock_span`.
    clock_from: u32,
    clock_span: u32,
    pad_mask: u64,
    pad_seen: u64,
    count: u8,
    cells: [Cell; 6],
}

impl Nap {
    fn new(cursor: u32) -> Self {
        Nap {
            cursor,
            clock_from: 0,
            clock_span: u32::MAX,
            pad_mask: 0,
            pad_seen: 0,
            count: 0,
            cells: Default::default(),
        }
    }

    /// For how many frames, this one included, the nap lasts if only the clock changes.
    #[inline(always)]
    fn frames_left(&self, state: &State) -> u32 {
        // Nearly all loops watch the pad or a word or two, which are read without a branch.
        let (usual, others) = self.cells.split_at(2);
        let changes = |cells: &[Cell]| cells.iter().fold(0, |all, cell| all | cell.changes(state));
        let changed = (pad(state) & self.pad_mask ^ self.pad_seen) | u64::from(changes(usual)) != 0
            || self.count > 2 && changes(others) != 0;
        match self.clock_span.checked_sub(state.clock.wrapping_sub(self.clock_from)) {
            _ if changed => 0,
            Some(left) if state.clock_running => left.saturating_add(1),
            Some(_) => u32::MAX,
            None => 0,
        }
    }

    /// Watches of one word share a cell. `None` if there is no room left.
    fn add_cell(&mut self, state: &State, index: u16, mask: u32) -> Option<()> {
        let used = &self.cells[..usize::from(self.count)];
        let place = used.iter().position(|cell| cell.index == index).unwrap_or(used.len());
        let cell = self.cells.get_mut(place)?;
        let mask = cell.mask | mask;
        *cell = Cell { index, mask, seen: word(state, index) & mask };
        self.count = self.count.max(place as u8 + 1);
        Some(())
    }

    fn add(&mut self, state: &State, watch: Watch) -> Option<()> {
        match watch {
            Watch::Flags(first, count) => {
                let (index, _, mask) = locate(first, count.into());
                for (index, mask) in [(index, mask as u32), (index + 1, (mask >> 32) as u32)] {
                    if index < VALUES && mask != 0 {
                        self.add_cell(state, index as u16, mask)?;
                    }
                }
            }
            Watch::Value(value) => {
                self.add_cell(state, VALUES as u16 + u16::from(value.0), u32::MAX)?
            }
            Watch::Buttons(mask) => {
                self.pad_mask |= 1 << 32 | (u64::from(mask) * 0x1_0001);
                self.pad_seen = pad(state) & self.pad_mask;
            }
            Watch::Time(fields) => {
                // Each unit divides the larger ones, so the smallest decides.
                if let Some(&unit) =
                    [SECOND, MINUTE, HOUR, DAY].get(fields.trailing_zeros() as usize)
                    && unit <= self.clock_span
                {
                    self.clock_from = state.clock / unit * unit;
                    self.clock_span = (unit - 1).min(u32::MAX - self.clock_from);
                }
            }
            Watch::Answers | Watch::Command(_) => return None,
        }
        Some(())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Sleepers {
    pub enabled: bool,
    pub asleep: u64,
    /// The slots whose nap is on trial: see `doze`.
    drowsy: u64,
    /// The sleepers that rely on what the host has `promised`.
    host_watchers: u64,
    /// The slots whose triggers the host has said, steadily, have not fired.
    pub refused_by_host: u64,
    promised: Policy,
    naps: [Nap; SlotId::COUNT as usize],
}

impl Default for Sleepers {
    fn default() -> Self {
        Self {
            enabled: true,
            asleep: 0,
            drowsy: 0,
            host_watchers: 0,
            refused_by_host: 0,
            promised: Policy::new(),
            naps: [Nap::new(0); _],
        }
    }
}

impl Sleepers {
    #[inline]
    pub fn wake(&mut self, slot: SlotId) {
        self.asleep &= !slot.bit();
        self.drowsy &= !slot.bit();
        self.refused_by_host &= !slot.bit();
    }

    pub fn wake_all(&mut self) {
        (self.asleep, self.drowsy, self.refused_by_host) = (0, 0, 0);
    }

    pub fn wake_host_watchers(&mut self) {
        self.asleep &= !self.host_watchers;
        (self.drowsy, self.refused_by_host) = (0, 0);
    }

    /// Begins a run. What rests on the host's earlier promises ends, unless they last.
    #[inline]
    pub fn renew_promises(&mut self, policy: Policy) {
        if !policy.lasting || policy != self.promised {
            self.wake_host_watchers();
        }
        self.promised = policy;
    }

    /// Whether the slot sleeps through this visit. It is woken if what it watches has changed.
    #[inline]
    pub fn still_asleep(&mut self, slot: SlotId, state: &State) -> bool {
        if (self.asleep | self.drowsy) & slot.bit() == 0 {
            return false;
        }
        if self.naps[usize::from(slot.0)].frames_left(state) == 0 {
            self.wake(slot);
        }
        self.asleep & slot.bit() != 0
    }

    /// For how many frames every sleeper among `active` sleeps on, if only the clock changes.
    #[inline]
    pub fn sound_sleep(&self, active: u64, state: &State) -> u32 {
        let naps = SlotId::each(self.asleep & active).map(|slot| &self.naps[usize::from(slot.0)]);
        naps.map(|nap| nap.frames_left(state)).min().unwrap_or(u32::MAX)
    }

    /// Like `clone_from`, but copies only the naps in use.
    pub fn copy_from(&mut self, source: &Sleepers) {
        (self.enabled, self.asleep, self.drowsy) = (source.enabled, source.asleep, 0);
        (self.host_watchers, self.refused_by_host) = (source.host_watchers, source.refused_by_host);
        self.promised = source.promised;
        for slot in SlotId::each(self.asleep) {
            self.naps[usize::from(slot.0)] = source.naps[usize::from(slot.0)];
        }
    }
}

impl Script<'_> {
    /// Puts the current slot to sleep, if it can be, after it went round its waiting loop.
    ///
    /// A loop with a command may have changed what it tests. It is only drowsy at first, and
    /// sleeps once a whole turn has begun and ended with the same watched state.
    #[inline(never)]
    pub(super) fn doze(&mut self) {
        let slot = self.cx.slot;
        if !self.sleepers.enabled {
            return;
        }
        let Some((nap, relies_on_host, issues_command)) = self.nap() else { return };
        let sleepers = &mut *self.sleepers;
        let kept = &mut sleepers.naps[usize::from(slot.0)];
        if issues_command && (sleepers.drowsy & slot.bit() == 0 || *kept != nap) {
            sleepers.drowsy |= slot.bit();
        } else {
            sleepers.asleep |= slot.bit();
        }
        *kept = nap;
        sleepers.host_watchers =
            sleepers.host_watchers & !slot.bit() | u64::from(relies_on_host) << slot.0;
    }

    fn nap(&self) -> Option<(Nap, bool, bool)> {
        let slot = &self.cx.slots[self.cx.slot];
        // An edit may have made a list of watches stale, and the script would sleep for ever.
        if self.code[slot.script.index()].is_replaced() {
            return None;
        }
        let mut nap = Nap::new(slot.cursor);
        let (mut relies_on_host, mut issues_command) = (false, false);
        for &watch in self.watching {
            match watch {
                Watch::Answers if self.cx.policy.steady_answers => relies_on_host = true,
                Watch::Command(opcode) if self.cx.policy.skips(opcode) => relies_on_host = true,
                Watch::Command(opcode) => {
                    (relies_on_host, issues_command) = (true, true);
                    self.host
                        .repeatable(opcode)?
                        .iter()
                        .try_for_each(|&watch| nap.add(&self.cx.state, watch))?;
                }
                watch => nap.add(&self.cx.state, watch)?,
            }
        }
        Some((nap, relies_on_host, issues_command))
    }
}
