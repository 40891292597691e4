//! MM2 statements, tests and exits as Rust.

use std::collections::BTreeMap;

use evrecomp_runtime::Offset;
use evrecomp_runtime::mm2::{Request, TextStyle};

use super::operands::Operands;
use crate::emit::{Expr, Syntax, absolute};
use crate::games::mm2::decode::Destination;
use crate::games::mm2::dialect::*;
use crate::ir::{Arm, Statement};
use crate::{call, code, s};

/// Past every offset: the arms for jumps inside a script count on from here.
const FIRST_JUMP: u32 = 0x1_0000;

pub struct Mm2Syntax<'a, 'n> {
    pub operands: Operands<'a, 'n>,
    /// Those of the script that is being written, in order.
    pub resume_points: Vec<Offset>,
    /// The module's constants for arms, each with its number. A resume point's is its offset, so
    /// scripts that overlap agree on it.
    pub arms: BTreeMap<String, u32>,
}

impl Mm2Syntax<'_, '_> {
    fn arm_constant(&self, arm: Arm, offset: Offset) -> Option<(String, u32)> {
        match arm.0 as usize {
            0 => None,
            index if index < self.resume_points.len() => {
                Some((format!("AT_{:04X}", offset.0), offset.0 as u32))
            }
            _ => Some((format!("TO_{:04X}_{}", offset.0, arm.0), FIRST_JUMP + arm.0)),
        }
    }
}

fn animated(method: &str, animate: bool) -> String {
    format!("{method}{}", if animate { "_animated" } else { "" })
}

impl Syntax<Mm2> for Mm2Syntax<'_, '_> {
    const RESULT: &'static str = "Outcome";

    fn statement(&mut self, &Statement { offset: at, ref op }: &Statement<Mm2>) -> Vec<Expr> {
        let calls = match *op {
            Op::Trace => vec![s!("trace", at)],
            Op::Explain(ref it) => vec![crate::emit::explanation(it, at)],
            Op::Text(style, ref text) => {
                let methods = ["line", "panel", "tall_panel", "door", "view", "sign"];
                vec![s!(methods[style as usize - TextStyle::Line as usize], Expr::string(text))]
            }
            Op::Do(action) => self.operands.statements(action, at),
        };
        calls.into_iter().map(Expr::statement).collect()
    }

    fn test(&mut self, test: &Test, expected: bool) -> Expr {
        let (call, holds) = match *test {
            Test::Cond => {
                return code![Expr::member("cond"), if expected { " != 0" } else { " == 0" }];
            }
            Test::WrongEra => unreachable!("the gate is in the record's table"),
            Test::Ask(at, question) => (self.operands.question(question, at), true),
            Test::Yes { animate } => (s!(animated("yes_no", animate) + "_answer"), true),
            Test::Won => (s!("fight_won"), true),
            Test::NobodyAble => (s!("anyone_able"), false),
            Test::Hook(ref path) => (s!("hook", absolute(path)), true),
        };
        if holds == expected { call } else { code!["!", call] }
    }

    fn key(&mut self, key: &std::convert::Infallible, _: Offset) -> Expr {
        match *key {}
    }

    fn pause(&mut self, request: &Request, _: Offset, resume: Expr) -> Expr {
        match *request {
            Request::Key { animate } => s!(animated("wait_key", animate), resume),
            Request::YesNo { animate } => s!(animated("yes_no", animate), resume),
            Request::Member { animate } => s!(animated("pick_member", animate), resume),
            Request::Line => s!("read_line", resume),
            Request::Delay { ticks } => s!("delay", ticks, resume),
            Request::Pause { periods } => s!("pause", periods, resume),
            _ => unreachable!("{request:?} ends a script"),
        }
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> Expr {
        let names = &mut self.operands;
        let result = match *exit {
            Exit::End => "Ok(Exit::End)".into(),
            Exit::Finish => s!("finish"),
            Exit::FinishForGood => s!("finish_for_good"),
            Exit::Travel(Destination::Cell { map, cell }) => {
                s!("travel", names.map(map), cell & 15, cell >> 4)
            }
            Exit::Travel(Destination::AnywhereOn { map }) => {
                s!("travel_to_random_cell", names.map(map))
            }
            Exit::Travel(Destination::Anywhere) => s!("travel_to_random_map"),
            Exit::Fight { mode: 0, monsters } => s!("encounter", names.monsters(&monsters[..10])),
            Exit::Fight { monsters: [ref ids @ .., 0, 0], .. } => s!("fight", names.monsters(ids)),
            Exit::Fight { monsters: [ref ids @ .., more, count], .. } => {
                s!("fight_plus", names.monsters(ids), count, names.monster(more))
            }
            Exit::Service(selector) => s!("service", names.service(selector)),
            Exit::Overlay(record, script) => s!("jump_to_overlay", record.0, script),
            Exit::Fault(kind) => call!("Err", s!("fault", at, format!("FaultKind::{kind:?}"))),
        };
        // A resume point's name has its offset.
        if self.resume_points[1..].binary_search(&at).is_ok() { result.mapped(at) } else { result }
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        call!("Ok", call!("Exit::Jump", arm))
    }

    fn arm(&mut self, arm: Arm, offset: Offset) -> String {
        let Some((name, number)) = self.arm_constant(arm, offset) else { return "START".into() };
        self.arms.insert(name.clone(), number);
        name
    }
}
