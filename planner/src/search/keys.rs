//! Every way in which one key press can end, on the real world.

use evrecomp_headless::games::mm2::apply;
use evrecomp_headless::{Input, Word};
use evrecomp_runtime::mm2::world::*;
use evrecomp_runtime::mm2::{Field, Host, Random, TextStyle};

use super::company::Company;

/// A key, with the answers to what the engine itself asks about it.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    pub key: Key,
    given: [Option<Input>; 3],
}

impl Press {
    pub const fn of(key: Key) -> Press {
        Press { key, given: [None; 3] }
    }

    pub const STEPS: [Press; 4] = [
        Press::of(Key::Forward),
        Press::of(Key::Back),
        Press::of(Key::Left),
        Press::of(Key::Right),
    ];

    const fn with(key: Key, answer: Input) -> Press {
        Press { key, given: [Some(answer), None, None] }
    }

    /// A rest that is refused or declined still has the cell scanned again.
    pub fn rest(world: &World, sleep: bool) -> Press {
        match world.state().here & Map::NO_REST {
            0 => Press::with(Key::Rest, if sleep { Input::Yes } else { Input::No }),
            _ => Press::of(Key::Rest),
        }
    }

    /// If a locked door is ahead: bashing it, and picking it with the best thief.
    pub fn at_door(world: &World) -> impl Iterator<Item = Press> + use<> {
        let locked = world.obstacle() == Some(Message::Locked);
        let awake = (1..)
            .zip(world.state().party())
            .filter(|(_, member)| locked && member.status() & 0xF0 == 0);
        let thief = awake.max_by_key(|(_, member)| member.get(Field::THIEVERY));
        let unlock = thief.map(|(number, _)| Press::with(Key::Unlock, Input::Member(number)));
        locked.then_some(Press::of(Key::Bash)).into_iter().chain(unlock)
    }

    pub fn casts(world: &World, cast: Cast) -> impl Iterator<Item = Press> + '_ {
        let (_, level, number) = cast.spell.place();
        let casters = (1..).zip(world.state().party()).filter(move |(_, member)| {
            member.status() & 0xF0 == 0
                && member.get(Field::BASE_SPELL_LEVEL) != 0
                && member.get(Field::SPELL_LEVEL) >= level.into()
                && member.spell(level, number) == Some(cast.spell)
        });
        casters.map(move |(caster, _)| Press {
            key: Key::Cast,
            given: [Input::Member(caster), Input::Number(level), Input::Number(number)].map(Some),
        })
    }

    /// With each hireling's roster number.
    pub fn dismissals(world: &World) -> impl Iterator<Item = (u8, Press)> + '_ {
        let hirelings = (1..).zip(world.state().party()).filter(|(_, member)| member.is_hireling());
        hirelings.map(|(number, member)| {
            (member.roster, Press::with(Key::Dismiss, Input::Member(number)))
        })
    }

    /// All that can lead to different states. The other keys do what Space does, or nothing.
    pub fn all(world: &World) -> Vec<Press> {
        let mut presses = Vec::from(Press::STEPS);
        presses.extend([Key::Space, Key::Bash, Key::Search].map(Press::of));
        presses.extend([true, false].map(|sleep| Press::rest(world, sleep)));
        if world.obstacle() == Some(Message::Locked) {
            let awake =
                (1..).zip(world.state().party()).filter(|(_, member)| member.status() & 0xF0 == 0);
            presses
                .extend(awake.map(|(number, _)| Press::with(Key::Unlock, Input::Member(number))));
        }
        presses.extend(SPELLS.into_iter().flat_map(|cast| Press::casts(world, cast)));
        presses.extend(Press::dismissals(world).map(|(_, press)| press));
        presses
    }
}

/// Which parties to form at an inn.
#[derive(Clone, Copy)]
pub enum AtInn {
    /// The same.
    Keep,
    /// This one at the inn of this map.
    Form(u8, Company),
    /// Every one that there can be. All other limits are raised too.
    Every,
}

/// How a press has ended.
pub struct Outcome<'a> {
    pub world: &'a World,
    /// The key and the answers.
    pub inputs: &'a [Input],
    /// Whether the party of [`AtInn::Form`] was formed.
    pub formed: bool,
}

#[derive(Default)]
struct Silent {
    rolls: u64,
}

impl Host for Silent {
    fn text(&mut self, _: TextStyle, _: &str) {}

    fn roll(&mut self, generator: &mut Random, low: u8, high: u8) -> u16 {
        self.rolls += 1;
        generator.roll(low, high)
    }
}

impl WorldHost for Silent {}

/// Worlds whose memory can be used again.
#[derive(Default)]
#[expect(clippy::vec_box, reason = "a world has 2 KB, and is handed about")]
pub struct Spare(Vec<Box<World>>);

impl Spare {
    pub fn copy(&mut self, world: &World) -> Box<World> {
        let Some(mut copy) = self.0.pop() else { return Box::new(world.clone()) };
        World::clone_from(&mut copy, world);
        copy
    }

    pub fn recycle(&mut self, world: Box<World>) {
        self.0.push(world);
    }
}

/// Tries presses. Every fight is won, and no outcome has a fault, a death or an unknown service.
pub struct Presser<'a> {
    words: &'a [Word],
    host: Silent,
    inputs: Vec<Input>,
    spare: Spare,
    /// The states at the questions that are open.
    asked: Vec<u64>,
    inn: AtInn,
    allowance: u32,
    /// Whether a limit has ever left outcomes out.
    pub was_cut_short: bool,
    pub presses: u64,
}

impl<'a> Presser<'a> {
    pub fn new(words: &'a [Word]) -> Self {
        let (host, inputs, spare, asked) = Default::default();
        Presser {
            words,
            host,
            inputs,
            spare,
            asked,
            inn: AtInn::Keep,
            allowance: 0,
            was_cut_short: false,
            presses: 0,
        }
    }

    pub fn rolls(&self) -> u64 {
        self.host.rolls
    }

    /// Calls `each` for the outcomes, those that decline an offer first.
    pub fn press(
        &mut self,
        from: &World,
        press: Press,
        inn: AtInn,
        each: &mut dyn FnMut(Outcome<'_>),
    ) {
        (self.inn, self.presses) = (inn, self.presses + 1);
        self.allowance = if matches!(inn, AtInn::Every) { 200_000 } else { 400 };
        self.inputs.clear();
        let mut world = self.spare.copy(from);
        let inputs = [Input::key(press.key)].into_iter().chain(press.given.into_iter().flatten());
        if self.give(&mut world, inputs) {
            self.settle(&mut world, false, each);
        }
        self.spare.recycle(world);
    }

    /// The first way in which the questions that a start is at can be answered.
    pub fn open(&mut self, start: &World) -> Option<(World, Vec<Input>)> {
        let mut first = None;
        self.allowance = 400;
        self.settle(&mut start.clone(), false, &mut |outcome| {
            first.get_or_insert_with(|| (outcome.world.clone(), outcome.inputs.to_vec()));
        });
        first
    }

    fn give(&mut self, world: &mut World, inputs: impl IntoIterator<Item = Input>) -> bool {
        inputs.into_iter().all(|input| {
            self.inputs.push(input);
            apply(world, &mut self.host, input).is_ok()
        })
    }

    fn settle(&mut self, world: &mut World, formed: bool, each: &mut dyn FnMut(Outcome<'_>)) {
        let prompt = loop {
            let Some(allowance) = self.allowance.checked_sub(1) else {
                return self.was_cut_short = true;
            };
            self.allowance = allowance;
            let only = match world.prompt() {
                Prompt::Key | Prompt::Ending => {
                    return each(Outcome { world, inputs: &self.inputs, formed });
                }
                Prompt::Fight { .. } => Input::Win,
                Prompt::Cipher { .. } => Input::Solve,
                prompt => break prompt,
            };
            if !self.give(world, [only]) {
                return;
            }
        };
        // A question that comes again in the same state has no new answers.
        let thorough = matches!(self.inn, AtInn::Every);
        let hash = if thorough { world.state_hash() } else { self.asked.len() as u64 };
        if self.asked.contains(&hash) {
            return;
        }
        if self.asked.len() >= if thorough { 200 } else { 5 } {
            return self.was_cut_short = true;
        }
        self.asked.push(hash);
        let (length, words) = (self.inputs.len(), self.words);
        let mut answer = |this: &mut Self, inputs: &[Input], forms: bool| {
            let mut next = this.spare.copy(world);
            if this.give(&mut next, inputs.iter().copied()) {
                this.settle(&mut next, formed || forms, each);
            }
            this.inputs.truncate(length);
            this.spare.recycle(next);
        };
        let mut either = |choices: &mut dyn Iterator<Item = Input>| {
            choices.for_each(|input| answer(self, &[input], false))
        };
        match prompt {
            Prompt::YesNo => either(&mut [Input::No, Input::Yes].into_iter()),
            Prompt::Member => {
                let living =
                    (1..).zip(world.state().party()).filter(|(_, member)| member.status() < 0x81);
                either(
                    &mut [Input::Cancel]
                        .into_iter()
                        .chain(living.map(|(number, _)| Input::Member(number))),
                )
            }
            Prompt::Number => {
                either(&mut [Input::Cancel].into_iter().chain((1..=8).map(Input::Number)))
            }
            Prompt::Line => either(&mut words.iter().copied().map(Input::Say)),
            Prompt::Inn => match self.inn {
                AtInn::Form(map, company) if map == world.state().screen && !formed => {
                    answer(self, &company.answers(world), true)
                }
                AtInn::Every => match Company::every(world) {
                    Some(all) => all
                        .into_iter()
                        .for_each(|company| answer(self, &company.answers(world), false)),
                    None => self.was_cut_short = true,
                },
                _ => answer(self, &[Input::Leave], false),
            },
            _ => {}
        }
        self.asked.pop();
    }
}
