//! The parties that can be formed at an inn.

use evrecomp_headless::Input;
use evrecomp_runtime::mm2::Member;
use evrecomp_runtime::mm2::world::{INNS, Roster, World};

use crate::model::fact::{Fact, character};

/// The most characters of one town whose every order is tried. Seven have 13,699.
const MOST_PERMUTED: usize = 7;

/// A town, 1-5, and roster numbers in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Company {
    pub town: u8,
    size: u8,
    numbers: [u8; 8],
}

fn is_player(number: &u8) -> bool {
    *number < Roster::FIRST_HIRELING
}

fn party(world: &World) -> Vec<u8> {
    world.state().party().iter().map(|member| member.roster).collect()
}

/// Who waits in a town, apart from the party.
pub fn waiting(world: &World, town: u8) -> impl Iterator<Item = u8> + '_ {
    (0..Roster::COUNT)
        .filter(move |&number| world.is_for_hire(number, town) && world.benched(number).is_some())
}

impl Company {
    /// As many of these as a party can hold.
    pub fn new(town: u8, numbers: impl IntoIterator<Item = u8>) -> Company {
        let mut company = Company { town, ..Company::default() };
        for number in numbers {
            let players = company.numbers().iter().filter(|number| is_player(number)).count();
            // The last place is kept for a player character, if there is none yet.
            let fits =
                if is_player(&number) { players < 6 } else { players > 0 || company.size < 7 };
            if fits && company.size < 8 && !company.numbers().contains(&number) {
                (company.numbers[usize::from(company.size)], company.size) =
                    (number, company.size + 1);
            }
        }
        company
    }

    pub fn numbers(&self) -> &[u8] {
        &self.numbers[..self.size.into()]
    }

    fn can_leave(&self) -> bool {
        self.numbers().iter().any(is_player)
    }

    pub fn members(&self, world: &World) -> Vec<Member> {
        self.numbers().iter().filter_map(|&number| character(world, number)).collect()
    }

    /// What to answer in the inn's menu, without those who are not to be had. Nothing but a
    /// refused input if no party is left.
    pub fn answers(&self, world: &World) -> Vec<Input> {
        let Some((town, present)) = world.lobby() else { return Vec::new() };
        let available =
            self.numbers().iter().copied().filter(|&number| world.is_for_hire(number, self.town));
        let (wanted, mut answers, mut kept) = (Company::new(self.town, available), Vec::new(), 0);
        if !wanted.can_leave() {
            return vec![Input::Cancel];
        }
        answers.extend((town != self.town).then_some(Input::Town(self.town)));
        // Those who join go to the end, so only the beginning of the new order can stay.
        for &number in present.iter().filter(|_| town == self.town) {
            match wanted.numbers().get(kept) == Some(&number) {
                true => kept += 1,
                false => answers.push(Input::Toggle(number)),
            }
        }
        answers.extend(wanted.numbers()[kept..].iter().copied().map(Input::Toggle));
        answers.push(Input::Leave);
        answers
    }

    /// At an inn's menu: every party of every town, unless there are too many.
    pub fn every(world: &World) -> Option<Vec<Company>> {
        let mut all = Vec::new();
        for town in 1..=INNS.len() as u8 {
            let available: Vec<_> =
                (0..Roster::COUNT).filter(|&number| world.is_for_hire(number, town)).collect();
            if available.iter().any(is_player) && available.len() > MOST_PERMUTED {
                return None;
            }
            let mut open =
                Vec::from_iter(available.iter().any(is_player).then(|| Company::new(town, [])));
            while let Some(company) = open.pop() {
                let longer = available.iter().map(|&next| {
                    Company::new(town, company.numbers().iter().copied().chain([next]))
                });
                open.extend(longer.filter(|longer| longer.size > company.size));
                all.extend(Some(company).filter(Company::can_leave));
            }
        }
        Some(all)
    }

    /// The changes that are likely to matter, at the inn of `town`: one more or fewer, another in
    /// front, one alone, and everyone. With `fact`, also as many as can come if it is to hold.
    pub fn options(world: &World, town: u8, fact: Option<&Fact>) -> Vec<Company> {
        let party = party(world);
        let everyone: Vec<_> = party.iter().copied().chain(waiting(world, town)).collect();
        let (players, hirelings): (Vec<u8>, Vec<u8>) =
            everyone.iter().copied().partition(is_player);
        let mut lists = vec![[&hirelings[..], &players].concat(), everyone.clone()];
        for &one in &everyone {
            lists.extend([[&[one], &party[..]].concat(), [&party[..], &[one]].concat()]);
            lists.push(party.iter().copied().filter(|&other| other != one).collect());
            lists.extend([vec![one], [&hirelings[..], &[one]].concat()]);
        }
        let mut options: Vec<_> = lists.into_iter().map(|list| Company::new(town, list)).collect();
        for other in (1..=INNS.len() as u8).filter(|&other| other != town) {
            options.push(Company::new(other, waiting(world, other)));
        }
        options.retain(|option| option.can_leave() && option.numbers() != party);
        if let Some(fact) = fact {
            let gap = |option: &Company| fact.gap_with(world, &option.members(world));
            options.retain(|option| gap(option) < fact.gap(world));
            let grow = |least: &Company| {
                everyone.iter().fold(*least, |so_far, &next| {
                    let more = Company::new(town, so_far.numbers().iter().copied().chain([next]));
                    if gap(&more) <= gap(&so_far) { more } else { so_far }
                })
            };
            let grown: Vec<_> = options
                .iter()
                .filter(|option| option.town == town && option.size == 1)
                .map(grow)
                .collect();
            options.extend(grown);
        }
        options.sort_unstable();
        options.dedup();
        options
    }
}
