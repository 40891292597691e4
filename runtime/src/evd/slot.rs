//! A slot, in which one script runs. It is plain data.

use core::fmt;

use super::{Character, ScriptId, StartMode, Trigger};
use crate::hash::StateHasher;

/// One of the 48 slots. A frame visits them in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SlotId(pub(super) u8);

impl SlotId {
    /// How many slots there are.
    pub const COUNT: u8 = 48;
    /// The record in which animation and schedule scripts run. No script can see it.
    pub(super) const SCRATCH: SlotId = SlotId(Self::COUNT);

    /// The slot with this number, if it is below 48.
    pub const fn new(number: u8) -> Option<SlotId> {
        if number < Self::COUNT { Some(SlotId(number)) } else { None }
    }

    /// The slot's number.
    pub const fn number(self) -> u8 {
        self.0
    }

    #[inline]
    pub(super) const fn bit(self) -> u64 {
        1 << self.0
    }

    /// The slots in a mask, lowest first.
    #[inline]
    pub(super) fn each(mut mask: u64) -> impl Iterator<Item = SlotId> {
        core::iter::from_fn(move || {
            let lowest = (mask != 0).then(|| SlotId(mask.trailing_zeros() as u8));
            mask &= mask.wrapping_sub(1);
            lowest
        })
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A slot's two float vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vector {
    /// A position.
    Position,
    /// Angles, in radians.
    Angle,
}

/// A trigger that the slot waits for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Wait {
    /// What is left of a timer, unless an alarm stands in for it; 0 for other triggers.
    pub frames: i32,
    pub trigger: Trigger,
}

/// Eight records, which are polled in order. A cancelled wait leaves a gap for the next to fill.
///
/// Only the order is state: a slot adds no more waits until all have fired.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Waits {
    /// A bit for each record in use.
    pub used: u8,
    pub records: [Wait; 8],
}

impl Waits {
    /// The indexes of the records in use.
    #[inline]
    pub fn indexes(&self) -> impl Iterator<Item = usize> + use<> {
        SlotId::each(self.used.into()).map(|bit| usize::from(bit.0 & 7))
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &Wait> {
        self.indexes().map(|index| &self.records[index])
    }

    /// Puts a wait in the first free record; a ninth is dropped.
    #[inline]
    pub fn push(&mut self, wait: Wait) {
        let index = self.used.trailing_ones();
        if let Some(record) = self.records.get_mut(index as usize) {
            *record = wait;
            self.used |= 1 << index;
        }
    }

    #[inline]
    pub fn remove(&mut self, index: usize) {
        self.used &= !(1 << index);
    }
}

/// By the triggers alone, since a timer may be kept outside the slot.
impl PartialEq for Waits {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|wait| wait.trigger).eq(other.iter().map(|wait| wait.trigger))
    }
}

impl fmt::Debug for Waits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|wait| wait.trigger)).finish()
    }
}

/// A running script. The fields that every visit needs come first, to share a cache line.
#[derive(Clone, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Slot {
    pub(super) script: ScriptId,
    /// Where to resume, in the terms of the script's engine; 0 is the start for both.
    pub(super) cursor: u32,
    /// Values 1000 to 1009.
    pub locals: [i32; 10],
    pub(super) waits: Waits,
    /// The mode with which the script was started.
    pub mode: StartMode,
    /// The number with which the script was started.
    pub number: u16,
    /// The default character.
    pub character: Character,
    /// Value 1101: the result of the last trigger that was tested at once.
    pub last_test: bool,
    /// Whether the stop marker was passed, so that stopping runs no handler.
    pub past_stop_marker: bool,
    pub(super) name: [u8; Slot::NAME_BYTES],
    /// Float bits, so that equal states compare equal.
    pub(super) vectors: [[u32; 4]; 2],
}

impl Slot {
    /// How much of a default object name is kept. The engine's own names have at most 16 bytes.
    pub const NAME_BYTES: usize = 32;

    /// The script in this slot.
    pub fn script(&self) -> ScriptId {
        self.script
    }

    /// The default object name.
    pub fn object_name(&self) -> &[u8] {
        self.name.split(|&byte| byte == 0).next().unwrap_or_default()
    }

    /// Sets the default object name, which ends at the first zero byte.
    pub fn set_object_name(&mut self, name: impl IntoIterator<Item = u8>) {
        self.name = [0; Self::NAME_BYTES];
        let letters = name.into_iter().take_while(|&byte| byte != 0);
        self.name.iter_mut().zip(letters).for_each(|(kept, byte)| *kept = byte);
    }

    /// One of the float vectors.
    pub fn vector(&self, which: Vector) -> [f32; 4] {
        self.vectors[which as usize].map(f32::from_bits)
    }

    /// Sets one of the float vectors.
    pub fn set_vector(&mut self, which: Vector, components: [f32; 4]) {
        self.vectors[which as usize] = components.map(f32::to_bits);
    }

    /// The triggers that the script waits for.
    pub fn waits(&self) -> impl Iterator<Item = &Trigger> {
        self.waits.iter().map(|wait| &wait.trigger)
    }

    /// Makes the slot new for `script`, without touching the unused wait records.
    pub(super) fn reset(
        &mut self,
        script: ScriptId,
        mode: StartMode,
        number: u16,
        character: Character,
    ) {
        (self.script, self.cursor, self.mode, self.number, self.character) =
            (script, 0, mode, number, character);
        (self.waits.used, self.last_test, self.past_stop_marker) = (0, false, false);
        (self.locals, self.name, self.vectors) = Default::default();
    }

    /// Hashes all but the script, the cursor and the waits.
    pub(super) fn hash_into(&self, hasher: &mut StateHasher) {
        let bytes = [
            self.mode.0,
            self.character.variant,
            self.last_test.into(),
            self.past_stop_marker.into(),
        ];
        let mut words = [0; 20];
        words[..10].copy_from_slice(&self.locals.map(|local| local as u32));
        words[10..18].copy_from_slice(self.vectors.as_flattened());
        words[18] = u32::from_le_bytes(bytes);
        words[19] = u32::from(self.number) << 16 | u32::from(self.character.id);
        hasher.words(&words);
        hasher.bytes(&self.name);
    }
}
