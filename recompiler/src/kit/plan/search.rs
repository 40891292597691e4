//! Finds a way to a goal by running the script backwards, and carrying the goal's conditions along.
//!
//! The host may change any cell during a call, so conditions on cells are settled at the first
//! call that is passed. From there on, any known way to that call will do.

use std::collections::{BTreeSet, BinaryHeap, HashMap, VecDeque};

use evrecomp_headless::kit::{Setting, When};
use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::table::Table;

use super::solve::{Failure, groups, solve};
use crate::ir::{BlockId, Function, Terminator};
use crate::kit::code::{Cell, Code, Op, Store, Test, Value, lifted_test};
use crate::kit::term::{Leaf, Operator::*, Term};

/// A way is given up when its conditions have more terms than this.
const MOST_TERMS: usize = 2000;

/// A call is counted backwards from the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Unknown {
    /// What is there at the place that the search has come to.
    Now(Store),
    /// What the host left in the cell during this call.
    Left(u32, Cell),
    /// What the host answered to this call.
    Answer(u32),
}

impl Leaf for Unknown {
    fn max_value(&self) -> u32 {
        match self {
            Unknown::Now(store) => store.max_value(),
            Unknown::Left(_, cell) => cell.max,
            Unknown::Answer(_) => u32::MAX,
        }
    }
}

type Condition = Term<Unknown>;

/// What is wanted at the end of a block.
#[derive(Clone)]
pub enum Goal {
    /// That none of these is 0.
    Holds(Vec<Value>),
    /// That its call suspends the script, or does not.
    Suspends(bool),
}

/// How to come to some place.
#[derive(Clone)]
pub struct Route {
    pub entry: Offset,
    pub settings: Vec<Setting>,
    /// How many calls are made on the way.
    calls: u32,
}

/// How hard to look.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The most blocks to pass.
    pub steps: usize,
    /// How often a block is passed with different conditions.
    pub visits: usize,
    /// Whether to ignore branches on other cells than the goal's. That is quicker at showing a goal
    /// to be impossible, but a route that it finds may be wrong.
    pub is_loose: bool,
}

/// A way from the start of a block to the goal.
#[derive(Clone, Default)]
struct Way {
    conditions: BTreeSet<Condition>,
    settled: Vec<(Unknown, u32)>,
    calls: u32,
}

pub struct Search<'a> {
    table: &'static Table,
    function: &'a Function<Code>,
    /// For each block, those that lead to it, and by which of their successors.
    sources: Vec<Vec<(BlockId, usize)>>,
    /// The successors that have been shown to be impossible.
    pub closed: BTreeSet<(BlockId, usize)>,
    /// A way to the start of some blocks that holds whatever follows.
    routes: HashMap<BlockId, Route>,
    is_entry: Vec<bool>,
    /// How many blocks each is from a resume point.
    distances: Vec<usize>,
    /// All blocks, the nearest to a resume point first.
    pub order: Vec<BlockId>,
    /// How many more steps all searches may take together.
    pub steps_left: usize,
}

/// What must hold for a block to go to its successor of this index.
pub fn goal(terminator: &Terminator<Code>, successor: usize) -> Goal {
    let is = |key: &Value, number: i32| key.clone().with(Equal, number as u32);
    Goal::Holds(match (terminator, lifted_test(terminator)) {
        (_, Some(Test::Suspends(_))) => return Goal::Suspends(successor == 0),
        (_, Some(Test::Holds(value))) if successor == 0 => vec![value.clone()],
        (_, Some(Test::Holds(value))) => vec![value.clone().negated()],
        (Terminator::Switch { key, cases, .. }, _) => match cases.get(successor) {
            Some(case) => vec![any(case.keys.iter().map(|keys| is(key, *keys.start())).collect())],
            None => (cases.iter().flat_map(|case| &case.keys))
                .map(|keys| is(key, *keys.start()).negated())
                .collect(),
        },
        _ => Vec::new(),
    })
}

/// The parts joined by `||`, in a shallow tree.
fn any(mut parts: Vec<Value>) -> Value {
    if parts.len() < 2 {
        return parts.pop().unwrap_or(Term::Number(0));
    }
    let right = parts.split_off(parts.len() / 2);
    any(parts).with(Or, any(right))
}

impl<'a> Search<'a> {
    pub fn new(table: &'static Table, function: &'a Function<Code>, steps_left: usize) -> Self {
        let count = function.blocks.len();
        let mut sources = vec![Vec::new(); count];
        for id in function.block_ids() {
            for (index, next) in function[id].terminator.successors().enumerate() {
                sources[next.index()].push((id, index));
            }
        }
        let (mut distances, mut order) = (vec![usize::MAX; count], Vec::new());
        let mut pending: VecDeque<_> = function.resume_points.iter().map(|it| (it.1, 0)).collect();
        while let Some((id, distance)) = pending.pop_front() {
            if distances[id.index()] == usize::MAX {
                distances[id.index()] = distance;
                order.push(id);
                pending.extend(function[id].terminator.successors().map(|it| (it, distance + 1)));
            }
        }
        let is_entry = distances.iter().map(|&distance| distance == 0).collect();
        let (closed, routes) = Default::default();
        Search { table, function, sources, closed, routes, is_entry, distances, order, steps_left }
    }

    /// Looks for a way to the start of a block, for later searches to build on.
    pub fn learn_route(&mut self, block: BlockId, effort: Effort) {
        if let Ok(route) = self.run(block, Way::default(), effort) {
            self.routes.insert(block, route);
        }
    }

    pub fn find(&mut self, block: BlockId, goal: &Goal, effort: Effort) -> Result<Route, Failure> {
        let mut way = Way::default();
        self.pass(&mut way, block, goal, false)?;
        self.run(block, way, effort)
    }

    /// Best first: towards the nearest resume point, and round a loop only if nothing else helps.
    fn run(&mut self, block: BlockId, way: Way, effort: Effort) -> Result<Route, Failure> {
        let (mut ways, mut queue) = (vec![way], BinaryHeap::from([(0isize, 0, block)]));
        let mut seen = HashMap::<BlockId, Vec<BTreeSet<Condition>>>::new();
        let mut failure = Failure::Impossible;
        let mut note = |cause| {
            if cause == Failure::NotFound {
                failure = cause;
            }
        };
        while let Some((_, index, block)) = queue.pop() {
            let way = std::mem::take(&mut ways[index]);
            match self.routes.get(&block) {
                Some(route) if way.conditions.is_empty() => return Ok(self.join(route, way)),
                _ if self.is_entry[block.index()] => match self.enter(block, way.clone()) {
                    Ok(route) => return Ok(route),
                    Err(cause) => note(cause),
                },
                _ => {}
            }
            for &(source, successor) in &self.sources[block.index()] {
                if self.closed.contains(&(source, successor)) {
                    continue;
                }
                if self.steps_left == 0 || ways.len() > effort.steps {
                    return Err(Failure::NotFound);
                }
                let (mut way, goal) =
                    (way.clone(), goal(&self.function[source].terminator, successor));
                let passed = self.pass(&mut way, source, &goal, effort.is_loose);
                self.steps_left = self.steps_left.saturating_sub(1 + way.conditions.len());
                let earlier = seen.entry(source).or_default();
                match passed {
                    Err(cause) => note(cause),
                    // Whatever meets more conditions also meets fewer.
                    Ok(()) if earlier.iter().any(|fewer| fewer.is_subset(&way.conditions)) => {}
                    Ok(()) if earlier.len() == effort.visits => note(Failure::NotFound),
                    Ok(()) => {
                        let cost = self.distances[source.index()] + earlier.len();
                        earlier.push(way.conditions.clone());
                        queue.push((-(cost as isize), ways.len(), source));
                        ways.push(way);
                    }
                }
            }
        }
        Err(failure)
    }

    /// Takes a way from the end of a block, where `goal` must be met, to its start.
    fn pass(&self, way: &mut Way, id: BlockId, goal: &Goal, is_loose: bool) -> Result<(), Failure> {
        let before = way.conditions.clone();
        match goal {
            Goal::Suspends(suspends) => {
                way.settled.push((Unknown::Answer(way.calls), u32::from(*suspends)));
                way.pass_call(None);
            }
            Goal::Holds(values) => {
                let is_known =
                    |it: &Unknown| before.iter().any(|known| known.reads(&|leaf| leaf == it));
                let conditions = values.iter().map(now);
                let bears =
                    |it: &Condition| !is_loose || it.number().is_some() || it.reads(&is_known);
                conditions.filter(bears).for_each(|condition| way.require(condition));
            }
        }
        for statement in self.function[id].statements.iter().rev() {
            match &statement.op {
                Op::Set(store, value) => {
                    let leaf = Unknown::Now(*store);
                    if way.conditions.iter().any(|it| it.reads(&|found| *found == leaf)) {
                        way.rewrite(|it| it.substitute(&leaf, &now(value)));
                    }
                }
                Op::Call(_, result) => way.pass_call(*result),
                Op::Trace | Op::Restart => {}
            }
            way.check_size()?;
        }
        way.check_size()?;
        if way.conditions == before { Ok(()) } else { way.settle(&before, false) }
    }

    /// The route that begins at a resume point, where locals are 0.
    fn enter(&self, block: BlockId, mut way: Way) -> Result<Route, Failure> {
        way.rewrite(|condition| {
            condition.map(&|leaf| match leaf {
                Unknown::Now(Store::Local(_)) => Term::Number(0),
                _ => Term::Leaf(*leaf),
            })
        });
        way.settle(&BTreeSet::new(), true)?;
        let start = Route { entry: self.function[block].offset, settings: Vec::new(), calls: 0 };
        Ok(self.join(&start, way))
    }

    fn join(&self, route: &Route, way: Way) -> Route {
        let calls = route.calls + way.calls;
        let settings = way.settled.into_iter().filter_map(|(unknown, value)| match unknown {
            Unknown::Now(Store::Cell(cell)) => Some(setting(self.table, When::Start, cell, value)),
            Unknown::Now(_) => None,
            Unknown::Left(back, cell) => {
                Some(setting(self.table, When::Call(calls - 1 - back), cell, value))
            }
            Unknown::Answer(back) => Some(Setting::Answer { call: calls - 1 - back, value }),
        });
        let settings = route.settings.iter().copied().chain(settings).collect();
        Route { entry: route.entry, settings, calls }
    }
}

pub fn setting(table: &Table, when: When, cell: Cell, value: u32) -> Setting {
    let index = table.banks[cell.bank].cells.and_then(|cells| cells.index(cell.number));
    Setting::Cell { when, bank: cell.bank, index: index.expect("lifting checked the cell"), value }
}

fn now(value: &Value) -> Condition {
    value.map(&|store| Term::Leaf(Unknown::Now(*store)))
}

impl Way {
    fn require(&mut self, condition: Condition) {
        match condition.truth() {
            Term::Number(1..) => {}
            Term::Binary(And, sides) => sides.iter().for_each(|side| self.require(side.clone())),
            condition => _ = self.conditions.insert(condition),
        }
    }

    fn rewrite(&mut self, change: impl Fn(&Condition) -> Condition) {
        std::mem::take(&mut self.conditions).iter().for_each(|it| self.require(change(it)));
    }

    fn check_size(&self) -> Result<(), Failure> {
        let is_small = self.conditions.iter().map(Term::size).sum::<usize>() <= MOST_TERMS;
        if is_small { Ok(()) } else { Err(Failure::NotFound) }
    }

    fn pass_call(&mut self, result: Option<Store>) {
        let call = self.calls;
        self.rewrite(|condition| {
            condition.map(&|&leaf| {
                Term::Leaf(match leaf {
                    Unknown::Now(Store::Cell(cell)) => Unknown::Left(call, cell),
                    Unknown::Now(store) if Some(store) == result => Unknown::Answer(call),
                    other => other,
                })
            })
        });
        self.calls += 1;
    }

    /// Checks the conditions that are not `known` to be possible, and gives values to those that
    /// nothing earlier can change. With `is_last`, that is all of them.
    fn settle(&mut self, known: &BTreeSet<Condition>, is_last: bool) -> Result<(), Failure> {
        let conditions = Vec::from_iter(std::mem::take(&mut self.conditions));
        for group in groups(&conditions) {
            let is_open =
                !is_last && group.iter().any(|it| it.reads(&|it| matches!(it, Unknown::Now(_))));
            if !is_open {
                self.settled.extend(solve(&group)?);
                continue;
            }
            if !group.iter().all(|it| known.contains(it))
                && solve(&group) == Err(Failure::Impossible)
            {
                return Err(Failure::Impossible);
            }
            self.conditions.extend(group.into_iter().cloned());
        }
        Ok(())
    }
}
