//! The synthetic game's scripts, 48 at a time and without their waits, which `evd-replay` measures.

use evrecomp_runtime::evd::table::Datum;
use evrecomp_runtime::evd::*;

use super::measure::{race, report};

/// About how many scripts a measurement starts.
const STARTS: usize = 12_000;
/// A script that is still going round a loop after this many slices makes room for the next.
const MOST_SLICES: u32 = 256;

/// How a host takes engine commands. It is a constant, so that the hosts do not pay for each other.
type Style = u8;
/// It copies each one's operands to a queue, for the engine to work through after the frame.
const QUEUES: Style = 0;
/// It uses every operand at once.
const DECODES: Style = 1;
/// It has no use for presentation, like the headless host, and uses every operand of the rest.
const SKIPS: Style = 2;
/// It queues the script's own words, which compiled code has to encode again.
const WANTS_WORDS: Style = 3;

#[derive(Default)]
struct Engine<const STYLE: Style> {
    queue: Vec<u32>,
    digest: u32,
    answers: u32,
    traced: u64,
}

/// All that an operand holds, as one word.
#[inline(always)]
fn sum(datum: Datum<'_>) -> u32 {
    fn of(words: impl Iterator<Item = u32>) -> u32 {
        words.fold(0, u32::wrapping_add)
    }
    match datum {
        Datum::Name(name) => of(name.as_bytes().iter().map(|&byte| byte.into())),
        Datum::Text(text) => of(text.bytes().map(u32::from)),
        Datum::Words(words) => of(words.iter().copied()),
        Datum::Floats(floats) => of(floats.iter().map(|float| float.to_bits())),
        Datum::SomeFloats(some) => of(some.iter().flatten().map(|float| float.to_bits())),
        Datum::Characters(all) => of(all.iter().map(|word| word.0)),
        _ => datum.word().unwrap_or(0),
    }
}

impl<const STYLE: Style> Engine<STYLE> {
    /// Changing answers, so that scripts leave their loops.
    fn answer(&mut self) -> i32 {
        self.answers += 1;
        (self.answers % 3) as i32
    }
}

impl<const STYLE: Style> Host for Engine<STYLE> {
    /// `walk` compiles to what a port writes: a `match` with an arm for each variant.
    #[inline(always)]
    fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
        match STYLE {
            WANTS_WORDS => command.encode(&mut self.queue),
            QUEUES => command.view().walk(
                #[inline(always)]
                |_, datum| self.queue.push(sum(datum)),
            ),
            _ => {
                let mut digest = self.digest.rotate_left(1);
                command.view().walk(
                    #[inline(always)]
                    |_, datum| digest = digest.wrapping_add(sum(datum)),
                );
                self.digest = digest;
            }
        }
    }

    fn test(&mut self, _: &Context<'_>, _: Query) -> bool {
        self.answer() == 0
    }

    fn number(&mut self, _: &Context<'_>, _: Query) -> i32 {
        self.answer()
    }

    fn trace(&mut self, _: &Context<'_>) {
        self.traced += 1;
    }

    fn policy(&self) -> Policy {
        Policy::new().skip_presentation(STYLE == SKIPS)
    }
}

/// Starts `scripts` in turn, again and again. Returns the results, and the commands traced.
fn play<const STYLE: Style>(game: &Game, scripts: &[ScriptId], tracing: bool) -> ((u64, u32), u64) {
    let mut host = Engine::<STYLE>::default();
    let mut machine = Machine::new(game);
    machine.set_tracing(tracing);
    let (mut waiting, mut frames) = (scripts.iter().cycle().take(STARTS).peekable(), 0);
    let mut began = [0; SlotId::COUNT as usize];
    while waiting.peek().is_some() {
        while let Some(&&script) = waiting.peek()
            && let Some(slot) = machine.start(&mut host, Start::script(script))
        {
            began[usize::from(slot.number())] = frames;
            waiting.next();
        }
        machine.frame(&mut host);
        frames += 1;
        if frames % 64 == 0 {
            let overdue =
                (0..SlotId::COUNT).filter(|&slot| frames - began[usize::from(slot)] > MOST_SLICES);
            overdue.filter_map(SlotId::new).for_each(|slot| machine.stop(&mut host, slot));
        }
        let sample =
            host.queue.get(frames as usize % host.queue.len().max(1)).copied().unwrap_or(0);
        host.digest = host.digest.rotate_left(1) ^ sample ^ host.queue.len() as u32;
        host.queue.clear();
    }
    ((machine.state_hash(), host.digest), host.traced)
}

pub fn run(name: &str, games: &[Game; 2], count: usize) {
    if games[0].scripts().len() < count {
        return println!("# {name} is left out: it needs the synthetic game");
    }
    // Starts find nothing, so that exactly these scripts run.
    let games = games.each_ref().map(Game::isolated);
    let scripts = games.each_ref().map(|game| {
        game.scripts().step_by(game.scripts().len() / count).take(count).collect::<Vec<_>>()
    });
    let commands = play::<DECODES>(&games[0], &scripts[0], true).1;
    let styles = [
        (play::<QUEUES> as fn(_, _, _) -> _, ""),
        (play::<DECODES>, "-decoding"),
        (play::<SKIPS>, "-headless"),
        (play::<WANTS_WORDS>, "-words"),
    ];
    for (play, suffix) in styles {
        let on = |side: usize| play(&games[side], &scripts[side], false).0;
        report(&format!("{name}{suffix}"), &race(&[&|| on(0), &|| on(1)]), commands, "commands");
    }
}
