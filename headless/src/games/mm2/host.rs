//! The headless MM2 host.

use evrecomp_runtime::mm2::{Host, Origin, RecordId, Request, State, TextStyle};

use super::{View, World};
use crate::observe::{Site, Taps};

pub struct Headless<'h, 'a> {
    pub world: &'h World,
    pub keys: bool,
    pub taps: &'h mut Taps<'a>,
}

impl Host for Headless<'_, '_> {
    fn text(&mut self, _: TextStyle, text: &str) {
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
        if let Some(tracer) = &mut self.taps.tracer {
            let view = View { state, keys: self.keys };
            tracer.pass(self.taps.frame, Some(Site::Mm2(origin)), |place| place.in_mm2(view));
        }
    }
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
