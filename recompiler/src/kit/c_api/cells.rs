//! Reading and writing cells.

use evrecomp_boundary::{Buffer, Handle, Out, Result, Status};

use super::built::runtime::kit::{self, table::Cells};
use super::interface;
use super::machine::Machine;

interface! {
    functions {
        /// Reads the cell with this number in one of the `BANK_`s.
        fn get_cell(machine: Handle<Machine>, bank: u8, cell: u32, value: Out<u32>) {
            machine.cells(|state| {
                let index = index(shape(state, bank)?, cell)?;
                value.set(state.bank(bank.into())[index])
            })?
        }

        /// Writes such a cell, if the value fits.
        fn set_cell(machine: Handle<Machine>, bank: u8, cell: u32, value: u32) {
            machine.cells(|state| {
                let shape = shape(state, bank)?;
                fits(shape, value)?;
                index(shape, cell).map(|index| state.set_in_bank(bank.into(), index, value))
            })?
        }

        /// Copies all cells of a bank, in order.
        fn get_bank(machine: Handle<Machine>, bank: u8, buffer[capacity]: Buffer<u32>, count: Out<usize>) {
            machine.cells(|state| shape(state, bank).and_then(|_| buffer.fill(state.bank(bank.into()), count)))?
        }

        /// Replaces them. Those past the last value become 0.
        fn set_bank(machine: Handle<Machine>, bank: u8, values[count]: &[u32]) {
            machine.cells(|state| {
                let shape = shape(state, bank)?;
                if values.len() > shape.count as usize {
                    return Err(Status::OutOfRange.because(format_args!("the bank has only {} cells", shape.count)));
                }
                fits(shape, values.iter().copied().max().unwrap_or(0))?;
                state.set_bank(bank.into(), values.iter().copied());
                Ok(())
            })?
        }

        /// A hash of all cells, the same on every platform.
        fn state_hash(machine: Handle<Machine>, hash: Out<u64>) {
            hash.set(machine.cells(|state| state.hash())?)
        }
    }
}

#[inline]
fn shape<M: kit::Machine>(_: &kit::State<M>, bank: u8) -> Result<Cells> {
    let missing = || Status::OutOfRange.because(format_args!("there is no bank {bank}"));
    M::TABLE.banks.get(usize::from(bank)).and_then(|kind| kind.cells).ok_or_else(missing)
}

#[inline]
fn index(shape: Cells, cell: u32) -> Result<usize> {
    shape
        .index(cell)
        .ok_or_else(|| Status::OutOfRange.because(format_args!("the bank has no cell {cell}")))
}

#[inline]
fn fits(shape: Cells, value: u32) -> Result {
    if value > shape.max {
        return Err(
            Status::OutOfRange.because(format_args!("a cell of this bank cannot hold {value}"))
        );
    }
    Ok(())
}
