//! How each state of a search was reached, and making its run again from that.

use super::plan::Explorable;
use crate::input::Input;
use crate::observe::Taps;

/// How many generations a [`Lineage`] keeps. Beyond them it replays from the start.
const GENERATIONS: usize = 12;

/// How many dialogue choices one move can make.
pub const MAX_CHOICES: usize = 4;

/// The state from which another was first reached, and the number of the move.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub parent: u32,
    pub by: u32,
    /// The answers to the questions that the move meets, then zeros.
    pub choices: [u8; MAX_CHOICES],
}

impl Link {
    pub fn chosen(self) -> impl DoubleEndedIterator<Item = Input> {
        self.choices.into_iter().filter(|&choice| choice != 0).map(Input::Choose)
    }
}

pub struct Trail<'a, S> {
    pub start: &'a S,
    inputs: &'a [Input],
    /// By state, in the order found. The start is 0.
    pub links: Vec<Link>,
}

impl<'a, S: Explorable> Trail<'a, S> {
    pub fn new(start: &'a S, inputs: &'a [Input]) -> Self {
        Trail { start, inputs, links: vec![Link::default()] }
    }

    /// Makes a move that was made before.
    #[inline]
    pub fn repeat(&self, link: Link, parent: &S, run: &mut S) {
        run.copy_changed(parent);
        self.inputs_of(link).for_each(|input| _ = run.step(input, &mut Taps::default()));
        run.key(Some(parent));
    }

    fn inputs_of(&self, link: Link) -> impl DoubleEndedIterator<Item = Input> + use<S> {
        link.chosen().chain([self.inputs[link.by as usize]])
    }

    /// The inputs from the start, up to and with this link.
    pub fn route(&self, last: Link) -> Vec<Input> {
        let mut route = Vec::new();
        self.write_route(last, &mut route);
        route
    }

    fn write_route(&self, last: Link, route: &mut Vec<Input>) {
        let earlier = |link: &Link| (link.parent != 0).then(|| self.links[link.parent as usize]);
        route.clear();
        let links = std::iter::successors(Some(last), earlier);
        route.extend(links.flat_map(|link| self.inputs_of(link).rev()));
        route.reverse();
    }
}

/// The runs of one state and its nearest ancestors. States that follow each other share most.
pub struct Lineage<S> {
    /// State and run, the youngest first.
    generations: Vec<(usize, S)>,
    route: Vec<Input>,
}

impl<S: Explorable> Lineage<S> {
    pub fn new() -> Self {
        Lineage { generations: Vec::new(), route: Vec::new() }
    }

    pub fn run_of(&mut self, state: usize, trail: &Trail<'_, S>) -> &S {
        self.make(0, state, trail);
        &self.generations[0].1
    }

    fn make(&mut self, age: usize, state: usize, trail: &Trail<'_, S>) {
        if age == self.generations.len() {
            self.generations.push((0, trail.start.clone()));
        }
        if self.generations[age].0 == state {
            return;
        }
        let link = trail.links[state];
        if state != 0 && age + 1 < GENERATIONS {
            self.make(age + 1, link.parent as usize, trail);
            let (younger, older) = self.generations.split_at_mut(age + 1);
            trail.repeat(link, &older[0].1, &mut younger[age].1);
        } else {
            let run = &mut self.generations[age].1;
            run.clone_from(trail.start);
            if state != 0 {
                trail.write_route(link, &mut self.route);
                self.route.iter().for_each(|&input| _ = run.step(input, &mut Taps::default()));
                run.key(None);
            }
        }
        self.generations[age].0 = state;
    }
}
