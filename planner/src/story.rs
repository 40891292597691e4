//! A route as a runner reads it, from a replay of it.

use std::fmt::{self, Write};

use evrecomp_headless::Input;
use evrecomp_headless::games::mm2::apply;
use evrecomp_runtime::mm2::world::*;
use evrecomp_runtime::mm2::*;

use crate::Task;
use crate::names::Names;

/// A walk, and what happens where it ends.
#[derive(Clone, Debug, Default)]
pub struct Leg {
    /// The keys, by their letters.
    pub keys: String,
    /// Where the last key takes effect: map, x and y.
    pub place: (u8, u8, u8),
    /// What is asked, answered and changed there.
    pub events: Vec<String>,
    /// The indexes in `keys` of those that may end otherwise with another seed.
    pub rolls: Vec<usize>,
}

/// An answer in the notation of the recorded cases.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Said {
    /// Yes and no are 1 and 0, and cancelling is 0.
    Number(u8),
    /// A line, the result of a fight, or a command of the inn.
    Text(String),
}

/// A route that has been replayed.
#[derive(Clone, Debug, Default)]
pub struct Story {
    /// One letter for each key.
    pub keys: String,
    /// The answers, in order.
    pub answers: Vec<Said>,
    /// The keys in parts.
    pub legs: Vec<Leg>,
    /// How many fights are taken to be won.
    pub fights: usize,
}

#[derive(Default)]
struct Witness {
    events: Vec<String>,
    text: Option<String>,
    /// The next roll only decides on an encounter.
    is_wandering: bool,
    rolled: bool,
    /// Where the key's first scan was.
    scanned: Option<(u8, u8, u8)>,
}

impl Host for Witness {
    fn text(&mut self, _: TextStyle, text: &str) {
        let words: Vec<_> =
            text.split(|c: char| !c.is_ascii_graphic()).filter(|word| !word.is_empty()).collect();
        let text = words.join(" ");
        self.text =
            Some(if text.len() > 72 { format!("...{}", &text[text.len() - 69..]) } else { text });
    }

    fn roll(&mut self, generator: &mut Random, low: u8, high: u8) -> u16 {
        self.rolled |= !std::mem::take(&mut self.is_wandering);
        generator.roll(low, high)
    }
}

impl WorldHost for Witness {
    fn notice(&mut self, notice: Notice) {
        self.is_wandering = notice == Notice::Wandering;
        self.events.extend(match notice {
            Notice::Trap => Some("a trap goes off".into()),
            Notice::Lost => Some("the party gets lost".into()),
            Notice::Rested => Some("the party rests".into()),
            Notice::Cast(cast) => Some(format!("casts {}", cast.name)),
            Notice::Message(Message::Locked) => Some("the door holds".into()),
            Notice::Message(Message::Unlocked) => Some("the door opens".into()),
            _ => None,
        });
    }

    fn scan(&mut self, state: &State, _: Facing) -> evrecomp_runtime::Hook {
        self.scanned.get_or_insert(place(state));
        evrecomp_runtime::Hook::Run
    }
}

fn place(state: &State) -> (u8, u8, u8) {
    (state.screen, state.x, state.y)
}

fn said(input: Input, prompt: Prompt) -> Said {
    match (input, prompt) {
        (Input::Yes, _) => Said::Number(1),
        (Input::Member(number) | Input::Number(number) | Input::Toggle(number), _) => {
            Said::Number(number)
        }
        (Input::Say(word), _) => Said::Text(word.as_str().into()),
        (_, Prompt::Cipher { word }) => Said::Text(String::from_utf8_lossy(&word).into()),
        (Input::Win, _) => Said::Text("won".into()),
        (Input::Town(_) | Input::Leave, _) => Said::Text(input.to_string()),
        _ => Said::Number(0),
    }
}

/// Splits a route into its keys, each with its answers.
fn presses(route: &[Input]) -> impl Iterator<Item = &[Input]> {
    route.chunk_by(|_, next| !matches!(next, Input::Key { .. }))
}

impl Story {
    /// The indexes of the keys that rest on a roll.
    pub fn rolls(&self) -> Vec<usize> {
        let mut first = 0;
        let of_leg = |leg: &Leg| {
            first += leg.keys.len();
            Vec::from_iter(leg.rolls.iter().map(|index| first - leg.keys.len() + index))
        };
        self.legs.iter().flat_map(of_leg).collect()
    }

    /// `None` unless the route reaches the goal with every answer used, and no unknown service.
    pub fn tell(task: &Task<'_>, route: &[Input]) -> Option<Story> {
        let (mut world, mut story, mut leg) =
            (task.start.clone(), Story::default(), Leg::default());
        for inputs in presses(route) {
            let (before, mut witness) = (world.clone(), Witness::default());
            for &input in inputs {
                let prompt = world.prompt();
                match (input, prompt) {
                    (Input::Key { key, .. }, _) => leg.keys.push(key.letter()),
                    (_, Prompt::Fight { monsters, .. }) => {
                        story.fights += 1;
                        witness.rolled |= witness.scanned.is_none();
                        witness.events.push(
                            if monsters == [0; 12] {
                                "win a random fight"
                            } else {
                                "win the fight"
                            }
                            .into(),
                        );
                    }
                    (_, Prompt::Cipher { word }) => {
                        witness.events.push(format!("solve the cipher: {}", word.escape_ascii()))
                    }
                    _ => {
                        let question = witness
                            .text
                            .take()
                            .map(|text| format!("\"{text}\" "))
                            .unwrap_or_default();
                        witness.events.push(format!("{question}> {input}"));
                    }
                }
                story.answers.extend((prompt != Prompt::Key).then(|| said(input, prompt)));
                apply(&mut world, &mut witness, input).ok()?;
            }
            let here = witness.scanned.unwrap_or(place(world.state()));
            leg.rolls.extend(leg.keys.len().checked_sub(1).filter(|_| witness.rolled));
            witness.events.extend(changes(&before, &world, here, task.names));
            if !witness.events.is_empty() || before.state().screen != world.state().screen {
                (leg.place, leg.events) = (here, witness.events);
                story.legs.push(std::mem::take(&mut leg));
            }
        }
        story
            .legs
            .extend((!leg.keys.is_empty()).then(|| Leg { place: place(world.state()), ..leg }));
        story.keys = story.legs.iter().map(|leg| leg.keys.as_str()).collect();
        (matches!(world.prompt(), Prompt::Key | Prompt::Ending) && task.is_reached(&world))
            .then_some(story)
    }
}

/// Whether the same keys and choices reach the goal from another start, whatever fights come being won.
pub fn holds(task: &Task<'_>, route: &[Input], mut world: World) -> bool {
    let mut host = Witness::default();
    let mut inputs = route.iter().copied().filter(|&input| input != Input::Win);
    // A script can start fights without end.
    for _ in 0..100 * (route.len() + 1) {
        let fight = matches!(world.prompt(), Prompt::Fight { .. }).then_some(Input::Win);
        let Some(input) = fight.or_else(|| inputs.next()) else {
            return matches!(world.prompt(), Prompt::Key | Prompt::Ending)
                && task.is_reached(&world);
        };
        if apply(&mut world, &mut host, input).is_err() {
            break;
        }
    }
    false
}

/// What a runner would notice of the difference.
fn changes(before: &World, after: &World, here: (u8, u8, u8), names: Names<'_>) -> Vec<String> {
    let (old, new, mut changes) = (before.state(), after.state(), Vec::new());
    let numbers = |state: &State| {
        state.party().iter().map(|member| member.roster.to_string()).collect::<Vec<_>>()
    };
    if numbers(old) != numbers(new) {
        changes.push(format!("the party is now {}", numbers(new).join(" ")));
    } else {
        let held = |state: &State, item| {
            state
                .party()
                .iter()
                .flat_map(|m| &m.record[Member::PACK..][..6])
                .filter(|&&id| id == item)
                .count()
        };
        for item in (1..=255).filter(|&item| held(old, item) != held(new, item)) {
            let verb = if held(new, item) > held(old, item) { "gets" } else { "gives up" };
            changes.push(format!("{verb} {}", names.item(item)));
        }
        let gold = |state: &State| {
            state.party().iter().map(|member| i64::from(member.get(Field::GOLD))).sum::<i64>()
        };
        changes
            .extend((gold(old) != gold(new)).then(|| format!("{:+} gold", gold(new) - gold(old))));
        let pairs = || old.party().iter().zip(new.party());
        for bits in names.named_bits() {
            let has = |member: &Member| member.record[usize::from(bits.byte)] & bits.mask != 0;
            changes.extend(
                pairs()
                    .any(|(old, new)| !has(old) && has(new))
                    .then(|| format!("sets {}", names.bits(bits))),
            );
        }
        let learners = (1..).zip(pairs()).map(|(number, (old, new))| {
            (number, old.record[Member::SKILLS] ^ new.record[Member::SKILLS])
        });
        for (number, both) in learners.filter(|learner| learner.1 != 0) {
            let skill = Skill((both & 15).max(both >> 4));
            changes.push(format!("member {number} learns {}", names.skill(skill)));
        }
        for field in [Field::SPELL_LEVEL, Field::SPELL_POINTS, Field::GEMS] {
            changes.extend(
                pairs()
                    .any(|(old, new)| new.get(field) > old.get(field))
                    .then(|| format!("raises {}", names.field(field))),
            );
        }
        let spells = |member: &Member| member.record[Member::SPELLS..][..6].to_vec();
        changes.extend(
            pairs().any(|(old, new)| spells(old) != spells(new)).then(|| "teaches a spell".into()),
        );
    }
    for variable in Variable::all()
        .filter(|&id| id != Variable::ERA && old.variable(id) == 0 && new.variable(id) != 0)
    {
        changes.push(format!("sets {}", names.variable(variable)));
    }
    changes.extend((old.era != new.era).then(|| format!("the era is now {}", new.era)));
    changes.extend(
        (place(new) != here).then(|| format!("on to map {} at {},{}", new.screen, new.x, new.y)),
    );
    changes.extend((after.prompt() == Prompt::Ending).then(|| "the game is won".into()));
    changes
}

impl Leg {
    /// Such as `forward 3, left, bash*`.
    pub fn directions(&self) -> String {
        let marked: Vec<_> = self
            .keys
            .chars()
            .enumerate()
            .map(|(index, key)| (key, self.rolls.contains(&index)))
            .collect();
        let parts = marked.chunk_by(|a, b| a == b).map(|run| {
            let name = Key::from_letter(run[0].0).map_or("?", Key::name);
            let count = if run.len() > 1 { format!(" {}", run.len()) } else { String::new() };
            format!("{name}{count}{}", if run[0].1 { "*" } else { "" })
        });
        parts.collect::<Vec<_>>().join(", ")
    }
}

/// The legs, each after the number of its first key.
impl fmt::Display for Story {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut first = 1;
        for leg in &self.legs {
            let (map, x, y) = leg.place;
            write!(f, "{first:>5}  {}\n       map {map} at {x},{y}", leg.directions())?;
            (0..).zip(&leg.events).try_for_each(|(index, event)| {
                write!(f, "{} {event}", if index == 0 { ':' } else { ';' })
            })?;
            f.write_char('\n')?;
            first += leg.keys.len();
        }
        Ok(())
    }
}
