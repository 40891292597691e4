//! The port's side of a world.

use super::{Atlas, Journey, World};
use crate::Hook;
use crate::mm2::{
    Facing, Host, Origin, Random, RecordId, Request, Script, Service, State, TextStyle,
};

/// One of the engine's own messages, by the game's number for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    /// The way is barred, though nothing is there.
    ForceField,
    /// A wall.
    Solid,
    /// A door that stays shut.
    Locked,
    /// A door that needs no unlocking.
    NotLocked,
    /// A lock was picked.
    Unlocked,
    /// A mountain or a forest.
    Impassable,
    /// Water.
    DeepWater,
}

/// Something that a port would show or note. It takes no time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notice {
    /// A message.
    Message(Message),
    /// The next roll decides whether monsters come. After a step it is drawn and thrown away.
    Wandering,
    /// A door's trap went off.
    Trap,
    /// The party is lost, and will be on the entry cell after the next [`Reply`](super::Reply).
    Lost,
    /// The party has rested.
    Rested,
    /// The party has picked up loot.
    Loot,
    /// One of the [`SPELLS`](super::SPELLS) took effect.
    Cast(super::Cast),
}

/// What a [`World`] asks of the engine besides what scripts ask. Nothing is required.
///
/// The world loads maps itself, so [`Host::travel`] is only told.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait WorldHost: Host {
    /// Something has happened.
    fn notice(&mut self, notice: Notice) {}

    /// The party's cell is about to be scanned. [`Hook::Skip`] leaves its event out.
    fn scan(&mut self, state: &State, facing: Facing) -> Hook {
        Hook::Run
    }

    /// A script has called a service. The world runs it if it is one of the
    /// [`SERVICES`](super::SERVICES) and this is [`Hook::Run`]; otherwise the port is prompted to.
    fn service(&mut self, service: Service) -> Hook {
        Hook::Run
    }
}

/// The port's host as scripts get it: travel enters the map.
pub(super) struct Guide<'a> {
    pub host: &'a mut dyn WorldHost,
    pub atlas: &'a Atlas,
    pub journey: &'a mut Journey,
}

impl Host for Guide<'_> {
    fn text(&mut self, style: TextStyle, text: &str) {
        self.host.text(style, text);
    }

    fn picture(&mut self, id: u8, place: u8) {
        self.host.picture(id, place);
    }

    fn sound(&mut self, sound: u8) {
        self.host.sound(sound);
    }

    fn finish(&mut self, redraw: u8) {
        self.host.finish(redraw);
    }

    fn roll(&mut self, generator: &mut Random, low: u8, high: u8) -> u16 {
        self.host.roll(generator, low, high)
    }

    fn travel(&mut self, state: &mut State, from: u8) {
        self.atlas.arrive(state, self.journey, state.screen != from);
        self.host.travel(state, from);
    }

    fn overlay(&mut self, state: &mut State, overlay: RecordId) {
        self.host.overlay(state, overlay);
    }

    fn trace(&mut self, state: &State, origin: Origin) {
        self.host.trace(state, origin);
    }

    fn decided(&mut self, record: RecordId, script: u8, holds: bool) {
        self.host.decided(record, script, holds);
    }

    fn entered(&mut self, record: RecordId, script: u8, closed: bool) {
        self.host.entered(record, script, closed);
    }
}

impl World {
    #[inline]
    pub(super) fn roll(&mut self, host: &mut dyn WorldHost, low: u8, high: u8) -> u16 {
        host.roll(&mut self.state_mut().random, low, high)
    }

    /// For what the engine does exactly as an opcode does.
    pub(super) fn opcodes<'a>(&'a mut self, host: &'a mut dyn WorldHost) -> Script<'a> {
        let (game, state) = (&self.machine.game, &mut self.machine.state);
        let record = RecordId(state.screen);
        Script { state, host, game, record, number: 0, request: Request::Line }
    }
}
