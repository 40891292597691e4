//! A quick trial of a stop: the party is carried along a shortest way, and only its triggers run.
//!
//! It takes microseconds where a [walk](super::walk) takes a millisecond, and is blind to rolls.

use std::rc::Rc;

use evrecomp_runtime::mm2::world::{Key, Map, World};
use rustc_hash::FxHashMap;

use super::keys::{AtInn, Press};
use super::stop::{Errand, Stop, has_loss};
use super::sweep::Luck;
use super::walk::{Care, Walked};
use super::worker::Worker;
use crate::model::ground::{Gate, Node, Role, View};
use crate::model::{NeedId, SiteId};

/// Past this many, the ways are forgotten.
const MOST_WAYS: usize = 100_000;

enum Mark {
    /// A trigger, and where the party stands when it is over.
    Trigger(View, View),
    /// The party rests, and wakes in its own era.
    Rest(View),
    /// It comes onto another map.
    Pass(View),
}

/// A shortest way to a site, for as long as the same gates are open and shut.
struct Way {
    open: Vec<Gate>,
    shut: Vec<Gate>,
    /// The keys and the last node, if there is a way.
    end: Option<(u32, Role)>,
    marks: Vec<Mark>,
}

#[derive(Default)]
pub struct Ways {
    known: FxHashMap<(Node, SiteId), Vec<Rc<Way>>>,
    count: usize,
    /// By node: the keys to a site with every gate open that can be.
    guides: FxHashMap<SiteId, Vec<u16>>,
}

fn place(world: &mut World, view: View) {
    if (world.state().screen, world.state().cell()) != (view.map, view.cell) {
        world.state_mut().won = 0;
        world.state_mut().drop_loot();
    }
    (world.state_mut().era, world.journey_mut().facing) = (view.era, view.facing);
    world.enter(view.map, view.cell);
}

impl Worker<'_> {
    /// Does a stop to `world`, and gives the keys that it would take. After `None` the world is of no use.
    pub fn sketch(&mut self, world: &mut World, stop: Stop) -> Option<u32> {
        let Some(errand) = stop.errand(self.model, world) else { return Some(0) };
        let action = &self.model[stop.action];
        if !self.model.meets(action.need, world) {
            return None;
        }
        let Some(site) = action.site else {
            let end = self.walk(&[Walked::start(world)], stop, Care::QUICK).into_iter().next()?;
            *world = end.world;
            return Some(end.keys);
        };
        let way = self.way(world, site)?;
        let (keys, end) = way.end?;
        way.marks.iter().try_for_each(|mark| self.pass(world, mark))?;
        match end {
            Role::Arriving(view) => Some(keys + self.visit(world, view, &errand)?),
            Role::Standing(view) => {
                place(world, view);
                Some(keys)
            }
            Role::Drawing => None,
        }
    }

    fn pass(&mut self, world: &mut World, mark: &Mark) -> Option<()> {
        let (press, then) = match *mark {
            Mark::Pass(view) => {
                place(world, view);
                return Some(());
            }
            Mark::Rest(then) => (Press::rest(world, true), then),
            Mark::Trigger(view, then) => {
                place(world, view);
                if world.state().here < Map::EVENT {
                    return (view == then).then_some(());
                }
                (Press::of(Key::Space), then)
            }
        };
        let (rolls, mut found) = (self.presser.rolls(), None);
        self.presser.press(world, press, AtInn::Keep, &mut |outcome| {
            let fits = press.key == Key::Rest || View::of(outcome.world) == then;
            if found.is_none() && fits && !has_loss(world, outcome.world) {
                found = Some(self.spare.copy(outcome.world));
            }
        });
        match found {
            Some(found) => {
                world.clone_from(&found);
                self.spare.recycle(found);
            }
            // Another roll may do.
            None if self.presser.rolls() != rolls => {}
            None => return None,
        }
        if View::of(world) != then {
            place(world, then);
        }
        Some(())
    }

    /// Runs the trigger of a stop, and gives the further keys that it takes.
    fn visit(&mut self, world: &mut World, view: View, errand: &Errand<'_>) -> Option<u32> {
        place(world, view);
        // With loot the search key follows, and a roll may want some more tries.
        let mut key = Key::Space;
        for more in 0..16 {
            let (rolls, task, mut done, mut loot) =
                (self.presser.rolls(), self.task, Vec::new(), None);
            self.presser.press(world, Press::of(key), errand.inn, &mut |outcome| {
                if task.is_reached(outcome.world)
                    || errand.is_done(&outcome) && !has_loss(world, outcome.world)
                {
                    done.push(self.spare.copy(outcome.world));
                } else if loot.is_none()
                    && key == Key::Space
                    && !outcome.world.state().loot.is_empty()
                {
                    loot = Some(outcome.world.clone());
                }
            });
            if !done.is_empty() {
                world.clone_from(&done[errand.passes_over() % done.len()]);
                done.into_iter().for_each(|spent| self.spare.recycle(spent));
                return Some(more);
            }
            match loot {
                Some(loot) => (*world, key) = (loot, Key::Search),
                None if self.presser.rolls() == rolls
                    || key == Key::Search
                    || world.state().here < Map::EVENT =>
                {
                    break;
                }
                None => _ = world.state_mut().random.roll(1, 2),
            }
        }
        None
    }

    fn way(&mut self, world: &World, site: SiteId) -> Option<Rc<Way>> {
        let (model, ground) = (self.model, &self.model.ground);
        let from = ground.layers.node(View::of(world))?;
        let is_open = |gate: &Gate| model.meets(model.gates[gate.index()], world);
        let holds = |way: &Rc<Way>| way.open.iter().all(is_open) && !way.shut.iter().any(is_open);
        if let Some(known) = self.ways.known.get_mut(&(from, site))
            && let Some(index) = known.iter().position(holds)
        {
            known.swap(0, index);
            return Some(known[0].clone());
        }
        let open = self.open_gates(world);
        // Without a way, the search below would go through the whole world.
        if !model.regions.connect(from, &model[site].regions, |gate| open[gate.index()]) {
            return None;
        }
        let guide_bytes = self.ways.guides.len() * ground.len() * size_of::<u16>();
        if self.ways.count >= MOST_WAYS.min(4 * self.most_states)
            || guide_bytes > self.most_states * size_of::<World>()
        {
            self.ways = Ways::default();
        }
        let guide = self.ways.guides.entry(site).or_insert_with(|| {
            let can_open = |gate: Gate| model.gates[gate.index()] != NeedId::NEVER;
            self.sweep.run(
                &ground.backward,
                &model[site].nodes,
                (Luck::Usual, 0),
                can_open,
                |_| false,
            );
            self.sweep.distances().to_vec()
        });
        let is_end = |node: Node| guide[node.index()] == 0 && model[site].nodes.contains(&node);
        let (end, mut shut) = self.sweep.aim(&ground.forward, from, guide, &open, is_end);
        shut.retain(|gate| model.gates[gate.index()] != NeedId::NEVER);
        let path = end.map_or(Vec::new(), |end| self.sweep.path(from, end));
        let mut open: Vec<_> =
            path.iter().map(|step| step.1).filter(|&gate| gate != Gate::OPEN).collect();
        open.sort_unstable();
        open.dedup();
        let way = Rc::new(Way {
            open,
            shut,
            end: end.and_then(|end| Some((self.sweep.distance(end)?, ground.role(end)))),
            marks: marks(View::of(world), path.iter().map(|step| ground.role(step.0))),
        });
        self.ways.count += 1;
        self.ways.known.entry((from, site)).or_default().push(way.clone());
        Some(way)
    }
}

fn marks(mut last: View, path: impl Iterator<Item = Role>) -> Vec<Mark> {
    let (mut marks, mut trigger) = (Vec::new(), None);
    for role in path {
        let (Role::Standing(view) | Role::Arriving(view)) = role else { continue };
        if trigger.is_none() && view.era != last.era {
            marks.push(Mark::Rest(view));
        }
        match (role, trigger) {
            (Role::Arriving(_), _) => trigger = trigger.or(Some(view)),
            (_, Some(at)) => marks.push(Mark::Trigger(at, view)),
            _ if view.map != last.map => marks.push(Mark::Pass(view)),
            _ => {}
        }
        trigger = trigger.filter(|_| role != Role::Standing(view));
        last = view;
    }
    marks
}
