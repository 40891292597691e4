//! Each script here runs both as a real future and lowered, on the same answers, and must do the same.

use std::pin::pin;
use std::task::{Context, Waker};

use evrecomp_runtime::label::{Labels, at_offset};

const START: u32 = 0;
const A: u32 = at_offset(1);
const B: u32 = at_offset(2);
const C: u32 = at_offset(3);
/// A script is stopped after so many events.
const LONGEST: usize = 60;

#[derive(Debug, PartialEq)]
enum Exit {
    End(u32),
    Yield(u32),
}

#[derive(Default)]
struct Script {
    random: u32,
    events: Vec<u32>,
}

impl Script {
    fn note(&mut self, event: u32) {
        self.events.push(event);
    }

    /// Always 0 in the end, which every loop here stops at.
    fn roll(&mut self, sides: u32) -> u32 {
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let number = if self.events.len() < LONGEST { (self.random >> 16) % sides } else { 0 };
        self.note(1000 + number);
        number
    }

    fn coin(&mut self) -> bool {
        self.roll(2) == 1
    }

    fn ask(&mut self, at: u32) -> Exit {
        self.note(2000);
        Exit::Yield(at)
    }

    fn ask_answer(&mut self) -> bool {
        self.coin()
    }

    fn pause(&mut self, at: u32) -> Exit {
        self.note(3000);
        Exit::Yield(at)
    }
}

/// The same script, with waits that are futures.
struct Real(Script);

impl Real {
    async fn ask<T>(&mut self, _: T) -> bool {
        self.0.ask(0);
        self.0.ask_answer()
    }

    async fn pause<T>(&mut self, _: T) {
        self.0.pause(0);
    }
}

impl std::ops::Deref for Real {
    type Target = Script;

    fn deref(&self) -> &Script {
        &self.0
    }
}

impl std::ops::DerefMut for Real {
    fn deref_mut(&mut self) -> &mut Script {
        &mut self.0
    }
}

fn finish(labels: Labels<fn(&mut Script, u32) -> Exit>, script: &mut Script, mut at: u32) -> Exit {
    loop {
        match labels.function(at)(script, at) {
            Exit::Yield(next) => at = next,
            end => return end,
        }
    }
}

macro_rules! scripts {
    ($(fn $name:ident($s:ident) $body:block)*) => {
        mod lowered {
            use super::*;
            $(#[evrecomp_script::script] pub async fn $name($s: &mut Script) -> Exit $body)*
        }

        mod real {
            use super::*;
            $(pub async fn $name($s: &mut Real) -> Exit $body)*
        }

        $(#[test]
        fn $name() {
            for random in 0..300 {
                let [mut ours, theirs] = [(); 2].map(|()| Script { random, events: Vec::new() });
                let mut theirs = Real(theirs);
                let expected = pin!(real::$name(&mut theirs)).poll(&mut Context::from_waker(Waker::noop()));
                assert_eq!(expected, finish(lowered::$name::labels(Labels::NONE), &mut ours, START).into());
                assert_eq!(ours.events, theirs.events);
            }
        })*
    };
}

scripts! {
    fn optional_waits_and_locals_before_them(s) {
        let price = s.roll(9);
        if s.roll(9) > price {
            s.note(price);
            s.pause(A).await;
            return Exit::End(1);
        }
        s.note(price);
        if s.coin() {
            s.pause(B).await;
        } else if s.coin() {
            s.note(1)
        }
        let price = s.ask("named").await;
        if price { Exit::End(2) } else { Exit::End(3) }
    }

    fn waits_inside_tests(s) {
        if s.coin() && !(s.ask(A).await || s.coin()) || s.ask(B).await {
            s.note(1);
        } else {
            s.note(2);
        }
        while s.coin() && s.ask(C).await {
            s.note(3);
        }
        Exit::End(u32::from(s.coin()))
    }

    fn loops_with_jumps_and_a_way_round_that_does_not_wait(s) {
        'outer: while s.roll(5) != 0 {
            for turn in 0..3 {
                match s.roll(6) {
                    1 => continue 'outer,
                    2 => break 'outer,
                    3 => break,
                    _ => s.note(turn),
                }
            }
            loop {
                match s.roll(4) {
                    0 => break,
                    1 => continue 'outer,
                    number if number == s.roll(4) => s.pause(A).await,
                    number => s.note(number),
                }
            }
            'inner: {
                if let 1 = s.roll(2) {
                    break 'inner;
                }
                s.pause(B).await;
            }
            s.note(7);
        }
        match s.ask(C).await {
            true => Exit::End(1),
            false => Exit::End(2),
        }
    }

    fn waits_that_go_on_alike_share_a_label(s) {
        const LAST: u32 = 9;
        s.pause(A).await;
        while s.coin() {
            s.pause(A).await;
        }
        Exit::End(LAST)
    }

    fn handing_over(s) {
        if s.ask("a longer name").await {
            return waits_inside_tests(s).await;
        }
        Exit::End(4)
    }
}

#[evrecomp_script::script]
async fn with_jumps(s: &mut Script) -> Exit {
    s.note(1);
    while s.events.len() < 4 {
        label!(again);
        s.note(2);
        entry!(A);
        s.pause(B).await;
    }
    return Exit::End(0);
    entry!(C);
    s.note(3);
    goto!(again);
}

#[test]
fn entries_and_labels_lead_into_a_loop() {
    let events = |at| {
        let mut script = Script::default();
        assert_eq!(finish(with_jumps::labels(Labels::NONE), &mut script, at), Exit::End(0));
        script.events
    };
    assert_eq!(events(START), [1, 2, 3000, 2, 3000]);
    assert_eq!(events(A), [3000, 2, 3000, 2, 3000]);
    assert_eq!(events(C), [3, 2, 3000, 2, 3000]);
}

#[evrecomp_script::script]
async fn menu(s: &mut Script) -> Exit {
    s.pause("menu").await;
    if s.events.len() < 4 { shop(s).await } else { farewell(s).await }
}

#[evrecomp_script::script]
async fn shop(s: &mut Script) -> Exit {
    s.note(1);
    s.pause("shop").await;
    menu(s).await
}

#[evrecomp_script::script]
async fn farewell(s: &mut Script) -> Exit {
    s.pause("farewell").await;
    Exit::End(5)
}

#[test]
fn scripts_can_hand_over_in_a_circle() {
    let mut script = Script::default();
    assert_eq!(finish(menu::labels(Labels::NONE), &mut script, START), Exit::End(5));
    assert_eq!(script.events, [3000, 1, 3000, 3000, 3000]);
}
