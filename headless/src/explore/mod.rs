//! Searching a session's states for the shortest route to a goal.

mod breadth_first;
mod findings;
mod left_out;
mod numbers;
mod obstacle;
mod plan;
mod trail;

use std::any::Any;
use std::time::Instant;

use breadth_first::Explorer;
pub use findings::{Ending, Findings, LeftOut};
pub use numbers::Numbers;
pub use obstacle::{Survey, follow, obstacle};
pub use plan::{Explorable, Plan, Query};

use crate::error::Error;
use crate::expr::Expr;
use crate::input::Input;
use crate::session::Session;

/// Searches from `start`, which is an `S`. The findings have no movie yet.
pub fn explore<S: Explorable>(
    start: &dyn Session,
    goal: &Expr,
    query: &Query,
) -> Result<Findings, Error> {
    let start: &S = (start as &dyn Any).downcast_ref().expect("another game's session");
    let mut plan = start.plan(goal, query)?;
    if query.patched {
        plan.obstacle = None;
        let text =
            "buttons and words that only a patch tests, unless --buttons or --words has them";
        plan.leave_out(None, "patches", text);
    }
    let (mut root, deadline) = (start.clone(), Instant::now().checked_add(query.time));
    let mut explorer = Explorer::new(&mut root, &plan, goal, deadline);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(query.threads).build();
    let pool = pool.map_err(|error| Error::Option(format!("cannot start threads: {error}")))?;
    let result = match plan.obstacle {
        Some(_) => Err(Ending::Unreachable),
        None => pool.install(|| explorer.explore(query.memory, query.max_moves)),
    };
    let (ending, route) =
        (result.as_ref().map_or_else(|&ending| ending, |_| Ending::Found), result.ok());
    explorer.met.roll |= query.seed.is_some_and(|seed| seed != start.random());
    let mut left_out = left_out::left_out(&plan, &explorer.trail, &explorer.met);
    left_out.truncate(if plan.obstacle.is_some() { 1 } else { usize::MAX });
    // Fewer moves make a search smaller, but no route shorter.
    let to_narrow = if ending == Ending::MoveLimit { &[] } else { &plan.to_narrow[..] };
    Ok(Findings {
        ending,
        proven_shortest: route
            .as_ref()
            .is_some_and(|route| route.iter().all(|it| it.frames() <= 1)),
        lower_bound: route.as_ref().map_or(explorer.depth + 1, |route| moves_in(route)),
        route,
        movie: None,
        states: explorer.trail.links.len() as u64,
        steps: explorer.steps,
        left_out,
        obstacle: plan.obstacle.clone(),
        remedies: [&plan.to_reach_farther, to_narrow].concat(),
    })
}

fn moves_in(route: &[Input]) -> u64 {
    route.iter().filter(|input| !matches!(input, Input::Choose(_))).count() as u64
}

/// `a`, `a or b`, `a, b or c`.
pub fn listed(parts: impl IntoIterator<Item = String>, word: &str) -> String {
    match &Vec::from_iter(parts)[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {word} {last}", most.join(", ")),
        few => few.concat(),
    }
}
