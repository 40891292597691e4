//! Joins a branch with a following one that shares a target, giving `&&` and `||`.

use crate::ir::{BlockId, Dialect, Function, Terminator};

/// More tests than this in one condition no longer read well.
const MOST_TESTS: usize = 6;

pub fn short_circuit<D: Dialect>(function: &mut Function<D>) {
    let mut uses = super::count_uses(function);
    // Later blocks first, so that `a && (b || c)` finds its inner part joined.
    for id in function.block_ids().rev() {
        while let Some((inner, shared, joined)) = join(function, id, &uses) {
            let mut absorbed = std::mem::take(&mut function[inner].joined);
            absorbed.push(function[inner].last_offset);
            function[id].joined.append(&mut absorbed);
            function[id].terminator = joined;
            function[inner].terminator = Terminator::Goto(inner);
            uses[shared.index()] -= 1;
        }
    }
}

/// The block that can be absorbed, the target that both share, and the joined branch.
fn join<D: Dialect>(
    function: &Function<D>,
    id: BlockId,
    uses: &[u32],
) -> Option<(BlockId, BlockId, Terminator<D>)> {
    let Terminator::Branch { condition: outer, then, otherwise } = &function[id].terminator else {
        return None;
    };
    [(*then, *otherwise, false), (*otherwise, *then, true)].into_iter().find_map(
        |(inner, shared, negate_outer)| {
            let Terminator::Branch { ref condition, then, otherwise } = function[inner].terminator
            else {
                return None;
            };
            let absorbable =
                inner != id && uses[inner.index()] == 1 && function[inner].statements.is_empty();
            if !absorbable || shared != then && shared != otherwise {
                return None;
            }
            if outer.tests().len() + condition.tests().len() > MOST_TESTS {
                return None;
            }
            let (first, second) = (
                outer.clone().negated_if(negate_outer),
                condition.clone().negated_if(shared == then),
            );
            let condition = first.and(second);
            let then = if shared == then { otherwise } else { then };
            Some((inner, shared, Terminator::Branch { condition, then, otherwise: shared }))
        },
    )
}
