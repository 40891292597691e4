//! A game with walls: the runtime's world, played by real keys.

use evrecomp_runtime::mm2::world::*;
use evrecomp_runtime::mm2::*;
use evrecomp_runtime::{ContentHash, Hook, Position, SaveError};
use serde::{Deserialize, Serialize};

use super::host::{self, View, site};
use super::session::{default_member, parts, script_name};
use crate::expr::{Place, Reading, Stored};
use crate::observe::{Site, Taps};
use crate::session::{self, Saved, decode, encode, mix};
use crate::{Input, Refusal};

/// The number with which this stand-in's part of a save state begins.
pub const SAVE_TAG: u8 = 3;

/// The waits that may pass by themselves for one input. A patch could wait for ever.
const MAX_WAITS: u32 = 10_000;

/// What a walk needs beside the scripts, as the files have it.
#[derive(Serialize, Deserialize)]
pub struct Maps {
    files: [Vec<u8>; 2],
    /// Without it, the party is the default one.
    roster: Option<Vec<u8>>,
}

impl Maps {
    pub fn encode(atlas: &Atlas, roster: Option<&Roster>) -> Vec<u8> {
        encode(&Maps { files: atlas.to_files(), roster: roster.map(Roster::to_file) })
    }
}

#[derive(Debug)]
pub struct Walk {
    pub world: World,
    gates: [u8; RecordId::MAPS as usize],
    /// Whether key waits, delays and unknown services need an input, or pass by themselves.
    pub keys: bool,
    faults: u64,
}

impl Clone for Walk {
    fn clone(&self) -> Self {
        Walk { world: self.world.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
        (self.gates, self.keys, self.faults) = (source.gates, source.keys, source.faults);
    }
}

fn default_roster() -> Roster {
    Roster::new(std::array::from_fn(|number| {
        let mut member = if number < 6 { default_member(number as u8) } else { Member::default() };
        member.set(Field::TOWN, (number < 6).into());
        member.set(Field::BASE_MAX_HIT_POINTS, member.get(Field::HIT_POINTS));
        member.set(Field::FOOD, if number < 6 { 10 } else { 0 });
        member.record
    }))
}

/// Gives a key or an answer to a world, and lets the waits for the space bar and the delays pass.
#[inline]
pub fn apply(world: &mut World, host: &mut dyn WorldHost, input: Input) -> Result<(), WorldError> {
    let mut prompt = give(world, host, input)?;
    for _ in 0..MAX_WAITS {
        let Prompt::Continue(_) = prompt else { return Ok(()) };
        prompt = world.reply(host, Reply::Continue)?;
    }
    Err(WorldError::Endless)
}

#[inline]
fn give(world: &mut World, host: &mut dyn WorldHost, input: Input) -> Result<Prompt, WorldError> {
    if let Input::Key { key, .. } = input {
        return world.press(host, key);
    }
    let prompt = world.prompt();
    let reply = match (&input, &prompt) {
        (Input::Solve, Prompt::Cipher { word }) => {
            Reply::Line(str::from_utf8(word).unwrap_or_default())
        }
        (Input::Cancel, Prompt::Cipher { .. }) => Reply::Line(""),
        (Input::Say(word), _) => Reply::Line(word.as_str()),
        (Input::TakeLoot, _) => return world.press(host, Key::Search),
        (Input::Continue, _) => Reply::Continue,
        (Input::Yes, _) => Reply::Yes,
        (Input::No, _) => Reply::No,
        (Input::Cancel, _) => Reply::Cancel,
        (Input::Leave, _) => Reply::Leave,
        (Input::Win, _) => Reply::Won,
        (Input::Flee, _) => Reply::Fled,
        (Input::Lose, _) => Reply::Lost,
        (&Input::Member(number), _) => Reply::Member(number),
        (&Input::Number(number), _) => Reply::Number(number),
        (&Input::Toggle(number), _) => Reply::Toggle(number),
        (&Input::Town(town), _) => Reply::Town(town),
        (&Input::Reseed(clock), _) => Reply::Clock(clock),
        _ => return Err(WorldError::Unfitting(prompt)),
    };
    world.reply(host, reply)
}

/// The inputs that fit a prompt.
pub fn fitting_inputs(prompt: Prompt) -> &'static str {
    match prompt {
        Prompt::Key => "a key, such as `forward` or `left`",
        Prompt::YesNo => "`yes` or `no`",
        Prompt::Member => "`member N` or `cancel`",
        Prompt::Number => "`number N` or `cancel`",
        Prompt::Line => "`say WORD`",
        Prompt::Cipher { .. } => "`solve` or `cancel`",
        Prompt::Inn => "`toggle N`, `town N` or `leave`",
        Prompt::Fight { .. } => "`win`, `flee` or `lose`",
        Prompt::Reseed => "`reseed N`",
        Prompt::Dead => "nothing, since the party is dead",
        Prompt::Ending => "nothing, since the game is won",
        _ => "`continue`",
    }
}

fn describe(prompt: Prompt) -> String {
    match prompt {
        Prompt::Continue(request) => host::describe(request),
        Prompt::YesNo => host::describe(Request::YesNo { animate: false }),
        Prompt::Member => host::describe(Request::Member { animate: false }),
        Prompt::Line => host::describe(Request::Line),
        Prompt::Fight { mode, monsters } => host::describe(Request::Combat { mode, monsters }),
        Prompt::Service(service) => {
            host::describe(Request::Service { selector: service.0 }) + ", which does nothing here"
        }
        Prompt::Spell { spell, .. } => format!("the spell {spell}, which does nothing here"),
        Prompt::Chest => "a chest, which stays shut here".into(),
        Prompt::Number => "a number".into(),
        Prompt::Cipher { word } => format!("the cipher's answer, {}", word.escape_ascii()),
        Prompt::Inn => "the inn's menu".into(),
        Prompt::Reseed => "the clock's microseconds, 0-255, for a new seed".into(),
        _ => fitting_inputs(prompt).into(),
    }
}

impl Walk {
    fn of(world: World, keys: bool, faults: u64) -> Walk {
        let gates = std::array::from_fn(|map| world.atlas().map(map as u8).gate());
        Walk { world, gates, keys, faults }
    }

    /// A new game, run up to the first input.
    pub fn new(game: &Game, atlas: &Atlas, roster: Option<&Roster>, seed: u32) -> Walk {
        let roster = roster.cloned().unwrap_or_else(default_roster);
        let mut walk = Walk::of(World::new_game(game, atlas, &roster, seed), false, 0);
        // Scripts that never wait leave the world at its first key all the same.
        _ = walk.take(Input::Continue, &mut Taps::default());
        walk
    }

    pub fn from_maps(game: &Game, maps: &[u8], seed: u32) -> Option<Walk> {
        let Maps { files: [planes, attributes], roster } = decode(maps)?;
        let roster = roster.map(|file| Roster::parse(&file)).transpose().ok()?;
        Some(Walk::new(game, &Atlas::parse(&planes, &attributes).ok()?, roster.as_ref(), seed))
    }

    /// A save state has the maps in it, so that it needs no file but the scripts.
    pub fn restore(
        game: &Game,
        Saved { machine, stand_in, faults }: Saved<'_>,
    ) -> Result<Walk, SaveError> {
        let (_, [planes, attributes], keys): (u8, [Vec<u8>; 2], bool) =
            stand_in.and_then(decode).ok_or(SaveError::Damaged)?;
        let atlas = Atlas::parse(&planes, &attributes).or(Err(SaveError::Damaged))?;
        Ok(Walk::of(World::restore(game, &atlas, machine)?, keys, faults))
    }

    fn take(&mut self, mut input: Input, taps: &mut Taps<'_>) -> Result<(), Refusal> {
        for _ in 0..MAX_WAITS {
            let game = taps.events.is_some().then(|| self.world.machine().game().clone());
            let mut host = Listener { game, keys: self.keys, taps };
            let prompt = match give(&mut self.world, &mut host, input) {
                Ok(prompt) => prompt,
                Err(WorldError::Unfitting(Prompt::Dead)) => return Err(Refusal::PartyDown),
                Err(WorldError::Unfitting(prompt)) => {
                    return Err(Refusal::WaitsFor(fitting_inputs(prompt)));
                }
                Err(WorldError::OnlyHirelings) => {
                    return Err(Refusal::WaitsFor("a party with a player character"));
                }
                Err(WorldError::Fault(fault)) => {
                    self.faults += 1;
                    taps.say("fault", || fault.to_string());
                    return Ok(());
                }
                Err(_) => return Err(Refusal::Endless),
            };
            match prompt {
                Prompt::Key => {
                    let (world, is_new) = (&self.world, matches!(input, Input::Key { .. }));
                    taps.why(|| {
                        world.machine().why_silent(world.journey().facing).filter(|_| is_new)
                    });
                }
                Prompt::Dead => taps.say("notice", || "The party is dead.".into()),
                Prompt::Ending => taps.say("notice", || "The game is won.".into()),
                _ => taps.tell(|frame| {
                    host::request_event(self.world.machine(), frame, describe(prompt))
                }),
            }
            let passes = matches!(
                prompt,
                Prompt::Continue(_) | Prompt::Service(_) | Prompt::Spell { .. } | Prompt::Chest
            );
            if self.keys || !passes {
                return Ok(());
            }
            input = Input::Continue;
        }
        Err(Refusal::Endless)
    }
}

impl Reading for Walk {
    #[inline]
    fn read(&self, place: &Place) -> i64 {
        View { keys: self.keys, ..View::of(&self.world) }.read(place)
    }
}

impl session::Session for Walk {
    fn step(&mut self, input: Input, taps: &mut Taps<'_>) -> Result<(), Refusal> {
        match input {
            Input::Pad { .. } | Input::Choose(_) | Input::Other(..) => Err(Refusal::OtherGame),
            Input::Go { map, x, y, facing } if self.world.prompt() == Prompt::Key => {
                if map >= Some(RecordId::MAPS) || x > 15 || y > 15 {
                    return Err(Refusal::NoSuchCell);
                }
                let map = map.unwrap_or(self.world.state().screen);
                self.world.journey_mut().facing = facing;
                self.world.enter(map, y << 4 | x);
                self.world.state_mut().step_to(x, y);
                self.take(Input::key(Key::Space), taps)
            }
            // A question may come between two of them, and then nothing is to have changed.
            Input::Key { key, times: times @ 2.. } => {
                let mut after = self.clone();
                for _ in 0..times {
                    after.take(Input::key(key), taps)?;
                    taps.frame += 1;
                }
                (*self, taps.frame) = (after, taps.frame - 1);
                Ok(())
            }
            Input::Key { times: 0, .. } => Ok(()),
            _ => self.take(input, taps),
        }
    }

    fn write(&mut self, place: &Place, number: i64) -> Stored {
        super::places::write_place(self, place, number)
    }

    fn world(&self) -> Option<&[u8]> {
        Some(&self.gates)
    }

    fn state_hash(&self) -> u64 {
        mix(self.world.state_hash(), self.keys.into())
    }

    fn parts(&self) -> Vec<(&'static str, u64)> {
        let Journey { facing, clock, .. } = *self.world.journey();
        let own = [("facing", facing as u8), ("clock", clock)]
            .map(|(name, byte)| (name, mix(0, ContentHash::of(&[byte]).0)));
        [parts(self.world.state()), own.into()].concat()
    }

    fn save(&self) -> [Vec<u8>; 2] {
        [self.world.save(), encode(&(SAVE_TAG, self.world.atlas().to_files(), self.keys))]
    }

    fn faults(&self) -> u64 {
        self.faults
    }

    fn trace(&mut self, enabled: bool) {
        self.world.set_tracing(enabled);
    }

    fn position(&self) -> Option<Site> {
        let (record, script, Position::Offset(offset)) = host::waiting_at(self.world.machine())?
        else {
            return None;
        };
        Some(site(record, script, offset))
    }

    fn waiting(&self) -> Vec<String> {
        let (State { screen, x, y, .. }, prompt) = (self.world.state(), self.world.prompt());
        let facing = crate::input::FACINGS[self.world.journey().facing as usize];
        let waits = (prompt != Prompt::Key).then(|| match host::waiting_at(self.world.machine()) {
            Some((record, script, position)) => {
                format!(
                    "{} waits at {position} for {}",
                    script_name(record, script),
                    describe(prompt)
                )
            }
            None => format!("the game waits for {}", describe(prompt)),
        });
        [format!("the party is on map {screen} at {x},{y}, facing {facing}")]
            .into_iter()
            .chain(waits)
            .collect()
    }
}

struct Listener<'h, 'a> {
    /// Only if there is someone to tell of triggers.
    game: Option<Game>,
    keys: bool,
    taps: &'h mut Taps<'a>,
}

impl Host for Listener<'_, '_> {
    fn text(&mut self, _: TextStyle, text: &str) {
        self.taps.hear(text);
        self.taps.say("text", || text.into());
    }

    fn picture(&mut self, id: u8, place: u8) {
        self.taps.say("picture", || format!("{id} at place {place}"));
    }

    fn sound(&mut self, sound: u8) {
        self.taps.say("sound", || sound.to_string());
    }

    fn travel(&mut self, state: &mut State, _: u8) {
        self.taps.say("travel", || format!("to map {} at {},{}", state.screen, state.x, state.y));
    }

    fn trace(&mut self, state: &State, origin: Origin) {
        host::trace(self.taps, state, self.keys, origin);
    }

    fn decided(&mut self, _: RecordId, _: u8, holds: bool) {
        self.taps.decided(holds);
    }

    fn entered(&mut self, record: RecordId, script: u8, closed: bool) {
        host::entered(self.taps, record, script, closed);
    }
}

impl WorldHost for Listener<'_, '_> {
    fn notice(&mut self, notice: Notice) {
        let text = match notice {
            Notice::Message(Message::ForceField) => "A force field bars the way.",
            Notice::Message(Message::Solid) => "There is a wall.",
            Notice::Message(Message::Locked) => "The door is locked.",
            Notice::Message(Message::NotLocked) => "The door is not locked.",
            Notice::Message(Message::Unlocked) => "The lock opens.",
            Notice::Message(Message::Impassable) => "The party cannot cross that.",
            Notice::Message(Message::DeepWater) => "The water is too deep.",
            Notice::Trap => "A trap goes off.",
            Notice::Lost => "The party is lost.",
            Notice::Rested => "The party has rested.",
            Notice::Loot => "The party picks up the loot.",
            Notice::Cast(cast) => cast.name,
            _ => return,
        };
        self.taps.say("notice", || text.into());
    }

    fn scan(&mut self, state: &State, facing: Facing) -> Hook {
        self.game.iter().for_each(|game| host::announce_scan(game, state, facing, self.taps));
        Hook::Run
    }
}
