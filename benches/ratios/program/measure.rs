//! Timing contenders in turn, so that all meet the same machine.

use std::fmt::Debug;
use std::time::Instant;

const ROUNDS: usize = 11;

/// The median seconds of each contender, after a round to warm up. All must give one result.
pub fn race<T: PartialEq + Debug>(contenders: &[&dyn Fn() -> T]) -> Vec<f64> {
    let (expected, mut times) = (contenders[0](), vec![Vec::new(); contenders.len()]);
    for _ in 0..=ROUNDS {
        for (contender, times) in contenders.iter().zip(&mut times) {
            let began = Instant::now();
            let result = contender();
            times.push(began.elapsed().as_secs_f64());
            assert_eq!(result, expected, "the contenders disagree");
        }
    }
    let median = |mut times: Vec<f64>| {
        times[1..].sort_by(f64::total_cmp);
        times[1 + ROUNDS / 2]
    };
    times.into_iter().map(median).collect()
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
