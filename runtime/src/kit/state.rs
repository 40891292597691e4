//! The cells that scripts read and write.

use core::fmt;
use core::ops::Index;

use super::Machine;
use super::table::{Cells, Id};
use crate::hash::StateHasher;

/// The number of a cell of the machine `M`, such as a variable.
pub trait Place<M: Machine>: Id {
    /// The shape of its bank.
    const CELLS: Cells;

    #[doc(hidden)]
    fn bank(cells: &M::Cells) -> &[u32];
    #[doc(hidden)]
    fn bank_mut(cells: &mut M::Cells) -> &mut [u32];
}

/// Every cell of a machine, as plain data. The default is all 0.
///
/// Read a cell as `state[place]`. Like an index past a slice's end, a place that the machine does
/// not [have](Self::has) panics.
pub struct State<M: Machine>(M::Cells);

#[inline]
#[track_caller]
fn index_of<M: Machine, P: Place<M>>(place: P) -> usize {
    P::CELLS.index(place.number()).expect("the machine has no such cell")
}

impl<M: Machine> State<M> {
    /// Whether the machine has this cell.
    #[inline]
    pub fn has<P: Place<M>>(&self, place: P) -> bool {
        P::CELLS.index(place.number()).is_some()
    }

    /// Stores as many of the value's low bits as the cell holds.
    #[inline]
    #[track_caller]
    pub fn set<P: Place<M>>(&mut self, place: P, value: u32) {
        *self.cell_mut(place) = value & P::CELLS.max;
    }

    /// All cells of one kind, in order.
    #[inline]
    pub fn all<P: Place<M>>(&self) -> &[u32] {
        P::bank(&self.0)
    }

    /// Sets all cells of one kind, in order. Those past the last value become 0.
    #[inline]
    pub fn set_all<P: Place<M>>(&mut self, values: impl IntoIterator<Item: Into<u32>>) {
        fill(P::bank_mut(&mut self.0), P::CELLS, values.into_iter().map(Into::into));
    }

    /// The cells of the bank with this index in the machine's table, for tools that serve any game.
    pub fn bank(&self, index: usize) -> &[u32] {
        M::bank(&self.0, index)
    }

    /// As [`set_all`](Self::set_all), for the bank with this index in the machine's table.
    pub fn set_bank(&mut self, index: usize, values: impl IntoIterator<Item = u32>) {
        if let Some(shape) = M::TABLE.banks[index].cells {
            fill(M::bank_mut(&mut self.0, index), shape, values.into_iter());
        }
    }

    /// As [`set`](Self::set), for a cell by its bank's index and its own index there.
    pub fn set_in_bank(&mut self, bank: usize, index: usize, value: u32) {
        let max = M::TABLE.banks[bank].cells.map_or(0, |shape| shape.max);
        M::bank_mut(&mut self.0, bank)[index] = value & max;
    }

    /// A hash of all cells, alike on every platform and engine.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::new();
        (0..M::TABLE.banks.len()).for_each(|index| hasher.words(self.bank(index)));
        hasher.finish()
    }

    #[inline]
    #[track_caller]
    pub(super) fn cell_mut<P: Place<M>>(&mut self, place: P) -> &mut u32 {
        &mut P::bank_mut(&mut self.0)[index_of(place)]
    }
}

#[inline]
fn fill(bank: &mut [u32], shape: Cells, mut values: impl Iterator<Item = u32>) {
    bank.iter_mut().for_each(|cell| *cell = values.next().unwrap_or(0) & shape.max);
}

impl<M: Machine, P: Place<M>> Index<P> for State<M> {
    type Output = u32;

    #[inline]
    #[track_caller]
    fn index(&self, place: P) -> &u32 {
        &P::bank(&self.0)[index_of(place)]
    }
}

impl<M: Machine> Default for State<M> {
    fn default() -> Self {
        State(M::ZEROED)
    }
}

impl<M: Machine> Clone for State<M> {
    fn clone(&self) -> Self {
        State(self.0.clone())
    }
}

impl<M: Machine> PartialEq for State<M> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<M: Machine> Eq for State<M> {}

/// Shows the cells that are not 0.
impl<M: Machine> fmt::Debug for State<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for (index, kind) in M::TABLE.banks.iter().enumerate() {
            let numbers = (0..).step_by(kind.cells.map_or(1, |cells| cells.step as usize));
            for (number, value) in numbers.zip(self.bank(index)).filter(|cell| *cell.1 != 0) {
                map.entry(&format_args!("{}({})", kind.type_name, number as u32), value);
            }
        }
        map.finish()
    }
}
