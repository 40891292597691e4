//! Spreads the scripts over all cores, and gives up on compiled code that never returns.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::lockstep::{CaseOf, Lockstep, ScriptOf};
use super::plan::{Finding, Plan, Report};
use super::{patches, search};

/// For one turn of both engines. Bytecode runs out of budget long before this.
const PATIENCE: Duration = Duration::from_secs(30);

/// The script and case that a thread is running, and when the turn began.
type Running<L> = Mutex<Option<(usize, Arc<CaseOf<L>>, Instant)>>;

/// Carries out a plan. `progress` is told how many scripts are done. Fails if it is another game's.
pub fn run<L: Lockstep>(
    engines: L,
    plan: &Plan,
    progress: &dyn Fn(usize),
) -> postcard::Result<Report> {
    let scripts = plan.scripts.iter().map(|script| postcard::from_bytes(script));
    let (scripts, effort) = (scripts.collect::<Result<Vec<ScriptOf<L>>, _>>()?, plan.effort);
    // What stands for a script that is given up on, or is still waiting then.
    let unchecked = |script: &ScriptOf<L>| {
        let edges = |wanted| {
            script.edges.iter().filter(|edge| edge.1 == wanted).map(|edge| edge.0).collect()
        };
        let (missed, infeasible) = (edges(true), edges(false));
        Finding { name: script.subject.name.clone(), missed, infeasible, ..Finding::default() }
    };
    let findings = scripts.iter().map(unchecked).collect();
    let mut report = Report { interpreted: engines.interpreted(), findings };
    let running: Arc<[Running<L>]> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let (sender, receiver) = mpsc::channel();
    let (posts, accepted) = (running.clone(), plan.accepted.clone());
    // Not a scoped thread: one that hangs must be left behind.
    std::thread::spawn(move || {
        scripts.into_par_iter().enumerate().with_max_len(1).for_each(|(index, script)| {
            let post =
                |entry| *posts[rayon::current_thread_index().unwrap_or(0)].lock().unwrap() = entry;
            let announce =
                &|case: &Arc<CaseOf<L>>| post(Some((index, case.clone(), Instant::now())));
            let finding = match &accepted {
                Some(accepted) => patches::check(&engines, &script, effort, accepted, announce),
                None => search::check(&engines, &script, effort, announce, &|case, trial| {
                    engines.run(&script.subject, case, trial)
                }),
            };
            post(None);
            _ = sender.send((index, finding));
        });
    });

    let mut done = 0;
    loop {
        match receiver.recv_timeout(Duration::from_secs(1)) {
            Ok((index, finding)) => {
                (report.findings[index], done) = (finding, done + 1);
                progress(done);
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(report),
            Err(RecvTimeoutError::Timeout) => {
                let mut posts = running.iter().filter_map(|post| post.lock().unwrap().clone());
                if let Some((index, case, _)) = posts.find(|post| post.2.elapsed() > PATIENCE) {
                    let found = format!("still running after {} seconds", PATIENCE.as_secs());
                    let difference = search::unfinished::<L>(&case, found);
                    report.findings[index].mismatch =
                        Some(search::mismatch::<L>(&case, difference));
                    return Ok(report);
                }
            }
        }
    }
}
