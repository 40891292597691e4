//! What is still to be done, if nothing were ever lost again: the relaxed plan (Hoffmann and Nebel).
//!
//! Facts and regions get additive costs, and the cheapest supporters are collected from the goal
//! back. A goal that is out of reach even so is out of reach for good.

use evrecomp_runtime::mm2::world::{Roster, World};
use evrecomp_runtime::mm2::{Field, Member};

use crate::model::effect::Help;
use crate::model::fact::{Measure, character};
use crate::model::ground::{Gate, View};
use crate::model::regions::Border;
use crate::model::{ActionId, FactId, Means, Model, NeedId, Offer};

const FAR: f64 = f64::INFINITY;
/// An action that would have to be repeated more often counts as this many.
const MOST_REPEATS: u32 = 50;

/// What makes one relaxed plan differ from another.
pub struct Leaning {
    /// By action: 1 or more.
    pub weights: Vec<f64>,
    /// Whether to count on coming to a place by a roll.
    pub gambles: bool,
}

pub struct Outlook<'a> {
    model: &'a Model,
    pub gaps: Vec<u32>,
    /// Those for facts that are false.
    pub offers: Vec<Offer>,
    facts: Vec<(f64, Option<usize>)>,
    needs: Vec<f64>,
    gates: Vec<f64>,
    regions: Vec<(f64, Option<Border>)>,
}

/// The relaxed plan.
#[derive(Default)]
pub struct Agenda {
    /// How many actions it has.
    pub length: u32,
    /// The facts that it makes true.
    pub facts: Vec<FactId>,
}

fn repeats(help: Help, gap: u32) -> u32 {
    match help {
        Help::Outright => 1,
        Help::By(amount) => gap.div_ceil(amount.max(1)).min(MOST_REPEATS),
    }
}

impl<'a> Outlook<'a> {
    pub fn new(model: &'a Model, world: &World, leaning: &Leaning) -> Outlook<'a> {
        let gaps: Vec<_> = model.facts.iter().map(|fact| fact.gap(world)).collect();
        let mut outlook = Outlook {
            model,
            offers: model
                .offers
                .iter()
                .filter(|offer| gaps[offer.fact.index()] != 0)
                .copied()
                .collect(),
            facts: gaps.iter().map(|&gap| (if gap == 0 { 0.0 } else { FAR }, None)).collect(),
            gaps,
            needs: vec![FAR; model.needs.len()],
            gates: vec![FAR; model.gates.len()],
            regions: vec![(FAR, None); model.regions.exits.len()],
        };
        outlook.offer_companies(world);
        outlook.needs[NeedId::NOTHING.index()] = 0.0;
        let mut changed = Vec::from_iter(
            model.ground.layers.node(View::of(world)).map(|node| model.regions.of(node)),
        );
        changed.iter().for_each(|&start| outlook.regions[start as usize].0 = 0.0);
        loop {
            outlook.price_needs();
            outlook.price_regions(leaning, &mut changed);
            if !outlook.price_facts(leaning) {
                return outlook;
            }
        }
    }

    /// Adds what another party would make true.
    fn offer_companies(&mut self, world: &World) {
        let (model, party) = (self.model, world.state().party());
        let with = |means: &dyn Fn(Means) -> bool| {
            model.action_ids().filter(|&id| means(model[id].means)).collect::<Vec<_>>()
        };
        let (inns, dismiss) =
            (with(&|means| matches!(means, Means::Inn(_))), with(&|means| means == Means::Dismiss));
        let mut parties: Vec<(Vec<Member>, Vec<ActionId>, NeedId)> = Vec::new();
        for member in (0..Roster::COUNT).filter_map(|number| character(world, number)) {
            let (absent, town) =
                (world.benched(member.roster).is_some(), member.get(Field::TOWN) as u8);
            let theirs =
                |inn: &ActionId| !absent || model[*inn].means == Means::Inn(town.wrapping_sub(1));
            let inns: Vec<_> = inns.iter().copied().filter(theirs).collect();
            if inns.is_empty() {
                continue;
            }
            let others = party.iter().filter(|other| other.roster != member.roster).copied();
            let free = model.freedom[usize::from(member.roster)];
            parties.push((
                [member].into_iter().chain(others.clone()).take(8).collect(),
                inns.clone(),
                free,
            ));
            if !member.is_hireling() {
                parties.push((vec![member], inns, free));
            } else if !absent && party.len() > 1 {
                parties.push((others.collect(), dismiss.clone(), NeedId::NOTHING));
            }
        }
        // Dismissing one hireling may not be enough, as for the wages of a rest.
        let players: Vec<_> =
            party.iter().filter(|member| !member.is_hireling()).copied().collect();
        if !players.is_empty() && players.len() + 1 < party.len() {
            parties.push((players, dismiss, NeedId::NOTHING));
        }
        let open = model.fact_ids().filter(|&id| {
            self.gaps[id.index()] != 0 && model[id].test.measure.depends_on_company()
        });
        for fact in open {
            let gap = self.gaps[fact.index()];
            for (party, actions, need) in &parties {
                if let gain @ 1.. = gap.saturating_sub(model[fact].gap_with(world, party)) {
                    // The same character cannot join twice, but another may have the same skill.
                    let is_skill = matches!(model[fact].test.measure, Measure::Skill(_));
                    let offer = |&action| Offer { action, fact, help: Help::By(gain), need: *need };
                    self.offers
                        .extend(actions.iter().filter(|_| gain == gap || is_skill).map(offer));
                }
            }
        }
    }

    fn way_cost(&self, (fact, rest): (Option<FactId>, NeedId)) -> f64 {
        fact.map_or(0.0, |fact| self.facts[fact.index()].0) + self.needs[rest.index()]
    }

    fn price_needs(&mut self) {
        for (index, &[one, other]) in self.model.needs.iter().enumerate().skip(2) {
            self.needs[index] = self.way_cost(one).min(self.way_cost(other));
        }
    }

    fn price_regions(&mut self, leaning: &Leaning, changed: &mut Vec<u32>) {
        let model = self.model;
        for (gate, need) in (0..).map(Gate).zip(&model.gates) {
            let cost = if gate == Gate::GAMBLE && !leaning.gambles {
                FAR
            } else {
                self.needs[need.index()]
            };
            if cost < std::mem::replace(&mut self.gates[gate.index()], cost) && gate != Gate::OPEN {
                model.regions.gated[gate.index()]
                    .iter()
                    .for_each(|&border| self.cross(border, changed));
            }
        }
        let mut next = 0;
        while let Some(&region) = changed.get(next) {
            model.regions.exits[region as usize]
                .iter()
                .for_each(|&border| self.cross(border, changed));
            next += 1;
        }
        changed.clear();
    }

    fn cross(&mut self, border: Border, changed: &mut Vec<u32>) {
        // A gate is paid for once, however many cells of a mountain lie behind each other.
        let (cost, last) = self.regions[border.from as usize];
        let is_paid = last.is_some_and(|last| last.gate == border.gate);
        let cost = cost + if is_paid { 0.0 } else { self.gates[border.gate.index()] };
        if cost < self.regions[border.to as usize].0 {
            self.regions[border.to as usize] = (cost, Some(border));
            changed.push(border.to);
        }
    }

    /// The cheapest region of an action's site.
    fn site(&self, action: ActionId) -> Option<(f64, u32)> {
        let regions = self.model[self.model[action].site?].regions.iter();
        let cheapest = regions
            .map(|&region| (self.regions[region as usize].0, region))
            .min_by(|a, b| a.0.total_cmp(&b.0));
        Some(cheapest.unwrap_or((FAR, 0)))
    }

    /// What must be done before an action.
    pub fn delay(&self, action: ActionId) -> f64 {
        self.needs[self.model[action].need.index()] + self.site(action).map_or(0.0, |site| site.0)
    }

    pub fn cost(&self, offer: &Offer, leaning: &Leaning) -> f64 {
        let own = leaning.weights[offer.action.index()]
            * f64::from(repeats(offer.help, self.gaps[offer.fact.index()]));
        own + self.needs[offer.need.index()] + self.delay(offer.action)
    }

    fn price_facts(&mut self, leaning: &Leaning) -> bool {
        let mut changed = false;
        for (index, offer) in self.offers.iter().enumerate() {
            let cost = self.cost(offer, leaning);
            if cost < self.facts[offer.fact.index()].0 {
                (self.facts[offer.fact.index()], changed) = ((cost, Some(index)), true);
            }
        }
        changed
    }

    pub fn is_ready(&self, offer: &Offer) -> bool {
        self.needs[offer.need.index()] == 0.0 && self.delay(offer.action) == 0.0
    }

    pub fn fact_cost(&self, fact: FactId) -> f64 {
        self.facts[fact.index()].0
    }

    pub fn can_meet(&self, need: NeedId) -> bool {
        self.needs[need.index()] < FAR
    }

    pub fn can_reach(&self, region: u32) -> bool {
        self.regions[region as usize].0 < FAR
    }

    /// `None` if the need cannot be met.
    pub fn agenda(&self, goal: NeedId) -> Option<Agenda> {
        let model = self.model;
        let (mut agenda, mut open) =
            (Agenda::default(), vec![Some(goal).filter(|&goal| self.can_meet(goal))?]);
        let (mut met, mut crossed) =
            (vec![false; self.needs.len()], vec![false; self.regions.len()]);
        let mut counts = vec![0; model.actions.len()];
        while let Some(need) = open.pop() {
            if self.needs[need.index()] == 0.0 || std::mem::replace(&mut met[need.index()], true) {
                continue;
            }
            let [one, other] = model[need];
            let (fact, rest) = if self.way_cost(one) <= self.way_cost(other) { one } else { other };
            open.push(rest);
            let Some(fact) = fact.filter(|fact| !agenda.facts.contains(fact)) else { continue };
            let Some(offer) = self.facts[fact.index()].1.map(|index| self.offers[index]) else {
                continue;
            };
            agenda.facts.push(fact);
            open.extend([offer.need, model[offer.action].need]);
            // A place is lost with the next step, so leaving it is no setback.
            if !matches!(model[fact].test.measure, Measure::Area(_)) {
                let count = &mut counts[offer.action.index()];
                *count = repeats(offer.help, self.gaps[fact.index()]).max(*count);
            }
            let mut region = self.site(offer.action).map(|site| site.1);
            while let Some(border) = region
                .filter(|&at| !std::mem::replace(&mut crossed[at as usize], true))
                .and_then(|at| self.regions[at as usize].1)
            {
                open.push(model.gates[border.gate.index()]);
                region = Some(border.from);
            }
        }
        agenda.length = counts.iter().sum();
        Some(agenda)
    }
}
