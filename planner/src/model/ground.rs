//! The graph of where the party can go: each era, map, cell and facing, with a guard on each edge.
//!
//! A view has a node for standing there and, if its trigger does anything, one for arriving. The
//! era is a part of the place, since it decides which scripts run. With every gate open and luck on
//! its side, the graph has every move of the game, so its distances are then lower bounds.

use std::collections::BTreeMap;

use evrecomp_runtime::mm2::world::{Atlas, Barrier, INNS, Map, Side, Terrain, World};
use evrecomp_runtime::mm2::{Facing, Field, RecordId, Skill};
use rustc_hash::FxHashMap;

use super::effect::Effect;
use super::fact::Measure;
use super::logic::{Guard, Logic};
use super::scripts::{Behaviour, Exit, Reader};

/// The era in which a rest can end, on map 0.
pub const HOME_ERA: u8 = 9;
const VIEWS: usize = 4 * 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(pub u32);

impl Node {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    pub era: u8,
    pub map: u8,
    pub cell: u8,
    pub facing: Facing,
}

impl View {
    pub fn of(world: &World) -> View {
        let state = world.state();
        View {
            era: state.era,
            map: state.screen,
            cell: state.cell(),
            facing: world.journey().facing,
        }
    }
}

/// A guard that edges share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Gate(pub u32);

impl Gate {
    pub const OPEN: Gate = Gate(0);
    pub const SHUT: Gate = Gate(1);
    /// From the inn where all the player characters are, to another.
    pub const AWAY: Gate = Gate(2);
    /// To a place that is drawn at random.
    pub const GAMBLE: Gate = Gate(3);
    /// Home from another era, by resting.
    pub const REST: Gate = Gate(4);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The keys that an edge takes: as a rule, and with the best of luck.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// `None` if it is not to be counted on.
    pub usual: Option<u8>,
    pub least: u8,
}

const fn cost(usual: u8, least: u8) -> Cost {
    Cost { usual: Some(usual), least }
}

const FREE: Cost = cost(0, 0);
const KEY: Cost = cost(1, 1);

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub to: Node,
    pub gate: Gate,
    pub cost: Cost,
}

/// The edges out of each node.
pub struct Edges {
    starts: Vec<u32>,
    pub all: Vec<Edge>,
}

impl Edges {
    fn new(nodes: usize, mut edges: Vec<(Node, Edge)>) -> Edges {
        edges.sort_by_key(|edge| edge.0);
        let mut starts = vec![0; nodes + 1];
        edges.iter().for_each(|edge| starts[edge.0.index() + 1] += 1);
        (0..nodes).for_each(|node| starts[node + 1] += starts[node]);
        Edges { starts, all: edges.into_iter().map(|edge| edge.1).collect() }
    }

    #[inline]
    pub fn of(&self, node: Node) -> &[Edge] {
        &self.all[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }
}

/// One script of a map in one era, and the nodes for arriving where it runs.
pub struct Trigger {
    pub map: u8,
    pub behaviour: Behaviour,
    pub nodes: Vec<Node>,
}

/// What a node stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Standing(View),
    Arriving(View),
    /// Between a roll and the places that it can lead to.
    Drawing,
}

/// Which eras and maps can be reached, and the nodes of their views.
pub struct Layers {
    list: Vec<(u8, u8)>,
    index: [[Option<u16>; RecordId::MAPS as usize]; HOME_ERA as usize + 1],
}

impl Layers {
    fn add(&mut self, era: u8, map: u8) {
        if let Some(index @ None) =
            self.index.get_mut(usize::from(era)).and_then(|maps| maps.get_mut(usize::from(map)))
        {
            *index = Some(self.list.len() as u16);
            self.list.push((era, map));
        }
    }

    /// The node for standing at a view.
    #[inline]
    pub fn node(&self, View { era, map, cell, facing }: View) -> Option<Node> {
        let layer = (*self.index.get(usize::from(era))?.get(usize::from(map))?)?;
        Some(Node(u32::from(layer) << 10 | u32::from(cell) << 2 | facing as u32))
    }

    pub fn views(&self) -> impl Iterator<Item = (Node, View)> + '_ {
        (0..(self.list.len() * VIEWS) as u32).map(|node| (Node(node), self.view(Node(node))))
    }

    fn view(&self, node: Node) -> View {
        let (era, map) = self.list[node.index() / VIEWS];
        View { era, map, cell: (node.0 >> 2) as u8, facing: Facing::ALL[node.index() & 3] }
    }
}

pub struct Ground {
    pub layers: Layers,
    /// Of the nodes after those for standing.
    roles: Vec<Role>,
    pub triggers: Vec<Trigger>,
    pub gates: Vec<Guard>,
    pub forward: Edges,
    pub backward: Edges,
    /// By node for standing: whether a roll can decide how it goes on from there.
    pub chancy: Vec<bool>,
}

/// The maps that a script can draw. The last comes of a roll above its limit.
fn drawn_maps(map: Option<u8>) -> Vec<u8> {
    map.map_or_else(|| (6..=16).chain(33..=42).collect(), |map| vec![map])
}

impl Ground {
    pub fn len(&self) -> usize {
        self.chancy.len() + self.roles.len()
    }

    pub fn role(&self, node: Node) -> Role {
        match node.index().checked_sub(self.chancy.len()) {
            None => Role::Standing(self.layers.view(node)),
            Some(index) => self.roles[index],
        }
    }

    /// `home` is the map of the inn where all the player characters are, if they are in one town.
    pub fn survey(start: &World, home: Option<u8>, reader: &mut Reader<'_>) -> Ground {
        let (atlas, game) = (start.atlas(), start.machine().game());
        let mut layers = Layers { list: Vec::new(), index: [[None; _]; _] };
        layers.add(start.state().era, start.state().screen);
        let mut found: Vec<(Trigger, Vec<View>)> = Vec::new();
        for layer in 0.. {
            let Some(&(era, map)) = layers.list.get(layer) else { break };
            let mut scripts: BTreeMap<u8, Vec<View>> = BTreeMap::new();
            for view in (0..VIEWS).map(|view| layers.view(Node((layer * VIEWS + view) as u32))) {
                let script = game.trigger(map, view.cell & 15, view.cell >> 4, view.facing);
                script.into_iter().for_each(|script| scripts.entry(script).or_default().push(view));
            }
            Facing::ALL
                .into_iter()
                .for_each(|facing| layers.add(era, atlas.map(map).neighbour(facing)));
            layers.add(HOME_ERA, 0);
            for (script, views) in scripts {
                let behaviour = reader.behaviour((map, atlas.map(map).gate()), script, era);
                for &(era, exit) in behaviour.exits.keys() {
                    let maps = match exit {
                        Exit::Stay => vec![map],
                        Exit::To { map, .. } => vec![map],
                        Exit::Drawn(map) => drawn_maps(map),
                        Exit::Inn => (0..INNS.len() as u8).collect(),
                    };
                    maps.into_iter().for_each(|map| layers.add(era, map));
                }
                let only_stays = behaviour.exits.iter().eq([(&(era, Exit::Stay), &Guard::ALWAYS)]);
                if behaviour.is_rough || !behaviour.effects.is_empty() || !only_stays {
                    found.push((Trigger { map, behaviour, nodes: Vec::new() }, views));
                }
            }
        }
        Builder::new(start, home, layers, reader.logic, &found).finish(found)
    }
}

struct Builder<'a> {
    atlas: &'a Atlas,
    logic: &'a mut Logic,
    home: Option<u8>,
    layers: Layers,
    /// By node for standing.
    arrivals: Vec<Node>,
    chancy: Vec<bool>,
    roles: Vec<Role>,
    draws: FxHashMap<(u8, Option<u8>, Facing), Node>,
    /// The flags that scripts can give a cell of a map.
    changes: FxHashMap<(u8, u8), Vec<u8>>,
    gates: Vec<Guard>,
    gate_of: FxHashMap<Guard, Gate>,
    edges: Vec<(Node, Edge)>,
    /// What the party at the start brings against a door.
    might: u32,
}

impl<'a> Builder<'a> {
    fn new(
        start: &'a World,
        home: Option<u8>,
        layers: Layers,
        logic: &'a mut Logic,
        found: &[(Trigger, Vec<View>)],
    ) -> Self {
        let (state, mut changes) = (start.state(), FxHashMap::<_, Vec<u8>>::default());
        for effect in found.iter().flat_map(|(trigger, _)| trigger.behaviour.effects.keys()) {
            if let &Effect::Cell { map, cell, flags } = effect {
                changes.entry((map, cell)).or_default().push(flags);
            }
        }
        for (cell, &flags) in (0..=255).zip(&state.cells) {
            if flags != start.map().cells[usize::from(cell)] {
                changes.entry((state.screen, cell)).or_default().push(flags);
            }
        }
        let wages = logic.has(Measure::Wages);
        let arrivals: Vec<_> = layers.views().map(|(node, _)| node).collect();
        Builder {
            atlas: start.atlas(),
            logic,
            home,
            layers,
            chancy: vec![false; arrivals.len()],
            arrivals,
            roles: Vec::new(),
            draws: Default::default(),
            changes,
            gates: vec![Guard::ALWAYS, Guard::NEVER, Guard::NEVER, Guard::ALWAYS, wages],
            gate_of: [(Guard::ALWAYS, Gate::OPEN), (Guard::NEVER, Gate::SHUT)]
                .into_iter()
                .collect(),
            edges: Vec::new(),
            might: state.party().iter().take(2).map(|member| member.get(Field::MIGHT)).sum(),
        }
    }

    fn finish(mut self, found: Vec<(Trigger, Vec<View>)>) -> Ground {
        let mut triggers = Vec::new();
        for (mut trigger, mut views) in found {
            views.retain(|view| self.flags(view).any(|flags| flags & Map::EVENT != 0));
            for view in views {
                let (node, standing) = (self.add(Role::Arriving(view)), self.standing(view));
                self.arrivals[standing.index()] = node;
                trigger.nodes.push(node);
            }
            triggers.push(trigger);
        }
        for trigger in &triggers {
            trigger.nodes.iter().for_each(|&node| self.link_trigger(node, &trigger.behaviour));
        }
        let views: Vec<_> = self.layers.views().collect();
        views.into_iter().for_each(|(node, view)| self.link_keys(node, view));
        let Builder { layers, roles, gates, edges, chancy, .. } = self;
        let nodes = chancy.len() + roles.len();
        let reversed =
            edges.iter().map(|&(from, edge)| (edge.to, Edge { to: from, ..edge })).collect();
        let (forward, backward) = (Edges::new(nodes, edges), Edges::new(nodes, reversed));
        Ground { layers, roles, triggers, gates, forward, backward, chancy }
    }

    /// Each byte that a cell can have.
    fn flags(&self, view: &View) -> impl Iterator<Item = u8> {
        let changed = self.changes.get(&(view.map, view.cell)).into_iter().flatten().copied();
        changed.chain([self.atlas.map(view.map).cells[usize::from(view.cell)]])
    }

    fn standing(&self, view: View) -> Node {
        self.layers.node(view).expect("the view is of a layer")
    }

    fn add(&mut self, role: Role) -> Node {
        self.roles.push(role);
        Node((self.arrivals.len() + self.roles.len() - 1) as u32)
    }

    fn gate(&mut self, guard: Guard) -> Gate {
        *self.gate_of.entry(guard).or_insert_with(|| {
            self.gates.push(guard);
            Gate(self.gates.len() as u32 - 1)
        })
    }

    fn gate_for(&mut self, measure: Measure, least: u32) -> Gate {
        let guard = self.logic.at_least(measure, least);
        self.gate(guard)
    }

    fn arrive(&mut self, from: Node, to: View, gate: Gate, cost: Cost) {
        let to = self.layers.node(to).map(|node| self.arrivals[node.index()]);
        self.edges.extend(to.map(|to| (from, Edge { to, gate, cost })));
    }

    fn link_trigger(&mut self, node: Node, behaviour: &Behaviour) {
        let Role::Arriving(view) = self.roles[node.index() - self.arrivals.len()] else { return };
        // Its event may have been cleared.
        self.edges.push((node, Edge { to: self.standing(view), gate: Gate::SHUT, cost: FREE }));
        for (&(era, exit), &guard) in &behaviour.exits {
            let (gate, view) = (self.gate(guard), View { era, ..view });
            match exit {
                Exit::Stay => {
                    let to = self.layers.node(view);
                    self.edges.extend(to.map(|to| (node, Edge { to, gate, cost: FREE })));
                }
                Exit::To { map, cell } => self.arrive(node, View { map, cell, ..view }, gate, FREE),
                Exit::Drawn(map) => {
                    let to = self.draw(view, map);
                    self.edges.push((
                        node,
                        Edge { to, gate, cost: cost(if map.is_some() { 60 } else { 200 }, 0) },
                    ));
                    self.mark_around(view);
                }
                Exit::Inn => {
                    for (map, (x, y, facing)) in (0..).zip(INNS) {
                        let elsewhere =
                            if self.home == Some(view.map) { Gate::AWAY } else { Gate::SHUT };
                        let gate = if map == view.map { gate } else { elsewhere };
                        self.arrive(node, View { era, map, cell: y << 4 | x, facing }, gate, FREE);
                    }
                }
            }
        }
    }

    /// The party can wait beside a cell for a better roll.
    fn mark_around(&mut self, view: View) {
        let around = Facing::ALL.map(|way| self.atlas.step(view.map, view.cell, way));
        for (map, cell) in around.into_iter().chain([(view.map, view.cell)]) {
            let nodes =
                Facing::ALL.map(|facing| self.layers.node(View { map, cell, facing, ..view }));
            nodes.into_iter().flatten().for_each(|node| self.chancy[node.index()] = true);
        }
    }

    fn draw(&mut self, view: View, map: Option<u8>) -> Node {
        if let Some(&node) = self.draws.get(&(view.era, map, view.facing)) {
            return node;
        }
        let node = self.add(Role::Drawing);
        self.draws.insert((view.era, map, view.facing), node);
        for map in drawn_maps(map) {
            (0..=255)
                .for_each(|cell| self.arrive(node, View { map, cell, ..view }, Gate::GAMBLE, FREE));
        }
        node
    }

    fn link_keys(&mut self, node: Node, view: View) {
        for quarters in [1, 3] {
            self.arrive(
                node,
                View { facing: view.facing.turned(quarters), ..view },
                Gate::OPEN,
                KEY,
            );
        }
        // Declining a rest scans the cell again.
        if self.arrivals[node.index()] != node {
            self.arrive(node, view, Gate::OPEN, KEY);
        }
        self.link_step(node, view, view.facing);
        self.link_step(node, view, view.facing.turned(2));
        if self.is_trackless(view.map, view.cell) {
            let (cell, lost) =
                (self.atlas.map(view.map).entry_cell(), Cost { usual: None, least: 0 });
            self.arrive(node, View { cell, ..view }, Gate::OPEN, lost);
            self.chancy[node.index()] = true;
        }
        if view.era != HOME_ERA && self.flags(&view).any(|flags| flags & Map::NO_REST == 0) {
            let home = View { era: HOME_ERA, map: 0, cell: self.atlas.map(0).entry_cell(), ..view };
            self.arrive(node, home, Gate::REST, cost(3, 1));
        }
    }

    /// Whether a party without a navigator can get lost there.
    fn is_trackless(&self, map: u8, cell: u8) -> bool {
        let map = self.atlas.map(map);
        map.is_outdoors()
            && !map.is_sea()
            && Terrain::of(map.walls[usize::from(cell)]) == Terrain::Waste
    }

    fn link_step(&mut self, node: Node, view: View, way: Facing) {
        let (map, cell) = self.atlas.step(view.map, view.cell, way);
        let (to, bar) = (View { map, cell, ..view }, Side::bar(way));
        let gate = match self.atlas.barrier(view.map, view.cell, way) {
            None => Gate::OPEN,
            Some(Barrier::Terrain(Terrain::Mountain)) => {
                self.gate_for(Measure::Skill(Skill::MOUNTAINEER.0), 2)
            }
            Some(Barrier::Terrain(Terrain::Forest)) => {
                self.gate_for(Measure::Skill(Skill::PATHFINDER.0), 2)
            }
            Some(Barrier::Terrain(_)) => self.gate_for(Measure::Waterwalk, 1),
            Some(Barrier::Side(Side::Door)) if way == view.facing => {
                self.chancy[node.index()] = true;
                let yields = self.might + 5 >= self.atlas.map(view.map).door_strength().into();
                return self.arrive(node, to, Gate::OPEN, cost(if yields { 2 } else { 4 }, 1));
            }
            Some(Barrier::Side(_)) if self.flags(&view).any(|flags| flags & bar == 0) => {
                self.gate_for(Measure::Passage { map: view.map, cell: view.cell, bar }, 1)
            }
            // Backwards through a door that was opened before, or through what a script has made one.
            Some(Barrier::Side(side)) if side == Side::Door || self.flags(&view).count() > 1 => {
                Gate::SHUT
            }
            Some(Barrier::Side(_)) => return,
        };
        if gate == Gate::OPEN && self.is_trackless(map, cell) {
            let guided = self.gate_for(Measure::Skill(Skill::NAVIGATOR.0), 1);
            self.arrive(node, to, guided, KEY);
            self.arrive(node, to, gate, cost(2, 1));
        } else {
            self.arrive(node, to, gate, KEY);
        }
    }
}
