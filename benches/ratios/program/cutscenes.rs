//! The synthetic game's scripts, 48 at a time and without their waits, which `evd-replay` measures.

use evrecomp_runtime::evd::*;

use super::measure::{race, report};

/// About how many scripts a measurement starts.
const STARTS: usize = 12_000;
/// A script that is still going round a loop after this many slices makes room for the next.
const MOST_SLICES: u32 = 256;

/// How a host takes engine commands.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// It copies them to a queue, for the engine to work through after the frame.
    Queues,
    /// It decodes each at once and reads every operand.
    Decodes,
    /// It has no use for presentation, like the headless host, and decodes the rest.
    Skips,
}

/// The style is a constant, so that the hosts do not pay for each other.
struct Engine<const QUEUES: bool> {
    skips: bool,
    queue: Vec<u32>,
    digest: u32,
    answers: u32,
    traced: u64,
}

impl<const QUEUES: bool> Engine<QUEUES> {
    /// Changing answers, so that scripts leave their loops.
    fn answer(&mut self) -> i32 {
        self.answers += 1;
        (self.answers % 3) as i32
    }
}

impl<const QUEUES: bool> Host for Engine<QUEUES> {
    #[inline]
    fn command(&mut self, _: &mut Context<'_>, command: Command<'_>) {
        if QUEUES {
            self.queue.push(command.header);
            self.queue.extend_from_slice(command.operands);
        } else {
            self.digest = command
                .operands
                .iter()
                .fold(self.digest.rotate_left(1) ^ command.header, |sum, &word| {
                    sum.wrapping_add(word)
                });
        }
    }

    fn commands(&mut self, cx: &mut Context<'_>, run: Commands<'_>) {
        if QUEUES {
            return self.queue.extend_from_slice(run.words());
        }
        for command in run {
            if !self.skips || !command.opcode().is_presentation() {
                self.command(cx, command);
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
        Policy::new().skip_presentation(self.skips)
    }
}

/// Starts `scripts` in turn, again and again. Returns the results, and the commands traced.
fn play<const QUEUES: bool>(
    game: &Game,
    scripts: &[ScriptId],
    skips: bool,
    tracing: bool,
) -> ((u64, u32), u64) {
    let mut host = Engine::<QUEUES> { skips, queue: Vec::new(), digest: 0, answers: 0, traced: 0 };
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
    let commands = play::<true>(&games[0], &scripts[0], false, true).1;
    for (style, suffix) in
        [(Style::Queues, ""), (Style::Decodes, "-decoding"), (Style::Skips, "-headless")]
    {
        let on = |side: usize| match style {
            Style::Queues => play::<true>(&games[side], &scripts[side], false, false).0,
            _ => play::<false>(&games[side], &scripts[side], style == Style::Skips, false).0,
        };
        report(&format!("{name}{suffix}"), &race(&[&|| on(0), &|| on(1)]), commands, "commands");
    }
}
