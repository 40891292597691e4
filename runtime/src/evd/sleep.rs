//! Lets a slot sleep while its waiting loop would only come to the same result again.
//!
//! The recompiler finds such loops and lists what they read. Sleeping is no part of the state:
//! waking any slot at any time changes nothing but speed.

use alloc::vec::Vec;
use core::cmp::Ordering;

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
    /// Only how those parts of the clock compare with this number.
    #[doc(hidden)]
    TimeAgainst(u8, i32),
    /// The same for the local of this index.
    #[doc(hidden)]
    TimeAgainstLocal(u8, u8),
    /// The same for a global value, which is watched too.
    #[doc(hidden)]
    TimeAgainstValue(u8, Value),
    /// The host's answer to a condition.
    #[doc(hidden)]
    Answers,
    /// The loop issues this engine command.
    #[doc(hidden)]
    Command(Opcode),
}

/// After the words of the state: the pressed and held buttons, and whether a fade is running.
const PAD: u16 = 512;
const FADING: u16 = 513;

/// The most cells that one sleeper watches.
const MOST_CELLS: usize = 8;

#[inline]
fn word(state: &State, index: u16) -> u32 {
    match state.words.get(usize::from(index)) {
        Some(&bytes) => u32::from_le_bytes(bytes),
        None if index == PAD => u32::from(state.pressed) << 16 | u32::from(state.held),
        None => state.fading.into(),
    }
}

/// Some bits of a word, and what they were when its watchers fell asleep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Cell {
    index: u16,
    mask: u32,
    seen: u32,
}

/// The clock may be anywhere from `from` to `from + length`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Span {
    from: u32,
    length: u32,
}

impl Span {
    const ALL: Span = Span { from: 0, length: u32::MAX };

    /// While these parts of the clock stay the same, or on their side of `mark`.
    fn steady(state: &State, fields: u8, mark: Option<i32>) -> Span {
        // Each unit divides the next. After the last, a time turns negative.
        const UNITS: [u32; 5] = [SECOND, MINUTE, HOUR, DAY, 1 << 31];
        let (fields, clock) = (fields & 0xF, state.clock);
        let (low, high) = (fields.trailing_zeros(), u8::BITS - fields.leading_zeros());
        let Some(&unit) = UNITS.get(low as usize) else { return Span::ALL };
        let from = clock / unit * unit;
        let only_rises = fields.count_ones() == high - low && clock < UNITS[4];
        let period = UNITS[high as usize];
        let length = match mark.filter(|_| only_rises).map(|it| (state.time(fields).cmp(&it), it)) {
            Some((Ordering::Less, mark)) => {
                (mark as u32).next_multiple_of(unit).min(period) - from % period
            }
            Some((Ordering::Greater, _)) => period - from % period,
            _ => unit,
        };
        Span { from, length: (length - 1).min(u32::MAX - from) }
    }

    /// Both hold the current time.
    fn within(self, other: Span) -> Span {
        let from = self.from.max(other.from);
        Span { from, length: (self.from + self.length).min(other.from + other.length) - from }
    }
}

/// What one sleeper watches.
struct Nap {
    span: Span,
    count: usize,
    cells: [Cell; MOST_CELLS],
    relies_on_host: bool,
    issues_command: bool,
}

impl Nap {
    /// Watches of one word share a cell. `None` if there is no room left.
    fn add_cell(&mut self, state: &State, index: u16, mask: u32) -> Option<()> {
        let used = &self.cells[..self.count];
        let place = used.iter().position(|cell| cell.index == index).unwrap_or(used.len());
        let cell = self.cells.get_mut(place)?;
        let mask = cell.mask | mask;
        *cell = Cell { index, mask, seen: word(state, index) & mask };
        self.count = self.count.max(place + 1);
        Some(())
    }

    fn add_time(&mut self, state: &State, fields: u8, mark: Option<i32>) {
        self.span = self.span.within(Span::steady(state, fields, mark));
    }

    fn add(&mut self, state: &State, locals: &[i32; 10], watch: Watch) -> Option<()> {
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
                self.add_cell(state, PAD, u32::from(mask) * 0x1_0001)?;
                self.add_cell(state, FADING, 1)?;
            }
            Watch::Time(fields) => self.add_time(state, fields, None),
            Watch::TimeAgainst(fields, mark) => self.add_time(state, fields, Some(mark)),
            Watch::TimeAgainstLocal(fields, index) => {
                self.add_time(state, fields, locals.get(usize::from(index)).copied())
            }
            Watch::TimeAgainstValue(fields, value) => {
                self.add_time(state, fields, Some(state.value(value)));
                self.add(state, locals, Watch::Value(value))?;
            }
            Watch::Answers | Watch::Command(_) => return None,
        }
        Some(())
    }
}

/// Things that are watched, each once, with the slots that watch it. A slot that has woken for
/// another reason may still be among them.
#[derive(Clone, Debug)]
struct Watched<T> {
    things: Vec<(T, u64)>,
    /// All who watch any.
    watchers: u64,
}

impl<T: Copy + PartialEq> Watched<T> {
    const NOTHING: Self = Watched { things: Vec::new(), watchers: 0 };

    /// Makes `things` all that the slot watches, and says whether it has watched each before.
    fn replace(&mut self, slot: SlotId, things: &[T]) -> bool {
        let mut had_each = things.is_empty();
        if self.watchers & slot.bit() != 0 {
            let own = self.things.iter().filter(|it| it.1 & slot.bit() != 0);
            had_each = own.filter(|it| things.contains(&it.0)).count() == things.len();
            self.forget(slot.bit());
        }
        for &thing in things {
            match self.things.iter_mut().rfind(|it| it.0 == thing) {
                Some(known) => known.1 |= slot.bit(),
                None => self.things.push((thing, slot.bit())),
            }
            self.watchers |= slot.bit();
        }
        had_each
    }

    /// Gives the slots that watch something which is `over`, and forgets them.
    #[inline]
    fn take(&mut self, mut is_over: impl FnMut(&T) -> bool) -> u64 {
        let ended = self.things.iter().filter(|it| is_over(&it.0)).fold(0, |all, it| all | it.1);
        if ended != 0 {
            self.forget(ended);
        }
        ended
    }

    fn forget(&mut self, slots: u64) {
        self.watchers &= !slots;
        self.things.retain_mut(|(_, watchers)| {
            *watchers &= !slots;
            *watchers != 0
        });
    }

    fn copy_from(&mut self, source: &Self) {
        self.things.clone_from(&source.things);
        self.watchers = source.watchers;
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
    cells: Watched<Cell>,
    spans: Watched<Span>,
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
            cells: Watched::NOTHING,
            spans: Watched::NOTHING,
        }
    }
}

impl Sleepers {
    /// The slots that must be told of changes before their visit.
    #[inline]
    pub fn watching(&self) -> u64 {
        self.asleep | self.drowsy
    }

    #[inline]
    pub fn wake(&mut self, slot: SlotId) {
        self.rouse(slot.bit());
        self.refused_by_host &= !slot.bit();
    }

    #[inline]
    fn rouse(&mut self, slots: u64) {
        self.asleep &= !slots;
        self.drowsy &= !slots;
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

    /// Wakes those who watch a flag, value or button that has changed.
    pub fn wake_disturbed(&mut self, state: &State) {
        let disturbed = self.cells.take(|cell| word(state, cell.index) & cell.mask != cell.seen);
        self.rouse(disturbed);
    }

    /// The same for the clock. Says for how many frames, this one included, it wakes no others.
    pub fn wake_by_clock(&mut self, state: &State) -> u32 {
        let mut least = u32::MAX;
        let disturbed = self.spans.take(|span| {
            let left = span.length.checked_sub(state.clock.wrapping_sub(span.from));
            least = least.min(left.unwrap_or(u32::MAX));
            left.is_none()
        });
        self.rouse(disturbed);
        if state.clock_running { least.saturating_add(1) } else { u32::MAX }
    }

    /// Like `clone_from`, and keeps the allocations.
    pub fn copy_from(&mut self, source: &Sleepers) {
        (self.enabled, self.asleep, self.drowsy) = (source.enabled, source.asleep, source.drowsy);
        (self.host_watchers, self.refused_by_host) = (source.host_watchers, source.refused_by_host);
        self.promised = source.promised;
        self.cells.copy_from(&source.cells);
        self.spans.copy_from(&source.spans);
    }
}

impl Script<'_> {
    /// Puts the current slot to sleep, if it can be, after it went round its waiting loop.
    ///
    /// A loop with a command may have changed what it tests. It is only drowsy at first, and
    /// sleeps once a whole turn has begun and ended with the same watched state.
    #[inline(never)]
    pub(super) fn doze(&mut self) {
        let Some(nap) = self.nap() else { return };
        let (slot, sleepers) = (self.cx.slot, &mut *self.sleepers);
        let spans = if nap.span == Span::ALL { &[][..] } else { &[nap.span] };
        let is_same = sleepers.cells.replace(slot, &nap.cells[..nap.count])
            & sleepers.spans.replace(slot, spans);
        if nap.issues_command && (sleepers.drowsy & slot.bit() == 0 || !is_same) {
            sleepers.drowsy |= slot.bit();
        } else {
            sleepers.asleep |= slot.bit();
        }
        sleepers.host_watchers =
            sleepers.host_watchers & !slot.bit() | u64::from(nap.relies_on_host) << slot.0;
    }

    fn nap(&self) -> Option<Nap> {
        let (slot, state) = (&self.cx.slots[self.cx.slot], &self.cx.state);
        // An edit may have made a list of watches stale, and the script would sleep for ever.
        if self.code[slot.script.index()].is_replaced() {
            return None;
        }
        let (span, cells) = (Span::ALL, Default::default());
        let mut nap = Nap { span, count: 0, cells, relies_on_host: false, issues_command: false };
        for &watch in self.watching {
            match watch {
                Watch::Answers if self.cx.policy.steady_answers => nap.relies_on_host = true,
                Watch::Command(opcode) if self.cx.policy.skips(opcode) => nap.relies_on_host = true,
                Watch::Command(opcode) => {
                    (nap.relies_on_host, nap.issues_command) = (true, true);
                    let touched = self.host.repeatable(opcode)?;
                    touched.iter().try_for_each(|&watch| nap.add(state, &slot.locals, watch))?;
                }
                watch => nap.add(state, &slot.locals, watch)?,
            }
        }
        Some(nap)
    }
}

#[test]
fn a_time_keeps_its_side_of_the_mark_for_its_whole_span() {
    let marks = [i32::MIN, -1, 0, 1, 60, 61, 3_599, 7_200, 400_000, 6_000_000, i32::MAX];
    let clocks =
        [0, 59, 60, 3_599, 7_200, 215_999, 5_184_000, 6_000_001, (1 << 31) - 1, 1 << 31, !0];
    let at = |clock| {
        let mut state = State::default();
        state.clock = clock;
        state
    };
    for (fields, mark, clock) in (0..16)
        .flat_map(|fields| marks.map(|mark| (fields, mark)))
        .flat_map(|(fields, mark)| clocks.map(|clock| (fields, mark, clock)))
    {
        let Span { from, length } = Span::steady(&at(clock), fields, Some(mark));
        let side = |clock| at(clock).time(fields).cmp(&mark);
        assert!(clock >= from && clock - from <= length);
        for part in 0..=16 {
            let then = from + (u64::from(length) * part / 16) as u32;
            assert_eq!(side(then), side(clock), "{fields} {mark} {clock} {then}");
        }
    }
    assert_eq!(Span::steady(&at(70), 0xF, Some(7_200)), Span { from: 60, length: 7_139 });
}
