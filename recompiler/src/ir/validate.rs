//! The invariants that every pass must keep.

use super::{Dialect, Function, Terminator};

impl<D: Dialect> Function<D> {
    /// Says what is wrong, and in which block.
    pub fn validate(&self) -> Result<(), String> {
        let exists = |block: super::BlockId| block.index() < self.blocks.len();
        if self.resume_points.is_empty() || !self.resume_points.is_sorted_by(|a, b| a.0 < b.0) {
            return Err("the resume points are missing or out of order".into());
        }
        if let Some((offset, block)) = self.resume_points.iter().find(|point| !exists(point.1)) {
            return Err(format!("the resume point at {offset} is the missing block {block}"));
        }
        for (id, block) in self.block_ids().zip(&self.blocks) {
            if let Some(target) = block.terminator.successors().find(|&target| !exists(target)) {
                return Err(format!("{id} leads to the missing block {target}"));
            }
            if let Terminator::Yield { resume, .. } = block.terminator
                && self.resume_points.binary_search_by_key(&resume, |point| point.0).is_err()
            {
                return Err(format!("{id} yields to {resume}, which is no resume point"));
            }
        }
        Ok(())
    }
}
