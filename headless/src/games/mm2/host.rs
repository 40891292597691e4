//! The headless MM2 host.

use evrecomp_runtime::Position;
use evrecomp_runtime::mm2::world::World as Walled;
use evrecomp_runtime::mm2::{
    Facing, Game, Host, Machine, Origin, RecordId, Request, State, TextStyle,
};

use super::world::World;
use crate::expr::{Indexes, Place, Reading};
use crate::observe::{Event, Site, Taps};

/// What places read.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub state: &'a State,
    pub keys: bool,
    /// If the run has walls, and no script is running.
    pub world: Option<&'a Walled>,
}

impl<'a> View<'a> {
    pub fn of(world: &'a Walled) -> View<'a> {
        View { state: world.state(), keys: false, world: Some(world) }
    }
}

pub struct Getter(pub fn(View<'_>, Indexes) -> i64);

impl Reading for View<'_> {
    #[inline]
    fn read(&self, place: &Place) -> i64 {
        place.getter::<Getter>().0(*self, place.indexes)
    }
}

pub fn site(record: RecordId, script: u8, offset: evrecomp_runtime::Offset) -> Site {
    Site { script: number(record, script), offset }
}

pub fn number(record: RecordId, script: u8) -> u32 {
    u16::from_be_bytes([record.0, script]).into()
}

pub struct Headless<'h, 'a> {
    pub world: &'h World,
    pub keys: bool,
    pub taps: &'h mut Taps<'a>,
}

impl Host for Headless<'_, '_> {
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

    fn travel(&mut self, state: &mut State, from: u8) {
        self.world.arrive(state, from);
        self.taps.say("travel", || format!("to map {} at {},{}", state.screen, state.x, state.y));
    }

    /// An open gate follows the era, which may have changed since the scan.
    fn overlay(&mut self, state: &mut State, _: RecordId) {
        state.gate = self.world.gate(state);
    }

    fn trace(&mut self, state: &State, origin: Origin) {
        trace(self.taps, state, self.keys, origin);
    }

    fn decided(&mut self, _: RecordId, _: u8, holds: bool) {
        self.taps.decided(holds);
    }

    fn entered(&mut self, record: RecordId, script: u8, closed: bool) {
        entered(self.taps, record, script, closed);
    }
}

pub fn trace(taps: &mut Taps<'_>, state: &State, keys: bool, origin: Origin) {
    let view = View { state, keys, world: None };
    taps.command(site(origin.record, origin.script, origin.offset), &view, state);
}

pub fn entered(taps: &mut Taps<'_>, record: RecordId, script: u8, closed: bool) {
    if !closed {
        taps.entered(number(record, script));
    } else if record.is_overlay() {
        taps.why(|| {
            Some(format!("{record}_{script:02} does not run: it is another era than the map's"))
        });
    }
}

/// The script that waits, at the instruction that it waits in.
pub fn waiting_at(machine: &Machine) -> Option<(RecordId, u8, Position)> {
    let (record, script, mut position) = machine.position()?;
    if let Position::Offset(next) = &mut position {
        let has_operand =
            matches!(machine.request()?, Request::Delay { .. } | Request::Pause { .. });
        next.0 -= 1 + i32::from(has_operand);
    }
    Some((record, script, position))
}

pub fn script_name(record: RecordId, script: u8) -> String {
    format!("{record}_{script:02}")
}

#[cold]
pub fn announce_scan(
    game: &Game,
    &State { screen, x, y, .. }: &State,
    facing: Facing,
    taps: &mut Taps<'_>,
) {
    if let Some(script) = game.trigger(screen, x, y, facing) {
        taps.tell(|frame| Event {
            script: Some(script_name(RecordId(screen), script)),
            ..Event::new(frame, "trigger", format!("at {x},{y}"))
        });
    }
}

#[cold]
pub fn request_event(machine: &Machine, frame: u64, what: String) -> Event {
    let mut event = Event::new(frame, "request", what);
    if let Some((record, script, position)) = waiting_at(machine) {
        event.script = Some(script_name(record, script));
        if let Position::Offset(offset) = position {
            event.offset = Some(offset);
        }
    }
    event
}

/// The inputs that fit a machine which waits for this.
pub fn fitting_inputs(request: Option<Request>) -> &'static str {
    match request {
        None => "`go X,Y FACING`",
        Some(Request::YesNo { .. }) => "`yes` or `no`",
        Some(Request::Member { .. }) => "`member N` or `cancel`",
        Some(Request::Line) => "`say WORD`",
        Some(Request::Combat { .. }) => "`win`, `flee` or `lose`",
        Some(_) => "`continue`",
    }
}

pub fn describe(request: Request) -> String {
    match request {
        Request::Key { .. } => "a key".into(),
        Request::YesNo { .. } => "yes or no".into(),
        Request::Member { .. } => "a member".into(),
        Request::Line => "a line of text".into(),
        Request::Delay { ticks } => format!("a delay of {ticks} ticks"),
        Request::Pause { periods } => format!("a pause of {periods} periods"),
        Request::Combat { monsters, .. } if monsters == [0; 12] => "a random encounter".into(),
        Request::Combat { monsters, .. } => {
            let ids: Vec<_> = monsters[..11].iter().filter(|&&id| id != 0).collect();
            format!("a fight with monsters {ids:?}")
        }
        Request::Service { selector } => {
            format!("the {}", Request::service_name(selector).unwrap_or("service"))
        }
        other => format!("{other:?}"),
    }
}
