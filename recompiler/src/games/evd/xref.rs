//! What an EVD script refers to.

use std::collections::{BTreeMap, HashMap};

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::table::{Datum, Effect, Field, Use, active};
use evrecomp_runtime::evd::{Address, CharacterWord, Command, Domain, Launch, Query, StartMode};

use super::dialect::*;
use super::kinds;
use crate::config::Kind;
use crate::ir::{Function, Terminator};
use crate::tools::inspect::xref::{Certainty, Collector, Role, Subject};
use crate::tools::inspect::{Catalogue, ScriptIndex};

const RANDOM: u32 = 0;
const FIRST_LOCAL: u32 = 1000;
const WAITING: u32 = 1100;
const LAST_TEST: u32 = 1101;
const REFUSED: u32 = 1102;

/// The character code that takes its id from value 1000.
const CODE_OF_FIRST_LOCAL: u16 = 0x26E1;

const ENGINE_PICKS: &str = "the engine decides which";

pub(crate) fn collect(out: &mut Collector<'_>, function: &Function<Evd>) {
    let statements = function.blocks.iter().flat_map(|block| &block.statements);
    let event_files = statements.filter_map(|statement| match statement.op {
        Op::UseEventFile(file) => Some((statement.offset, file)),
        _ => None,
    });
    let home = out.game.name(out.script).parse().ok();
    let mut walker = Walker { out, home, event_files: event_files.collect() };
    for block in &function.blocks {
        walker.out.offset = block.offset;
        block.statements.iter().for_each(|statement| walker.operation(&statement.op));
        block.terminator.tests().iter().for_each(|test| walker.question(&test.question));
        match block.terminator {
            Terminator::Switch { key, .. } => walker.read(key),
            Terminator::Return(Exit::Chain(launch)) => walker.launch(Role::Chains, launch),
            _ => {}
        }
    }
}

struct Walker<'a, 'game> {
    out: &'a mut Collector<'game>,
    /// The script's own address, the best guess at what is current while it runs.
    home: Option<Address>,
    event_files: BTreeMap<Offset, u16>,
}

impl Walker<'_, '_> {
    fn operation(&mut self, op: &Op) {
        match *op {
            Op::Engine(ref commands) => {
                commands.iter().for_each(|it| self.engine(it.raw().at(it.offset)))
            }
            Op::Assign(destination, expression) => {
                if let Destination::Store(store) = destination {
                    let is_zero = expression == Expression::Read(Source::Literal(0));
                    self.store(if is_zero { Role::Resets } else { Role::Writes }, store);
                }
                match expression {
                    Expression::Read(source) => self.read(source),
                    Expression::Binary(a, _, b) => [a, b].into_iter().for_each(|s| self.read(s)),
                }
            }
            Op::Discard(source)
            | Op::SetCharacterFrom(source, _)
            | Op::TableSeek { key: source, .. } => self.read(source),
            Op::TestTrigger(_) | Op::SetLastTest(_) => self.value(Role::Writes, LAST_TEST),
            Op::UseEventFile(file) => self.out.number(Role::Uses, kinds::EVENT, file),
            Op::SetCharacter(character) => self.character(character),
            Op::Start(launch, _) => self.launch(Role::Starts, launch),
            Op::Stop(launch) => self.launch(Role::Stops, launch),
            _ => {}
        }
    }

    fn question(&mut self, question: &Question) {
        match *question {
            Question::Compare(a, _, b) => [a, b].into_iter().for_each(|source| self.read(source)),
            Question::Flag(flag) => self.out.number(Role::Reads, Kind::Flag, flag.0),
            Question::Buttons(ref buttons) => {
                let flags = buttons.unless.iter();
                flags.for_each(|(flag, _)| self.out.number(Role::Reads, Kind::Flag, flag.0));
            }
            Question::IsHero(who)
            | Question::IsInParty(who)
            | Question::HasIdIn(who, _)
            | Question::IsFlagged(who, _) => self.character(who),
            Question::Running { number: Source::Literal(number), mode: Some(mode), character } => {
                self.launch(Role::Tests, Launch(mode, number as u16, character))
            }
            Question::Running { number, character, .. } => {
                self.read(number);
                character.into_iter().for_each(|who| self.character(who));
            }
            Question::Engine { base, payload } => self.query(Query::new(base, payload)),
            Question::Hook(_) => {}
        }
    }

    fn read(&mut self, source: Source) {
        match source {
            Source::Store(store) => self.store(Role::Reads, store),
            Source::Random => self.value(Role::Reads, RANDOM),
            Source::Waiting => self.value(Role::Reads, WAITING),
            Source::LastTest => self.value(Role::Reads, LAST_TEST),
            Source::Refused => self.value(Role::Reads, REFUSED),
            Source::Engine { base, payload } => self.query(Query::new(base, payload)),
            Source::Literal(_) | Source::Time(_) | Source::SecondOfDay => {}
        }
    }

    fn store(&mut self, role: Role, store: Store) {
        match store {
            Store::Flags(first, count) => (first.0..first.0 + u16::from(count))
                .for_each(|flag| self.out.number(role, Kind::Flag, flag)),
            Store::Global(value) => self.value(role, value.0),
            Store::Local(local) => self.value(role, FIRST_LOCAL + u32::from(local)),
            Store::Property(Domain::Character, word) => self.character(CharacterWord(word)),
            Store::Property(Domain::Item, _) => self.out.any(role, Kind::Item, ENGINE_PICKS),
            Store::Property(..) => {}
        }
    }

    fn value(&mut self, role: Role, id: impl Into<u32>) {
        self.out.number(role, Kind::Value, id);
    }

    fn character(&mut self, word: CharacterWord) {
        if let Some(id) = literal(word) {
            self.out.number(Role::Uses, Kind::Character, id);
        } else if let Some(local @ 0..10) = word.code().checked_sub(CODE_OF_FIRST_LOCAL) {
            self.value(Role::Reads, FIRST_LOCAL + u32::from(local));
        }
    }

    fn query(&mut self, query: Query) {
        query
            .view()
            .each_field(|field, datum| self.field(field, datum, (query.payload[1] >> 24) as u8));
    }

    fn engine(&mut self, command: Command<'_>) {
        let arg = command.arg();
        command.view().each_field(|field, datum| self.field(field, datum, arg));
        for effect in command.opcode().row().into_iter().flat_map(|row| active(row.effects, arg)) {
            match effect {
                Effect::Value(id) => self.value(Role::Writes, id),
                Effect::Reply(id) => {
                    let reply = Subject::Number(Kind::Value, id.into());
                    self.out.add(Role::Writes, reply, Certainty::Likely("if the window replies"))
                }
                Effect::SomeValues => self.out.any(Role::Writes, Kind::Value, ENGINE_PICKS),
                Effect::SomeFlags => self.out.any(Role::Writes, Kind::Flag, ENGINE_PICKS),
                Effect::SomeItems => self.out.any(Role::Uses, Kind::Item, ENGINE_PICKS),
                Effect::StartsMap => self.launch(Role::Starts, Launch(StartMode::MAP, 0, None)),
                _ => {}
            }
        }
    }

    fn field(&mut self, field: &Field, datum: Datum<'_>, arg: u8) {
        let ids = match datum {
            Datum::Text(text) => {
                return self.out.add(Role::Shows, Subject::Text(text.into()), Certainty::Certain);
            }
            Datum::Characters(all) => all.iter().map(|word| word.code()).collect(),
            _ => Vec::from_iter(datum.word().map(|word| word as u16)),
        };
        for purpose in field.uses(arg) {
            for &id in &ids {
                match purpose {
                    Use::Character => self.character(CharacterWord(id.into())),
                    Use::ReadsValue => self.value(Role::Reads, id),
                    Use::WritesValue => self.value(Role::Writes, id),
                    Use::Flag => self.out.number(Role::Uses, Kind::Flag, id),
                    Use::GivesItem => self.out.number(Role::Gives, Kind::Item, id),
                    Use::TakesItem => self.out.number(Role::Takes, Kind::Item, id),
                    Use::CountsItem if id == 0 => {
                        self.out.any(Role::Reads, Kind::Item, "it counts any item")
                    }
                    Use::CountsItem => self.out.number(Role::Reads, Kind::Item, id),
                    Use::Map => self.out.number(Role::Uses, kinds::MAP, id),
                    Use::AsksMap => self.out.number(Role::Tests, kinds::MAP, id),
                    Use::Music => self.out.number(Role::Uses, kinds::MUSIC, id),
                    Use::MaybeValue | Use::Action(_) => {}
                }
            }
        }
    }

    fn launch(&mut self, role: Role, Launch(mode, number, word): Launch) {
        word.into_iter().for_each(|word| self.character(word));
        let home = |modes: &[StartMode]| {
            self.home.filter(|home| modes.contains(&home.mode)).map(|home| home.container)
        };
        let personal = [StartMode::ACT, StartMode::SECOND_ACT, StartMode::KICK, StartMode::TALK];
        let is_reaction = matches!(mode, StartMode::KICK | StartMode::TALK);
        let number = if is_reaction { 0 } else { number };
        // The container, and unless the command itself fixes that, what does.
        let (container, decider) = match (mode, word.unwrap_or_default()) {
            (StartMode::SELECTION, _) => (Some(0), None),
            (StartMode::EVENT, _) => {
                let chosen = self.event_files.range(..self.out.offset).next_back();
                let file = chosen.map(|entry| *entry.1).or(home(&[mode]));
                (file, Some("depends on the current event file"))
            }
            (StartMode::MAP, _) => (home(&[mode]), Some("depends on the current map")),
            _ if !personal.contains(&mode) => return,
            (_, word) if matches!(word.code(), 0 | 0x26F2 | 0x26F3) => {
                (home(&personal), Some("depends on the default character"))
            }
            (_, word) => match literal(word) {
                Some(id) => (Some(id), None),
                None => (None, Some("depends on whom the code stands for")),
            },
        };
        let game = self.out.game;
        let address = container.map(|container| Address::new(mode, container, None, number));
        let found = address.and_then(|address| by_address(game).get(&address));
        for &script in found.into_iter().flatten() {
            let has_list = game.name(script).parse().is_ok_and(|to: Address| to.list.is_some());
            let by_list = has_list || found.is_some_and(|found| found.len() > 1);
            let decider = decider.or(by_list.then_some("depends on the character's current list"));
            let certainty = decider.map_or(Certainty::Certain, Certainty::Likely);
            self.out.add(role, Subject::Script(script), certainty);
        }
        if let Some(decider) = decider {
            self.out.add(role, any_script(mode, number), Certainty::Possible(decider));
        }
    }
}

/// Stands for the scripts with this mode and number, in whichever container.
pub(super) fn any_script(mode: StartMode, number: u16) -> Subject {
    Subject::AnyScript(u32::from(mode.0) << 16 | u32::from(number))
}

/// The scripts at each address, whatever their list.
fn by_address<'a>(game: &'a Catalogue<'_>) -> &'a HashMap<Address, Vec<ScriptIndex>> {
    game.memo(|| {
        let mut found: HashMap<_, Vec<_>> = HashMap::new();
        for (index, script) in game.scripts.iter().enumerate() {
            if let Ok(at) = script.name.parse::<Address>() {
                let address = Address::new(at.mode, at.container, None, at.number);
                found.entry(address).or_default().push(ScriptIndex(index));
            }
        }
        found
    })
}

/// The character's id, unless the word is a code that the state resolves.
fn literal(word: CharacterWord) -> Option<u16> {
    Some(word.code()).filter(|code| !matches!(code, 0 | 0x26AC..=0x26B7 | 0x26DE..=0x26F3))
}
