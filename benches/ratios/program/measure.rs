//! Timing contenders in turn, so that all meet the same machine.

use std::fmt::Debug;
use std::time::Instant;

const ROUNDS: usize = 21;

/// The best seconds of each contender, since a busy machine only ever adds time. All must give
/// one result.
pub fn race<T: PartialEq + Debug>(contenders: &[&dyn Fn() -> T]) -> Vec<f64> {
    let (expected, mut best) = (contenders[0](), vec![f64::MAX; contenders.len()]);
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter().zip(&mut best) {
            let began = Instant::now();
            let result = contender();
            *best = best.min(began.elapsed().as_secs_f64());
            assert_eq!(result, expected, "the contenders disagree");
        }
    }
    best
}

/// `times` begins with the interpreter's and the compiled code's, for `count` of some unit.
pub fn report(name: &str, times: &[f64], count: u64, unit: &str) {
    let each = |time: f64| time * 1e9 / count as f64;
    println!("ratio {name} {:.2}", times[0] / times[1]);
    println!(
        "  {:.2} ns interpreted, {:.2} ns compiled, for each of {count} {unit}",
        each(times[0]),
        each(times[1])
    );
}
