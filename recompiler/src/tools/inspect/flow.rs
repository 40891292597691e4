//! The control-flow graph of the bytecode as written: each command is in exactly one block.
//!
//! The compiler's own blocks have lost the jumps and copied the exits, so they would not line up
//! with a listing.

use std::collections::{BTreeMap, HashMap};

use evrecomp_runtime::Offset;

use crate::ir::{BlockId, Case, Condition, Dialect, Function, Terminator};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    End,
    /// With its cause.
    Fault(String),
    /// The rest is shown with another script.
    Handover,
}

pub struct Edge<Target = usize> {
    pub to: Target,
    /// `yes`, `no`, the keys of a switch, `else`, or nothing.
    pub label: String,
    pub yields: bool,
}

pub struct Block {
    /// Never empty.
    pub commands: Vec<Offset>,
    pub entry: Option<String>,
    pub edges: Vec<Edge>,
    /// How the last command can end the script.
    pub ending: Option<Ending>,
}

/// Blocks by the offset of their first command.
pub struct Flow {
    pub blocks: Vec<Block>,
}

/// Where one command can lead.
#[derive(Default)]
struct Step {
    edges: Vec<Edge<Offset>>,
    ending: Option<Ending>,
}

impl Flow {
    /// `function` is as it was lifted. The graph ends at each command for which `stops` holds.
    pub fn new<D: Dialect>(
        function: &Function<D>,
        entries: &BTreeMap<Offset, String>,
        stops: &dyn Fn(Offset) -> bool,
        fault: fn(&D::Exit) -> Option<String>,
    ) -> Flow {
        let commands = function.block_ids().filter(|&id| function[id].starts_command);
        let mut firsts: HashMap<_, _> = function.resume_points.iter().copied().collect();
        firsts.extend(commands.map(|id| (function[id].offset, id)));
        let (mut steps, mut arrivals) = (BTreeMap::new(), HashMap::<_, u32>::new());
        let mut pending: Vec<_> = entries.keys().copied().collect();
        while let Some(offset) = pending.pop() {
            *arrivals.entry(offset).or_default() += 1;
            steps.entry(offset).or_insert_with(|| {
                let step = match stops(offset) {
                    true => Step { edges: Vec::new(), ending: Some(Ending::Handover) },
                    false => Step::of(function, firsts[&offset], fault),
                };
                pending.extend(step.edges.iter().map(|edge| edge.to));
                step
            });
        }

        // Only forward, so that the first command of a block is met before the others.
        let follower = |offset, step: &Step| match &step.edges[..] {
            [Edge { to, yields: false, .. }] if step.ending.is_none() => {
                Some(*to).filter(|to| *to > offset && arrivals[to] == 1)
            }
            _ => None,
        };
        let mut runs = Vec::new();
        while let Some((mut offset, mut step)) = steps.pop_first() {
            let mut commands = vec![offset];
            while let Some(next) = follower(offset, &step) {
                (offset, step) = steps.remove_entry(&next).expect("only this leads to it");
                commands.push(offset);
            }
            runs.push((commands, step));
        }
        let starts: Vec<_> = runs.iter().map(|run| run.0[0]).collect();
        let resolve = |Edge { to, label, yields }: Edge<Offset>| Edge {
            to: starts.partition_point(|&start| start < to),
            label,
            yields,
        };
        let blocks = runs.into_iter().map(|(commands, step)| Block {
            entry: entries.get(&commands[0]).cloned(),
            commands,
            edges: step.edges.into_iter().map(resolve).collect(),
            ending: step.ending,
        });
        Flow { blocks: blocks.collect() }
    }

    pub fn commands(&self) -> impl Iterator<Item = Offset> + '_ {
        self.blocks.iter().flat_map(|block| block.commands.iter().copied())
    }
}

impl Step {
    fn of<D: Dialect>(
        function: &Function<D>,
        first: BlockId,
        fault: fn(&D::Exit) -> Option<String>,
    ) -> Step {
        let mut step = Step::default();
        let mut pending = vec![(first, String::new())];
        while let Some((id, label)) = pending.pop() {
            let ways = match &function[id].terminator {
                &Terminator::Goto(to) => vec![(to, label)],
                &Terminator::Branch { condition: Condition::Constant(holds), then, otherwise } => {
                    vec![(if holds { then } else { otherwise }, label)]
                }
                &Terminator::Branch { then, otherwise, .. } => {
                    vec![(then, "yes".into()), (otherwise, "no".into())]
                }
                Terminator::Switch { cases, otherwise, .. } => {
                    let cases = cases.iter().rev().map(|case| (case.target, keys(case)));
                    [(*otherwise, "else".into())].into_iter().chain(cases).collect()
                }
                &Terminator::Yield { resume, .. } => {
                    step.edges.push(Edge { to: resume, label, yields: true });
                    continue;
                }
                Terminator::Return(exit) => {
                    step.ending = Some(fault(exit).map_or(Ending::End, Ending::Fault));
                    continue;
                }
            };
            for (to, label) in ways {
                match function[to].starts_command {
                    true => step.edges.push(Edge { to: function[to].offset, label, yields: false }),
                    false => pending.push((to, label)),
                }
            }
        }
        // A conditional start goes on in the same way whatever its test says.
        if matches!(&step.edges[..], [a, b] if (a.to, a.yields) == (b.to, b.yields)) {
            step.edges.truncate(1);
            step.edges[0].label.clear();
        }
        step
    }
}

fn keys(case: &Case) -> String {
    let ranges = case.keys.iter().map(|keys| match (*keys.start(), *keys.end()) {
        (first, i32::MAX) => format!("{first}.."),
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}..={last}"),
    });
    ranges.collect::<Vec<_>>().join(", ")
}
