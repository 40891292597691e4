//! A plan is a list of stops. The walks between them are worked out when it is tried.

use evrecomp_runtime::mm2::world::World;

use super::company::Company;
use super::keys::{AtInn, Outcome};
use crate::model::{ActionId, FactId, Means, Model};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Stop {
    pub action: ActionId,
    pub aim: Aim,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aim {
    /// To come nearer to a fact. Of the answers that do, such as members, this many are passed over.
    Fact(FactId, u8),
    Form(Company),
    /// A roster number.
    Dismiss(u8),
}

/// A stop, as it is judged from the state before it.
pub struct Errand<'a> {
    model: &'a Model,
    aim: Aim,
    gap: u32,
    pub inn: AtInn,
}

impl Stop {
    /// `None` if there is nothing left to do.
    pub fn errand<'a>(self, model: &'a Model, world: &World) -> Option<Errand<'a>> {
        let inn = match (model[self.action].means, self.aim) {
            (Means::Inn(map), Aim::Form(company)) => AtInn::Form(map, company),
            _ => AtInn::Keep,
        };
        let errand = Errand { model, aim: self.aim, gap: 0, inn };
        Some(Errand { gap: errand.gap(world), ..errand }).filter(|errand| errand.gap != 0)
    }
}

impl Errand<'_> {
    fn gap(&self, world: &World) -> u32 {
        match self.aim {
            Aim::Fact(fact, _) => self.model[fact].gap(world),
            Aim::Form(_) => 1,
            Aim::Dismiss(number) => world.benched(number).is_none().into(),
        }
    }

    pub fn is_done(&self, outcome: &Outcome<'_>) -> bool {
        outcome.formed || self.gap(outcome.world) < self.gap
    }

    /// How many outcomes that do it are passed over, if there are that many more.
    pub fn passes_over(&self) -> usize {
        if let Aim::Fact(_, count) = self.aim { count.into() } else { 0 }
    }
}

/// Whether someone has died, which no plan is let to bring about by the way.
pub fn has_loss(before: &World, after: &World) -> bool {
    let dead = |world: &World| {
        world.state().party().iter().filter(|member| member.status() >= 0x80).count()
    };
    let now = dead(after);
    now > 0 && now > dead(before)
}
