//! Spreads the scripts over all cores, and gives up on compiled code that never returns.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::*;

/// Bytecode runs out of budget long before this, even on the interpreter.
const PATIENCE: Duration = Duration::from_secs(30);

/// The script and case that a thread is running, and since when.
type Running<S> = Mutex<Option<(usize, Arc<Case<S>>, Instant)>>;

pub fn check_all<L: Lockstep>(
    engines: L,
    scripts: Vec<Script<L::Setting>>,
    effort: u32,
    progress: &dyn Fn(usize),
) -> Vec<Finding> {
    // What stands for a script that is given up on, or is still waiting then.
    let unchecked = |script: &Script<_>| {
        let edges = |wanted| {
            script.edges.iter().filter(|edge| edge.1 == wanted).map(|edge| edge.0).collect()
        };
        let (missed, infeasible) = (edges(true), edges(false));
        Finding { name: script.name.clone(), missed, infeasible, ..Finding::default() }
    };
    let mut findings: Vec<_> = scripts.iter().map(unchecked).collect();
    let running: Arc<[Running<L::Setting>]> =
        (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
    let (sender, receiver) = mpsc::channel();
    let posts = running.clone();
    // Not a scoped thread: one that hangs must be left behind.
    std::thread::spawn(move || {
        scripts.into_par_iter().enumerate().with_max_len(1).for_each(|(index, script)| {
            let post =
                |entry| *posts[rayon::current_thread_index().unwrap_or(0)].lock().unwrap() = entry;
            let finding = search::check(&engines, &script, effort, &|case| {
                post(Some((index, case.clone(), Instant::now())))
            });
            post(None);
            _ = sender.send((index, finding));
        });
    });

    let mut done = 0;
    loop {
        match receiver.recv_timeout(Duration::from_secs(1)) {
            Ok((index, finding)) => {
                (findings[index], done) = (finding, done + 1);
                progress(done);
            }
            Err(RecvTimeoutError::Disconnected) => return findings,
            Err(RecvTimeoutError::Timeout) => {
                let mut posts = running.iter().filter_map(|post| post.lock().unwrap().clone());
                if let Some((index, case, _)) = posts.find(|post| post.2.elapsed() > PATIENCE) {
                    let found = format!("still running after {} seconds", PATIENCE.as_secs());
                    let difference = Difference::at_entry(case.entry, "a slice that ends", found);
                    findings[index].mismatch = Some(search::mismatch(&case, difference));
                    return findings;
                }
            }
        }
    }
}
