//! EVD statements, tests and exits as Rust.

use std::collections::BTreeMap;
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Query, Watch};

use super::operands::{inheritance, start_mode, trigger_kind};
use crate::emit::{Expr, Layout, Scope, Syntax, absolute};
use crate::games::evd::dialect::*;
use crate::games::evd::{Comparison, SeekTable};
use crate::ir::{Function, Statement};
use crate::{call, code, s};

pub struct EvdSyntax<'a, 'n> {
    pub script: &'a Function<Evd>,
    pub scope: &'a mut Scope<'n>,
    /// The seek tables that the code refers to, by name.
    pub tables: BTreeMap<String, Arc<SeekTable>>,
}

impl EvdSyntax<'_, '_> {
    fn table_seek(
        &mut self,
        table: &Arc<SeekTable>,
        key: Source,
        next: Offset,
        at: Offset,
    ) -> Vec<Expr> {
        let rows = super::table_name(table);
        self.tables.insert(rows.clone(), table.clone());
        let next = table.keys_before().map(|_| self.script.resume_point(next).0);
        vec![
            code!["let key = ", self.source(key, at), ";"],
            code!["if let Some(jump) = ", s!("seek", at, rows, "key", next), " { return jump }"],
        ]
    }

    fn buttons(&mut self, buttons: &Buttons) -> Expr {
        let (count, state) = (
            if buttons.all { "all" } else { "any" },
            if buttons.pressed { "pressed" } else { "held" },
        );
        let switchable = buttons
            .unless
            .iter()
            .map(|&(flag, bits)| s!("unless", self.flag(flag), Expr::hex(bits)));
        let fixed = (buttons.mask != 0).then(|| Expr::hex(buttons.mask));
        s!(format!("{count}_{state}"), Expr::chain("|", fixed.into_iter().chain(switchable)))
    }

    fn watch(&mut self, watch: Watch) -> String {
        match watch {
            Watch::Flags(first, count) => format!("Watch::Flags({}, {count})", self.flag(first)),
            Watch::Value(value) => format!("Watch::Value({})", self.value(value)),
            Watch::Buttons(mask) => format!("Watch::Buttons({mask:#x})"),
            Watch::Time(fields) => format!("Watch::Time({fields:#06b})"),
            Watch::Command(opcode) => {
                format!("Watch::Command(Opcode::{})", opcode.to_string().to_uppercase())
            }
            other => format!("Watch::{other:?}"),
        }
    }
}

impl Syntax<Evd> for EvdSyntax<'_, '_> {
    const RESULT: &'static str = "Exit";

    fn statement(&mut self, &Statement { offset: at, ref op }: &Statement<Evd>) -> Vec<Expr> {
        let end_if = |condition| vec![code!["if ", condition, " { return Exit::End }"]];
        let code = match *op {
            Op::Engine(ref run) => super::engine::run(run),
            Op::Trace => s!("trace", at),
            Op::Spend => return end_if(s!("runs_away", at)),
            Op::Assign(to, expression) => return self.assignment(to, expression, at),
            Op::Discard(source) => code!["_ = ", self.source(source, at)],
            Op::Sleep(frames) => s!("sleep", at, frames),
            Op::Wait(ref trigger) => with_trigger("wait", at, trigger),
            Op::TestTrigger(ref trigger) => with_trigger("test_trigger", at, trigger),
            Op::SetLastTest(fired) => s!("set_last_test", fired),
            Op::CancelWaits(kind) => s!("cancel_waits", trigger_kind(kind)),
            Op::UseEventFile(file) => code![Expr::member("event_file"), " = ", file],
            Op::SetCharacter(word) => s!("set_character", at, self.character(word)),
            Op::SetCharacterFrom(source, variant) => {
                let word = call!("character_word", self.source(source, at), variant);
                let set = s!("set_character", at, "character");
                return vec![code!["let character = ", word, ";"], set.statement()];
            }
            Op::SetObjectName(ref name) => s!("set_object_name", Expr::bytes(name)),
            Op::PassStopMarker => s!("pass_stop_marker"),
            Op::Start(launch, inherit) => {
                return end_if(code![
                    "!",
                    s!("start", at, self.launch(launch), inheritance(inherit))
                ]);
            }
            Op::Stop(launch) => s!("stop", at, self.launch(launch)),
            Op::TableSeek { ref table, key, next } => return self.table_seek(table, key, next, at),
        };
        vec![code.statement()]
    }

    fn test(&mut self, &Test { at, ref question }: &Test, expected: bool) -> Expr {
        let not = if expected || matches!(question, Question::Compare(..)) { "" } else { "!" };
        let code = match *question {
            Question::Compare(left, comparison, right) => {
                let operands = [self.source(left, at), self.source(right, at)];
                Expr::chain(operator(comparison, expected), operands)
            }
            Question::Flag(flag) => s!("flag", self.flag(flag)),
            Question::Buttons(ref buttons) => self.buttons(buttons),
            Question::IsHero(word) => s!("is_hero", at, self.character(word)),
            Question::IsInParty(word) => s!("is_in_party", at, self.character(word)),
            Question::HasIdIn(word, ref ids) => {
                s!("has_id_in", at, self.character(word), *ids.start(), *ids.end())
            }
            Question::IsFlagged(word, w1) => {
                s!("is_flagged", at, self.character(word), Expr::hex(w1))
            }
            Question::Running { number, mode, character } => {
                let (mode, character) =
                    (mode.map(start_mode), character.map(|word| self.character(word)));
                match (number.is_pure(), self.source(number, at)) {
                    (true, number) => s!("is_running", at, number, mode, character),
                    (false, number) => {
                        s!("is_running_by", at, code!["|s| ", number], mode, character)
                    }
                }
            }
            Question::Engine { base, payload: [w0, w1] } => {
                s!("test", at, format!("{base:#04x}"), Expr::hex(w0), Expr::hex(w1))
            }
            Question::Hook(ref path) => s!("hook", at, absolute(path)),
        };
        let remark = match *question {
            Question::Engine { base, payload }
            | Question::Compare(Source::Engine { base, payload }, ..) => {
                Query::new(base, payload).name()
            }
            _ => None,
        };
        code![not, code].at(at).remark(remark)
    }

    fn key(&mut self, key: &Source, at: Offset) -> Expr {
        self.source(*key, at).remark(Some("seek"))
    }

    fn pause(&mut self, pause: &Pause, _: Offset, resume: Expr) -> Expr {
        match pause {
            Pause::Frame => call!("Exit::Yield", resume),
            Pause::Idle(watches) => {
                s!(
                    "idle",
                    resume,
                    Expr::slice(Layout::Fit, watches.iter().map(|&it| self.watch(it)))
                )
            }
        }
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> Expr {
        match *exit {
            Exit::End => "Exit::End".into(),
            Exit::Chain(launch) => s!("chain", at, self.launch(launch)),
            Exit::Fault(kind) => s!("fault", at, format!("FaultKind::{kind:?}")),
        }
    }

    fn jump(&mut self, arm: Expr) -> Expr {
        call!("Exit::Jump", arm)
    }
}

fn with_trigger(method: &str, at: Offset, Trigger { kind, arg, options, words }: &Trigger) -> Expr {
    let words = Expr::slice(Layout::Fill, words.iter().map(Expr::hex));
    s!(method, at, trigger_kind(*kind), Expr::hex(arg), *options, words)
}

fn operator(comparison: Comparison, expected: bool) -> &'static str {
    use Comparison::*;
    match (comparison, expected) {
        (Equal, true) | (NotEqual, false) => "==",
        (NotEqual, true) | (Equal, false) => "!=",
        (AtLeast, true) | (Less, false) => ">=",
        (Less, true) | (AtLeast, false) => "<",
        (Greater, true) | (AtMost, false) => ">",
        (AtMost, true) | (Greater, false) => "<=",
        (Never, _) => unreachable!("lifting has made it a constant"),
    }
}
