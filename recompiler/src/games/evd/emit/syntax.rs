//! EVD statements, tests and exits as Rust.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Query, Watch};

use super::operands::{inheritance, optional, start_mode, trigger_kind};
use crate::emit::function::Syntax;
use crate::emit::names::{Scope, absolute};
use crate::emit::{Names, list};
use crate::games::evd::dialect::*;
use crate::games::evd::{Comparison, SeekTable};
use crate::ir::{Arm, Function, Statement};

pub struct EvdSyntax<'a> {
    script: &'a Function<Evd>,
    pub scope: Scope<'a>,
    /// The seek tables that the code refers to, by name.
    pub tables: BTreeMap<String, Arc<SeekTable>>,
}

impl<'a> EvdSyntax<'a> {
    pub fn new(script: &'a Function<Evd>, names: &'a Names) -> Self {
        EvdSyntax { script, scope: Scope::new(names), tables: BTreeMap::new() }
    }

    fn table_seek(
        &mut self,
        table: &Arc<SeekTable>,
        key: Source,
        next: Offset,
        at: Offset,
    ) -> String {
        let (rows, key) = (super::table_name(table), self.source(key, at));
        self.tables.insert(rows.clone(), table.clone());
        let next = optional(table.keys_before().map(|_| self.script.resume_point(next).0));
        format!(
            "let key = {key};\nif let Some(jump) = s.seek({at}, {rows}, key, {next}) {{ return jump }}"
        )
    }

    fn buttons(&mut self, buttons: &Buttons) -> String {
        let (count, state) = (
            if buttons.all { "all" } else { "any" },
            if buttons.pressed { "pressed" } else { "held" },
        );
        let switchable = buttons
            .unless
            .iter()
            .map(|&(flag, bits)| format!("s.unless({}, {bits:#x})", self.flag(flag)));
        let fixed = (buttons.mask != 0).then(|| format!("{:#x}", buttons.mask));
        format!(
            "s.{count}_{state}({})",
            fixed.into_iter().chain(switchable).collect::<Vec<_>>().join(" | ")
        )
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

impl Syntax<Evd> for EvdSyntax<'_> {
    const RESULT: &'static str = "Exit";

    fn statement(
        &mut self,
        &Statement { offset: at, ref op }: &Statement<Evd>,
        out: &mut String,
    ) -> fmt::Result {
        let code = match *op {
            Op::Engine(ref run) => return super::engine::write_run(run, out),
            Op::Trace => return writeln!(out, "s.trace({at});"),
            Op::Spend => return writeln!(out, "if s.runs_away({at}) {{ return Exit::End }}"),
            Op::Assign(destination, expression) => self.assignment(destination, expression, at),
            Op::Discard(source) => format!("_ = {};", self.source(source, at)),
            Op::Sleep(frames) => format!("s.sleep({at}, {frames});"),
            Op::Wait(ref trigger) => format!("s.wait({at}, {});", trigger_arguments(trigger)),
            Op::TestTrigger(ref trigger) => {
                format!("s.test_trigger({at}, {});", trigger_arguments(trigger))
            }
            Op::SetLastTest(fired) => format!("s.set_last_test({fired});"),
            Op::CancelWaits(kind) => format!("s.cancel_waits({});", trigger_kind(kind)),
            Op::UseEventFile(file) => format!("s.event_file = {file};"),
            Op::SetCharacter(word) => format!("s.set_character({at}, {});", self.character(word)),
            Op::SetCharacterFrom(source, variant) => {
                format!(
                    "let character = character_word({}, {variant});\ns.set_character({at}, character);",
                    self.source(source, at)
                )
            }
            Op::SetObjectName(ref name) => {
                format!("s.set_object_name(b\"{}\");", name.escape_ascii())
            }
            Op::PassStopMarker => "s.pass_stop_marker();".into(),
            Op::Start(launch, inherit) => {
                format!(
                    "if !s.start({at}, {}, {}) {{ return Exit::End }}",
                    self.launch(launch),
                    inheritance(inherit)
                )
            }
            Op::Stop(launch) => format!("s.stop({at}, {});", self.launch(launch)),
            Op::TableSeek { ref table, key, next } => self.table_seek(table, key, next, at),
        };
        writeln!(out, "{code} // {at}")
    }

    fn test(&mut self, &Test { at, ref question }: &Test, expected: bool) -> String {
        let holds = match *question {
            Question::Compare(left, comparison, right) => {
                return format!(
                    "{} {} {}",
                    self.source(left, at),
                    operator(comparison, expected),
                    self.source(right, at)
                );
            }
            Question::Flag(flag) => format!("s.flag({})", self.flag(flag)),
            Question::Buttons(ref buttons) => self.buttons(buttons),
            Question::IsHero(word) => format!("s.is_hero({at}, {})", self.character(word)),
            Question::IsInParty(word) => format!("s.is_in_party({at}, {})", self.character(word)),
            Question::HasIdIn(word, ref ids) => format!(
                "s.has_id_in({at}, {}, {}, {})",
                self.character(word),
                ids.start(),
                ids.end()
            ),
            Question::IsFlagged(word, w1) => {
                format!("s.is_flagged({at}, {}, {w1:#x})", self.character(word))
            }
            Question::Running { number, mode, character } => {
                let (mode, character) = (
                    optional(mode.map(start_mode)),
                    optional(character.map(|word| self.character(word))),
                );
                match (number.is_pure(), self.source(number, at)) {
                    (true, number) => format!("s.is_running({at}, {number}, {mode}, {character})"),
                    (false, number) => {
                        format!("s.is_running_by({at}, |s| {number}, {mode}, {character})")
                    }
                }
            }
            Question::Engine { base, payload: [w0, w1] } => {
                format!("s.test({at}, {base:#04x}, {w0:#x}, {w1:#x})")
            }
            Question::Hook(ref path) => format!("s.hook({at}, {})", absolute(path)),
        };
        if expected { holds } else { format!("!{holds}") }
    }

    fn remark(&self, test: &Test) -> Option<&'static str> {
        match test.question {
            Question::Engine { base, payload }
            | Question::Compare(Source::Engine { base, payload }, ..) => {
                Query::new(base, payload).name()
            }
            _ => None,
        }
    }

    fn key(&mut self, key: &Source, at: Offset) -> String {
        self.source(*key, at)
    }

    fn pause(&mut self, pause: &Pause, resume: Arm) -> String {
        let resume = resume.0;
        match pause {
            Pause::Frame => format!("Exit::Yield({resume})"),
            Pause::Idle(watches) => format!(
                "s.idle({resume}, &[{}])",
                list(watches.iter().map(|&watch| self.watch(watch)))
            ),
        }
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> (String, Option<String>) {
        let result = match *exit {
            Exit::End => "Exit::End".into(),
            Exit::Chain(launch) => format!("s.chain({at}, {})", self.launch(launch)),
            Exit::Fault(kind) => format!("s.fault({at}, FaultKind::{kind:?})"),
        };
        (result, None)
    }

    fn jump(&mut self, arm: Arm) -> String {
        format!("Exit::Jump({})", arm.0)
    }
}

fn trigger_arguments(Trigger { kind, arg, options, words }: &Trigger) -> String {
    format!(
        "{}, {arg:#x}, {options}, &[{}]",
        trigger_kind(*kind),
        list(words.iter().map(|word| format!("{word:#x}")))
    )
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
