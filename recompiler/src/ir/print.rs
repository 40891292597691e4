//! The IR as text, for `evrecomp show` and for tests.

use std::fmt;

use super::{BlockId, Condition, Dialect, Function, Terminator};

impl fmt::Display for BlockId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl<T: fmt::Debug> fmt::Display for Condition<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: &[Self], word| {
            parts.iter().map(ToString::to_string).collect::<Vec<_>>().join(word)
        };
        match self {
            Condition::Constant(holds) => holds.fmt(f),
            Condition::Test { test, expected } => {
                write!(f, "{}{test:?}", if *expected { "" } else { "not " })
            }
            Condition::All(parts) => write!(f, "({})", joined(parts, " and ")),
            Condition::Any(parts) => write!(f, "({})", joined(parts, " or ")),
        }
    }
}

impl<D: Dialect> fmt::Display for Terminator<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Terminator::Goto(target) => write!(f, "goto {target}"),
            Terminator::Branch { condition, then, otherwise } => {
                write!(f, "if {condition} then {then} else {otherwise}")
            }
            Terminator::Switch { key, cases, otherwise } => {
                write!(f, "switch {key:?}:")?;
                cases.iter().try_for_each(|case| write!(f, " {:?} {},", case.keys, case.target))?;
                write!(f, " else {otherwise}")
            }
            Terminator::Yield { pause, resume } => write!(f, "yield {pause:?}, resume at {resume}"),
            Terminator::Return(exit) => write!(f, "return {exit:?}"),
        }
    }
}

impl<D: Dialect> fmt::Display for Function<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, (offset, block)) in self.resume_points.iter().enumerate() {
            writeln!(f, "resume point {number} at {offset}: {block}")?;
        }
        for (id, block) in self.block_ids().zip(&self.blocks) {
            writeln!(f, "\n{id}:")?;
            for statement in &block.statements {
                writeln!(f, "  {}  {:?}", statement.offset, statement.op)?;
            }
            writeln!(f, "  {}  {}", block.last_offset, block.terminator)?;
        }
        Ok(())
    }
}
