//! The planner's progress and Ctrl-C.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use evrecomp_headless::jobs::SearchJob;
use evrecomp_headless::notify;
use evrecomp_planner::{Progress, plan_walk};

use crate::headless::Opened;
use crate::terminal;

static IS_PLANNING: AtomicBool = AtomicBool::new(false);

/// Where there is no bar, a line is printed after this many seconds, if there is news.
const SECONDS_TO_A_LINE: u64 = 10;

/// `None` if the search's start has no walls.
pub fn plan(game: &Opened, job: &SearchJob, began: Instant) -> anyhow::Result<Option<ExitCode>> {
    let (mut bar, mut told) = (None, (0, String::new()));
    let mut goes_on = |progress: Option<Progress>| {
        let Some(Progress { keys, needs_left }) = progress else {
            bar = None;
            return IS_PLANNING.swap(false, Relaxed);
        };
        let bar = bar.get_or_insert_with(|| {
            terminal::report(&evrecomp::tools::check::warnings(&game.loaded, &game.config));
            IS_PLANNING.store(true, Relaxed);
            // The first Ctrl-C ends the search with what it has. Any other ends the program.
            _ = ctrlc::set_handler(|| {
                if !IS_PLANNING.swap(false, Relaxed) {
                    std::process::exit(130);
                }
            });
            terminal::progress("Planning", job.search.query.time.as_secs() as usize)
        });
        let news = match (keys, needs_left) {
            (Some(keys), _) => format!(
                "Shortening a route of {}; Ctrl-C keeps it",
                terminal::count(keys as usize, "key")
            ),
            (_, Some(left)) => {
                format!("Planning, {} from the goal", terminal::count(left as usize, "stop"))
            }
            _ => "Planning".into(),
        };
        let seconds = began.elapsed().as_secs();
        if !std::io::stderr().is_terminal()
            && seconds >= told.0 + SECONDS_TO_A_LINE
            && news != told.1
        {
            notify!("{seconds} s: {news}");
            told = (seconds, news.clone());
        }
        bar.set_position(seconds);
        bar.set_message(news);
        IS_PLANNING.load(Relaxed)
    };
    let (data, symbols) = (&game.loaded.data, &game.config.symbols);
    let Some(code) = plan_walk((data, &data.interpret()?), symbols, job, began, &mut goes_on)?
    else {
        return Ok(None);
    };
    Ok(Some(code.max(game.loaded.has_errors().into()).into()))
}
