//! EVD statements, tests and exits as Rust.

use std::collections::BTreeMap;
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Flag, Inherit, Query, Watch};

use super::constants::Constants;
use super::operands::{clock_parts, inheritance, number, pad, start_mode, status, trigger_kind};
use super::views::with_spare;
use crate::emit::{Expr, Layout, Scope, Syntax, absolute};
use crate::games::evd::dialect::*;
use crate::games::evd::{Comparison, SeekTable, kinds};
use crate::ir::{Arm, Function, Statement};
use crate::{call, code, s};

/// In frames.
const HOUR: i32 = 216_000;

pub struct EvdSyntax<'a, 'n> {
    pub script: &'a Function<Evd>,
    /// Not if the user is to edit it, which would leave its lists of watches stale.
    pub can_sleep: bool,
    pub scope: &'a mut Scope<'n>,
    pub constants: Constants,
    /// The seek tables that the code refers to, by name.
    pub tables: BTreeMap<String, Arc<SeekTable>>,
}

impl EvdSyntax<'_, '_> {
    pub fn resume_point(&mut self, offset: Offset) -> String {
        self.constants.arm(self.script.resume_point(offset), offset)
    }

    fn table_seek(
        &mut self,
        table: &Arc<SeekTable>,
        key: Source,
        next: Offset,
        at: Offset,
    ) -> Vec<Expr> {
        let rows = format!("{}_MODE_{}", if table.exact { "EXACT" } else { "BAND" }, table.mode);
        self.tables.insert(rows.clone(), table.clone());
        let next = table.keys_before().map(|_| self.resume_point(next));
        vec![
            code!["let key = ", self.source(key, at), ";"],
            code!["if let Some(jump) = ", s!("seek", at, rows, "key", next), " { return jump }"],
        ]
    }

    /// The item of each table that the code refers to.
    pub fn seek_tables(&mut self) -> Vec<Expr> {
        let tables = std::mem::take(&mut self.tables).into_iter().map(|(name, table)| {
            let mut rows = Vec::new();
            for (index, (keys, target)) in table.rows.iter().enumerate() {
                let at = self.resume_point(*target);
                rows.push(format!("SeekRow({}, Some(({target}, {at})))", keys.start()));
                let following = table.rows.get(index + 1).map(|row| *row.0.start());
                if let Some(gap) = keys.end().checked_add(1).filter(|&key| Some(key) != following) {
                    rows.push(format!("SeekRow({gap}, None)"));
                }
            }
            code!["static ", name, ": &[SeekRow] = ", Expr::slice(Layout::Rows, rows), ";"]
        });
        tables.collect()
    }

    fn comparison(&mut self, left: Source, is: Comparison, right: Source, at: Offset) -> Expr {
        let (operator, selector) = match is {
            Comparison::Equal => ("==", 0),
            Comparison::NotEqual => ("!=", 0),
            Comparison::AtLeast => (">=", 2),
            Comparison::Less => ("<", 2),
            Comparison::Greater => (">", 3),
            Comparison::AtMost => ("<=", 3),
            Comparison::Never => unreachable!("lifting has made it a constant"),
        };
        if let (Source::Engine { base, payload }, Source::Literal(other)) = (left, right)
            && let (view, spare) = self.query_view(Query::new(base, payload))
            && spare == [selector << 29, other as u32]
        {
            return Expr::chain(operator, [s!("ask", at, view), other.into()]);
        }
        let right = match (left, right) {
            (Source::Time(_), Source::Literal(frames @ 1..)) if frames % HOUR == 0 => {
                if frames == HOUR { "HOUR".into() } else { code![frames / HOUR, " * HOUR"] }
            }
            (_, Source::Random) if !left.is_pure() => s!("next_random"),
            _ => self.source(right, at),
        };
        Expr::chain(operator, [self.source(left, at), right])
    }

    fn buttons(&mut self, buttons: &Buttons) -> Expr {
        let (count, state) = (
            if buttons.all { "all" } else { "any" },
            if buttons.pressed { "pressed" } else { "held" },
        );
        let switchable = buttons.unless.iter().map(|&(flag, bits)| match flag {
            Flag(891) => s!("talk_button"),
            _ => s!("unless", self.flag(flag), pad(bits).concat()),
        });
        let fixed = pad(buttons.mask).into_iter().map(Expr::from);
        s!(format!("{count}_{state}"), Expr::chain("|", fixed.chain(switchable)))
    }

    fn watch_list(&mut self, watches: &[Watch]) -> String {
        let watches = watches.iter().map(|&watch| self.watch(watch)).collect();
        self.constants.watch_list(watches)
    }

    fn watch(&mut self, watch: Watch) -> String {
        match watch {
            Watch::Flags(first, count) => format!("Watch::Flags({}, {count})", self.flag(first)),
            Watch::Value(value) => format!("Watch::Value({})", self.value(value)),
            Watch::Buttons(mask) => format!("Watch::Buttons({})", pad(mask).join(" | ")),
            Watch::Time(fields) => format!("Watch::Time({})", clock_parts(fields)),
            Watch::TimeAgainst(fields, mark) => {
                format!("Watch::TimeAgainst({}, {mark})", clock_parts(fields))
            }
            Watch::TimeAgainstLocal(fields, index) => {
                format!("Watch::TimeAgainstLocal({}, {index})", clock_parts(fields))
            }
            Watch::TimeAgainstValue(fields, value) => {
                format!("Watch::TimeAgainstValue({}, {})", clock_parts(fields), self.value(value))
            }
            Watch::Command(opcode) => {
                format!("Watch::Command(Opcode::{})", opcode.to_string().to_uppercase())
            }
            other => format!("Watch::{other:?}"),
        }
    }
}

impl Syntax<Evd> for EvdSyntax<'_, '_> {
    const RESULT: &'static str = "Flow";

    fn statement(&mut self, &Statement { offset: at, ref op }: &Statement<Evd>) -> Vec<Expr> {
        let code = match *op {
            Op::Engine(ref run) => return vec![self.run(run).statement().mapped(at)],
            Op::Trace => s!("trace", at),
            Op::Explain(ref it) => crate::emit::explanation(it, at),
            Op::Spend => code![s!("loop_back", at), "?"],
            Op::Assign(to, expression) => return self.assignment(to, expression, at),
            Op::Discard(source) => code!["_ = ", self.source(source, at)],
            Op::Sleep(frames) => s!("add_timer", at, frames),
            Op::Wait(trigger) => s!("add_wait", at, self.trigger(trigger)),
            Op::TestTrigger(mut trigger) => {
                // The method sets the bit that says it is a test.
                trigger.arg &= 0x7F;
                s!("test_trigger", at, self.trigger(trigger))
            }
            Op::SetLastTest(fired) => s!("set_triggered", fired),
            Op::CancelWaits(kind) => s!("cancel_waits", trigger_kind(kind)),
            Op::UseEventFile(file) => {
                let name = self.scope.constant(kinds::EVENT, file);
                code![Expr::member("event_file"), " = ", name.unwrap_or_else(|| file.to_string())]
            }
            Op::SetCharacter(word) => s!("set_character", at, self.character(word)),
            Op::SetCharacterFrom(source, variant) => {
                let word = call!("character_word", self.source(source, at), variant);
                let set = s!("set_character", at, "character");
                return vec![code!["let character = ", word, ";"], set.statement()];
            }
            Op::SetObjectName(ref name) => s!("set_object_name", Expr::bytes(name)),
            Op::PassStopMarker => s!("pass_stop_marker"),
            Op::Start(launch, Inherit::NOTHING) => code![s!("start", at, self.launch(launch)), "?"],
            Op::Start(launch, inherit) => {
                code![s!("start_with", at, self.launch(launch), inheritance(inherit)), "?"]
            }
            Op::Stop(launch) => s!("stop", at, self.launch(launch)),
            Op::TableSeek { ref table, key, next } => return self.table_seek(table, key, next, at),
        };
        vec![code.statement()]
    }

    fn test(&mut self, &Test { at, ref question }: &Test, expected: bool) -> Expr {
        let code = match *question {
            Question::Compare(
                bit @ (Source::Waiting | Source::LastTest | Source::Refused),
                Comparison::NotEqual,
                Source::Literal(0),
            ) => status(bit),
            Question::Compare(left, comparison, right) => {
                let comparison = if expected { comparison } else { opposite(comparison) };
                return self.comparison(left, comparison, right, at).at(at);
            }
            Question::Flag(flag) => s!("flag", self.flag(flag)),
            Question::Buttons(ref buttons) => self.buttons(buttons),
            Question::IsHero(word) => s!("is_hero", at, self.character(word)),
            Question::IsInParty(word) => s!("is_in_party", at, self.character(word)),
            Question::HasIdIn(word, ref ids) => {
                s!("has_id_in", at, self.character(word), *ids.start(), *ids.end())
            }
            Question::IsFlagged(word, w1) => {
                s!("is_flagged", at, self.character(word), number(w1))
            }
            Question::Running { number, mode, character } => {
                let (mode, character) =
                    (mode.map(start_mode), character.map(|word| self.character(word)));
                match number {
                    Source::Random => s!("is_any_running", at, mode, character),
                    _ => s!("is_running", at, self.source(number, at), mode, character),
                }
            }
            Question::Engine { base, payload } => {
                match self.query_view(Query::new(base, payload)) {
                    (view, [0, 0]) => s!("test", at, view),
                    (view, spare) => s!("test", at, with_spare(view, spare)),
                }
            }
            Question::Hook(ref path) => s!("hook", at, absolute(path)),
        };
        code![if expected { "" } else { "!" }, code].at(at)
    }

    fn key(&mut self, key: &Source, at: Offset) -> Expr {
        self.source(*key, at).remark(Some("seek"))
    }

    fn pause(&mut self, pause: &Pause, at: Offset, resume: Expr) -> Expr {
        match *pause {
            Pause::Frame => s!("next_frame", resume),
            Pause::Idle(_) if !self.can_sleep => s!("next_frame", resume),
            Pause::Poll(jump, _) if !self.can_sleep => s!("repeat", jump, resume).at(jump),
            Pause::Idle(ref watches) => s!("idle", self.watch_list(watches), resume),
            Pause::Sleep(frames) => s!("sleep", at, frames, resume),
            Pause::Wait(trigger) => s!("wait", at, self.trigger(trigger), resume),
            Pause::Repeat(jump) => s!("repeat", jump, resume).at(jump),
            Pause::Poll(jump, ref watches) => {
                s!("poll", jump, self.watch_list(watches), resume).at(jump)
            }
        }
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> Expr {
        match *exit {
            Exit::End => "END".into(),
            Exit::Chain(launch) => s!("chain", at, self.launch(launch)),
            Exit::Fault(_) => s!("out_of_bounds", at),
        }
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        s!("go_to", arm)
    }

    fn arm(&mut self, arm: Arm, offset: Offset) -> String {
        self.constants.arm(arm, offset)
    }

    fn mention(&mut self, arm: Arm, offset: Offset) -> String {
        self.constants.arm_name(arm, offset)
    }

    fn patched(&mut self, result: Expr) -> Expr {
        call!("Ok", result)
    }
}

fn opposite(comparison: Comparison) -> Comparison {
    use Comparison::*;
    match comparison {
        Equal => NotEqual,
        NotEqual => Equal,
        AtLeast => Less,
        Less => AtLeast,
        Greater => AtMost,
        AtMost => Greater,
        Never => unreachable!("lifting has made it a constant"),
    }
}
