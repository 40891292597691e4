//! Why a goal is out of reach: a chain of needs, down to one that nothing meets.

use crate::model::ground::Role;
use crate::model::{FactId, Means, Model, NeedId, SiteId};
use crate::names::Names;
use crate::search::outlook::Outlook;

/// The chain is cut after this many needs.
const LONGEST: usize = 6;

pub fn explain(model: &Model, outlook: &Outlook<'_>, names: Names<'_>) -> String {
    let (mut text, mut told, mut need) = (String::from("the goal"), Vec::new(), model.goal);
    while told.len() < LONGEST {
        let Some(fact) = missing(model, outlook, need) else { return text + " can never hold" };
        text += &format!(" needs {}", model[fact].describe(names));
        if told.contains(&fact) {
            return text + " again";
        }
        told.push(fact);
        let offers = outlook.offers.iter().filter(|offer| offer.fact == fact);
        let is_near = |site: Option<SiteId>| {
            site.is_none_or(|site| model[site].regions.iter().any(|&at| outlook.can_reach(at)))
        };
        let Some(offer) = offers.max_by_key(|offer| is_near(model[offer.action].site)) else {
            return text + ", which nothing that the party can come to brings about";
        };
        let action = &model[offer.action];
        let source = match (action.means, action.site) {
            (Means::Cast(cast), _) => format!("the spell {}", cast.name),
            (Means::Rest, _) => "a rest".into(),
            (Means::Inn(map), _) => format!("the inn on map {map}"),
            (_, site) => match site
                .and_then(|site| model[site].nodes.first())
                .map(|&node| model.ground.role(node))
            {
                Some(Role::Arriving(view)) => format!(
                    "the trigger on map {} at {},{}",
                    view.map,
                    view.cell & 15,
                    view.cell >> 4
                ),
                _ => "the way there".into(),
            },
        };
        need = match action.site.filter(|&site| !is_near(Some(site))) {
            None if outlook.can_meet(action.need) => offer.need,
            None => action.need,
            Some(site) => match barrier(model, outlook, site) {
                Some(need) => need,
                None if source == "the way there" => return text + ", to which no way leads",
                None => return text + &format!(", from {source}, to which no way leads"),
            },
        };
        text += &format!("; for that, {source}");
    }
    text + " needs more that cannot be had"
}

/// A fact out of reach on the first way to meet a need.
fn missing(model: &Model, outlook: &Outlook<'_>, mut need: NeedId) -> Option<FactId> {
    loop {
        let ways =
            model[need].into_iter().filter(|way| way.1 != NeedId::NEVER && need != NeedId::NOTHING);
        match ways.max_by_key(|way| {
            (way.0.is_some_and(|fact| outlook.fact_cost(fact).is_finite()), outlook.can_meet(way.1))
        })? {
            (Some(fact), _) if outlook.fact_cost(fact).is_infinite() => return Some(fact),
            (_, rest) => need = rest,
        }
    }
}

/// The need of the gate at which the way from what can be reached to a site ends.
fn barrier(model: &Model, outlook: &Outlook<'_>, site: SiteId) -> Option<NeedId> {
    let mut entries = vec![Vec::new(); model.regions.exits.len()];
    model
        .regions
        .exits
        .iter()
        .flatten()
        .for_each(|border| entries[border.to as usize].push(border));
    let (mut open, mut next) = (model[site].regions.clone(), 0);
    while let Some(&region) = open.get(next) {
        for border in std::mem::take(&mut entries[region as usize]) {
            match outlook.can_reach(border.from) {
                true => return Some(model.gates[border.gate.index()]),
                false => open.push(border.from),
            }
        }
        next += 1;
    }
    None
}
