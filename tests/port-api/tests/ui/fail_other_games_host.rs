use evrecomp_runtime::{evd, mm2};

struct Engine;

impl mm2::Host for Engine {
    fn text(&mut self, _: mm2::TextStyle, _: &str) {}
}

fn main() {
    evd::Machine::new(&evd::Game::default()).frame(&mut Engine);
}
