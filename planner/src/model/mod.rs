//! What can matter for a goal, worked out once from the scripts and the maps.
//!
//! It begins with the facts in the goal and on the ground's edges. Whatever can make one of them
//! true is an action, and the facts that an action needs matter in turn. Nothing else is planned for.

pub mod effect;
pub mod fact;
mod goal;
pub mod ground;
mod logic;
pub mod regions;
mod scripts;

use std::collections::BTreeSet;

use effect::{Effect, Help};
use evrecomp::games::mm2::decode::Record;
use evrecomp_headless::Word;
use evrecomp_headless::expr::Expr;
use evrecomp_runtime::mm2::world::{Cast, INNS, PASSWORD, Roster, SPELLS, World};
use evrecomp_runtime::mm2::{Field, Member, RecordId};
use fact::{Area, Fact, Measure, Whose, character};
use ground::{Ground, Node};
use logic::{Guard, Logic};
use regions::Regions;
use rustc_hash::FxHashMap;
use scripts::{Exit, Reader};

macro_rules! ids {
    ($($name:ident $table:ident $type:ty),+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$name> for Model {
            type Output = $type;

            fn index(&self, id: $name) -> &$type {
                &self.$table[id.index()]
            }
        }
    )+};
}

ids!(FactId facts Fact, NeedId needs Need, SiteId sites Site, ActionId actions Action);

/// Met in either of two ways, each a fact and an earlier need.
pub type Need = [(Option<FactId>, NeedId); 2];

impl NeedId {
    pub const NEVER: NeedId = NeedId(0);
    pub const NOTHING: NeedId = NeedId(1);
}

/// Where an action can be done.
pub struct Site {
    pub nodes: Vec<Node>,
    pub regions: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Means {
    /// Coming to the site, with the right answers and perhaps a search.
    Visit,
    /// Forming a party at the inn of this map.
    Inn(u8),
    Dismiss,
    Cast(Cast),
    Rest,
}

pub struct Action {
    pub means: Means,
    pub site: Option<SiteId>,
    pub need: NeedId,
}

/// An action that can make a fact true.
#[derive(Clone, Copy, Debug)]
pub struct Offer {
    pub action: ActionId,
    pub fact: FactId,
    pub help: Help,
    /// What it needs besides the action's own need.
    pub need: NeedId,
}

pub struct Model {
    pub ground: Ground,
    pub regions: Regions,
    pub facts: Vec<Fact>,
    pub needs: Vec<Need>,
    pub sites: Vec<Site>,
    pub actions: Vec<Action>,
    /// Those of inns and of dismissing depend on the characters, and are not among them.
    pub offers: Vec<Offer>,
    /// By gate.
    pub gates: Vec<NeedId>,
    /// By roster number: what it takes to be allowed to join.
    pub freedom: Vec<NeedId>,
    pub goal: NeedId,
    /// That the first member is a hireling. New items go there, and can be sent away with it.
    pub porter: NeedId,
    /// The goal is false outside this.
    pub area: Area,
    /// The inn at which all player characters are at the start, if there is one.
    pub home: Option<u8>,
    /// The lines worth typing. The first is wrong.
    pub words: Vec<Word>,
}

/// The map of the inn where all the player characters have last signed in, if that is one.
pub fn home(world: &World) -> Option<u8> {
    let players = (0..Roster::FIRST_HIRELING).filter_map(|number| character(world, number));
    let towns: BTreeSet<_> =
        players.map(|member| member.get(Field::TOWN) as u8).filter(|&town| town != 0).collect();
    towns.first().filter(|_| towns.len() == 1).map(|town| town - 1)
}

impl Model {
    /// `sources` are the 71 records of the game that `start` runs.
    pub fn derive(sources: &[&[u8]], start: &World, goal: &Expr) -> Model {
        let game = start.machine().game();
        let parse = |id: RecordId| {
            Record::parse_as(sources.get(usize::from(id.0))?, id.into(), game.release(id))
        };
        let records: Vec<_> = RecordId::all().map(parse).collect();
        let (mut logic, mut words) = (Logic::default(), BTreeSet::from_iter(Word::new(PASSWORD)));
        // The goal comes first, so that no limit of the logic can touch it.
        let (wanted, home) = (goal::guard(goal, &mut logic), home(start));
        let ground = Ground::survey(
            start,
            home,
            &mut Reader { records: &records, logic: &mut logic, words: &mut words },
        );
        let wrong = (0..)
            .filter_map(|number: u32| Word::new(&format!("X{number}")))
            .find(|word| !words.contains(word));
        let model = Model {
            regions: Regions::new(&ground),
            ground,
            facts: Vec::new(),
            needs: vec![[(None, NeedId::NEVER); 2], [(None, NeedId::NOTHING); 2]],
            sites: Vec::new(),
            actions: Vec::new(),
            offers: Vec::new(),
            gates: Vec::new(),
            freedom: Vec::new(),
            goal: NeedId::NEVER,
            porter: NeedId::NEVER,
            area: goal::area(goal),
            home,
            words: wrong.into_iter().chain(words).collect(),
        };
        let (facts, needs, sites, actions) = Default::default();
        Slicer { model, logic, start, facts, needs, sites, actions }.work_back(wanted)
    }

    pub fn meets(&self, need: NeedId, world: &World) -> bool {
        let mut failed = Vec::new();
        self.meets_unless(need, world, &mut failed)
    }

    /// Needs share their parts, so those that have `failed` are remembered.
    fn meets_unless(&self, need: NeedId, world: &World, failed: &mut Vec<NeedId>) -> bool {
        if need <= NeedId::NOTHING || failed.contains(&need) {
            return need == NeedId::NOTHING;
        }
        let ways = self[need];
        let met = ways.iter().any(|&(fact, rest)| {
            rest != NeedId::NEVER
                && fact.is_none_or(|fact| self[fact].gap(world) == 0)
                && self.meets_unless(rest, world, failed)
        });
        if !met && ways.iter().any(|way| way.1 > NeedId::NOTHING) {
            failed.push(need);
        }
        met
    }

    pub fn offers_of(&self, fact: FactId) -> &[Offer] {
        let before = |id: u32| self.offers.partition_point(|offer| offer.fact.0 < id);
        &self.offers[before(fact.0)..before(fact.0 + 1)]
    }

    pub fn action_ids(&self) -> impl Iterator<Item = ActionId> + use<> {
        (0..self.actions.len() as u32).map(ActionId)
    }

    pub fn fact_ids(&self) -> impl Iterator<Item = FactId> + use<> {
        (0..self.facts.len() as u32).map(FactId)
    }
}

struct Slicer<'a> {
    model: Model,
    logic: Logic,
    start: &'a World,
    facts: FxHashMap<Fact, FactId>,
    needs: FxHashMap<Guard, NeedId>,
    /// By trigger.
    sites: FxHashMap<usize, SiteId>,
    actions: FxHashMap<(SiteId, Guard), ActionId>,
}

impl Slicer<'_> {
    fn work_back(mut self, goal: Guard) -> Model {
        self.model.goal = self.need(goal);
        let first = Measure::Roster { whose: Whose::Member(1), mask: 0x80, flagged: true };
        let porter = self.logic.has(first);
        self.model.porter = self.need(porter);
        self.model.gates =
            self.model.ground.gates.clone().into_iter().map(|guard| self.need(guard)).collect();
        for number in 0..Roster::COUNT {
            let flag = number.checked_sub(Roster::FIRST_HIRELING);
            let guard = flag.map_or(Guard::ALWAYS, |id| self.logic.has(Measure::Variable(id)));
            let need = self.need(guard);
            self.model.freedom.push(need);
        }
        for index in 0..self.model.ground.triggers.len() {
            let trigger = &self.model.ground.triggers[index];
            let inn = trigger.behaviour.exits.iter().find(|(exit, _)| exit.1 == Exit::Inn);
            if let Some((_, &guard)) = inn.filter(|_| usize::from(trigger.map) < INNS.len()) {
                let (means, site) = (Means::Inn(trigger.map), self.site_of(index));
                self.action(means, Some(site), guard);
            }
        }
        self.action(Means::Dismiss, None, Guard::ALWAYS);
        let wages = self.logic.has(Measure::Wages);
        let rest = self.action(Means::Rest, None, wages);
        // The list grows as this goes through it.
        for id in (0..).map(FactId) {
            let Some(&fact) = self.model.facts.get(id.index()) else { break };
            self.offer_triggers(id, fact);
            self.offer_spells(id, fact);
            if self.rest_helps(fact) {
                self.offer(rest, id, Help::Outright);
            }
            if let Measure::Area(area) = fact.test.measure {
                let views = self.model.ground.layers.views();
                let inside = views.filter(|(_, view)| {
                    area.contains(view.era, view.map, view.cell) == fact.passes
                });
                let site = self.site(inside.map(|(node, _)| node).collect());
                let action = self.action(Means::Visit, Some(site), Guard::ALWAYS);
                self.offer(action, id, Help::Outright);
            }
        }
        self.model
    }

    fn need(&mut self, guard: Guard) -> NeedId {
        let Some((test, branches)) = self.logic.node(guard) else {
            return if guard == Guard::ALWAYS { NeedId::NOTHING } else { NeedId::NEVER };
        };
        if let Some(&known) = self.needs.get(&guard) {
            return known;
        }
        let ways = [1, 0].map(|outcome| {
            // If what is left is enough whatever the test says, the outcome is not needed.
            let matters = !self.logic.implies(branches[outcome], branches[1 - outcome]);
            let fact = matters.then(|| self.fact(Fact { test, passes: outcome == 1 }));
            (fact, self.need(branches[outcome]))
        });
        let id = NeedId(self.model.needs.len() as u32);
        self.model.needs.push(ways);
        self.needs.insert(guard, id);
        id
    }

    fn fact(&mut self, fact: Fact) -> FactId {
        *self.facts.entry(fact).or_insert_with(|| {
            self.model.facts.push(fact);
            FactId(self.model.facts.len() as u32 - 1)
        })
    }

    fn site(&mut self, nodes: Vec<Node>) -> SiteId {
        self.model.sites.push(Site { regions: self.model.regions.of_all(&nodes), nodes });
        SiteId(self.model.sites.len() as u32 - 1)
    }

    fn site_of(&mut self, trigger: usize) -> SiteId {
        let known = self.sites.get(&trigger).copied();
        let site =
            known.unwrap_or_else(|| self.site(self.model.ground.triggers[trigger].nodes.clone()));
        *self.sites.entry(trigger).or_insert(site)
    }

    fn action(&mut self, means: Means, site: Option<SiteId>, guard: Guard) -> ActionId {
        let need = self.need(guard);
        self.model.actions.push(Action { means, site, need });
        ActionId(self.model.actions.len() as u32 - 1)
    }

    fn offer(&mut self, action: ActionId, fact: FactId, help: Help) {
        self.model.offers.push(Offer { action, fact, help, need: NeedId::NOTHING });
    }

    fn offer_triggers(&mut self, id: FactId, fact: Fact) {
        for index in 0..self.model.ground.triggers.len() {
            let (mut any, mut best) = (Guard::NEVER, None);
            let trigger = &self.model.ground.triggers[index];
            for (effect, &guard) in
                trigger.behaviour.effects.iter().filter(|(_, guard)| **guard != Guard::NEVER)
            {
                let Some(help) = effect.helps(&fact) else { continue };
                any = self.logic.or(any, guard);
                // Of several sums, only the least is sure.
                best = Some(match (best, help) {
                    (Some(Help::By(a)), Help::By(b)) => Help::By(a.min(b)),
                    (Some(Help::By(a)), _) => Help::By(a),
                    _ => help,
                });
            }
            if let Some(help) = best.filter(|_| !trigger.nodes.is_empty()) {
                let site = self.site_of(index);
                let known = self.actions.get(&(site, any)).copied();
                let action = known.unwrap_or_else(|| self.action(Means::Visit, Some(site), any));
                self.actions.insert((site, any), action);
                self.offer(action, id, help);
            }
        }
    }

    fn offer_spells(&mut self, id: FactId, fact: Fact) {
        for cast in SPELLS {
            let effect =
                cast.sets.map_or(Effect::Waterwalk, |set| Effect::Variable { id: set.0, value: 1 });
            if effect.helps(&fact).is_some() {
                let characters =
                    (0..Roster::COUNT).filter_map(|number| character(self.start, number));
                let guard = characters.fold(Guard::NEVER, |any, member| {
                    let able = self.can_cast(member, cast);
                    self.logic.or(any, able)
                });
                let action = self.action(Means::Cast(cast), None, guard);
                self.offer(action, id, Help::Outright);
            }
        }
    }

    fn can_cast(&mut self, mut member: Member, cast: Cast) -> Guard {
        let ((_, level, number), known) = (cast.spell.place(), cast.spell.bit());
        member.record[usize::from(known.byte)] |= known.mask;
        if member.spell(level, number) != Some(cast.spell)
            || member.get(Field::BASE_SPELL_LEVEL) == 0
        {
            return Guard::NEVER;
        }
        let whose = Whose::Character(member.roster);
        let byte = |byte, mask| Measure::Byte { whose, byte, mask };
        let amount = |Field { base, width, .. }| Measure::Number { whose, base, width };
        let needs = [
            (Measure::Present(member.roster), 1),
            (byte(known.byte, known.mask), 1),
            (byte(Field::SPELL_LEVEL.byte, 0xFF), level),
            (amount(Field::SPELL_POINTS), cast.points),
            (amount(Field::GEMS), cast.gems),
        ];
        let awake = self.logic.within(byte(Field::STATUS.byte, 0xFF), 0, 0x0F);
        needs.into_iter().fold(awake, |all, (measure, least)| {
            let part = self.logic.at_least(measure, least.into());
            self.logic.and(all, part)
        })
    }

    fn rest_helps(&self, fact: Fact) -> bool {
        let most = |whose, field| {
            let meant = |member: &Member| !matches!(whose, Whose::Character(number) if number != member.roster);
            let characters = (0..Roster::COUNT).filter_map(|number| character(self.start, number));
            characters.filter(meant).map(|member| member.get(field)).max().unwrap_or(0)
        };
        let reaches = |most: u32| fact.passes && fact.test.low <= most;
        match fact.test.measure {
            Measure::Day { .. } | Measure::Unknown => true,
            Measure::Stamina => reaches(most(Whose::Party, Field::BASE_MAX_HIT_POINTS)),
            Measure::Byte { byte, .. } if byte == Field::STATUS.byte => fact.gains_by(false),
            Measure::Number { whose, base, .. } if base == Field::SPELL_POINTS.base => {
                reaches(most(whose, Field::MAX_SPELL_POINTS))
            }
            Measure::Waterwalk => !fact.passes,
            Measure::Variable(id) => {
                !fact.passes && SPELLS.iter().any(|cast| cast.sets.is_some_and(|set| set.0 == id))
            }
            _ => false,
        }
    }
}
