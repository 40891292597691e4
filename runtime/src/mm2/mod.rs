//! Might and Magic II.

mod field;
mod ids;

pub use field::Field;
pub use ids::{Facing, Item, RecordId, Variable};
