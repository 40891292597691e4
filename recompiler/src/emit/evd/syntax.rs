//! EVD statements, tests and exits as Rust.

use std::collections::BTreeMap;
use std::sync::Arc;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Query, Watch};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::operands::{inheritance, optional, start_mode, trigger_kind};
use crate::emit::Names;
use crate::emit::function::Syntax;
use crate::emit::names::Scope;
use crate::emit::notes::Notes;
use crate::emit::tokens::{call, hex, ident, method, number, offset, parsed, variant};
use crate::frontend::evd::dialect::*;
use crate::frontend::evd::{Comparison, SeekTable};
use crate::ir::{Arm, Function, Statement};
use crate::planted::{Fault, planted};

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
        place: Offset,
    ) -> TokenStream {
        let name = super::table_name(table);
        let (at, rows, key) = (offset(place), ident(&name), self.source(key, place));
        self.tables.insert(name, table.clone());
        let next = optional(table.keys_before().map(|_| number(self.script.resume_point(next).0)));
        quote!(let key = #key; if let Some(jump) = s.seek(#at, #rows, key, #next) { return jump; })
    }

    fn buttons(&mut self, buttons: &Buttons) -> TokenStream {
        let (count, state) = (
            if buttons.all { "all" } else { "any" },
            if buttons.pressed { "pressed" } else { "held" },
        );
        let method = format_ident!("{count}_{state}");
        let switchable = buttons.unless.iter().map(|&(flag, bits)| {
            let (flag, bits) = (self.flag(flag), hex(bits));
            quote!(s.unless(#flag, #bits))
        });
        let masks = (buttons.mask != 0).then(|| hex(buttons.mask)).into_iter().chain(switchable);
        quote!(s.#method(#(#masks)|*))
    }

    fn watch(&mut self, watch: Watch) -> TokenStream {
        let fields = match watch {
            Watch::Flags(first, count) => {
                let (first, count) = (self.flag(first), number(count));
                quote!(Flags(#first, #count))
            }
            Watch::Value(value) => {
                let value = self.value(value);
                quote!(Value(#value))
            }
            Watch::Buttons(mask) => parsed(&format!("Buttons({mask:#x})")),
            Watch::Time(fields) => parsed(&format!("Time({fields:#06b})")),
            Watch::Command(opcode) => {
                parsed(&format!("Command(Opcode::{})", opcode.to_string().to_uppercase()))
            }
            other => parsed(&format!("{other:?}")),
        };
        quote!(Watch::#fields)
    }
}

impl Syntax<Evd> for EvdSyntax<'_> {
    const RESULT: &'static str = "Exit";

    fn statement(
        &mut self,
        &Statement { offset: place, ref op }: &Statement<Evd>,
        notes: &mut Notes,
    ) -> TokenStream {
        let at = || offset(place);
        let code = match op {
            Op::Engine(run) => return notes.lines(super::engine::run(run)),
            Op::Trace => return notes.lines(vec![format!("s.trace({place});")]),
            Op::Spend => {
                return notes
                    .lines(vec![format!("if s.runs_away({place}) {{ return Exit::End }}")]);
            }
            &Op::Assign(destination, expression) => self.assignment(destination, expression, place),
            &Op::Discard(source) => {
                let source = self.source(source, place);
                quote!(_ = #source;)
            }
            &Op::Sleep(frames) => call("sleep", [at(), number(frames)]),
            Op::Wait(trigger) => call("wait", trigger_arguments(at(), trigger)),
            Op::TestTrigger(trigger) => call("test_trigger", trigger_arguments(at(), trigger)),
            Op::SetLastTest(fired) => quote!(s.set_last_test(#fired);),
            &Op::CancelWaits(kind) => call("cancel_waits", [trigger_kind(kind)]),
            &Op::UseEventFile(file) => {
                let file = number(file);
                quote!(s.event_file = #file;)
            }
            &Op::SetCharacter(word) => call("set_character", [at(), self.character(word)]),
            &Op::SetCharacterFrom(source, variant) => {
                let (at, id, variant) = (at(), self.source(source, place), number(variant));
                quote!(let character = character_word(#id, #variant); s.set_character(#at, character);)
            }
            Op::SetObjectName(name) => {
                let name = Literal::byte_string(name);
                quote!(s.set_object_name(#name);)
            }
            Op::PassStopMarker => quote!(s.pass_stop_marker();),
            &Op::Start(launch, inherit) => {
                let (at, launch, inherit) = (at(), self.launch(launch), inheritance(inherit));
                quote!(if !s.start(#at, #launch, #inherit) { return Exit::End; })
            }
            &Op::Stop(launch) => call("stop", [at(), self.launch(launch)]),
            &Op::TableSeek { ref table, key, next } => self.table_seek(table, key, next, place),
        };
        let note = notes.on_next(&place.to_string());
        quote!(#note #code)
    }

    fn test(&mut self, test: &Test, expected: bool, _: Offset) -> TokenStream {
        let at = offset(test.at);
        let holds = match test.question {
            Question::Compare(left, comparison, right) => {
                let (left, right) = (self.source(left, test.at), self.source(right, test.at));
                let operator = operator(comparison, expected);
                return quote!(#left #operator #right);
            }
            Question::Flag(flag) => {
                let flag = self.flag(flag);
                quote!(s.flag(#flag))
            }
            Question::Buttons(ref buttons) => self.buttons(buttons),
            Question::IsHero(word) => method("is_hero", [at, self.character(word)]),
            Question::IsInParty(word) => method("is_in_party", [at, self.character(word)]),
            Question::HasIdIn(word, ref ids) => method(
                "has_id_in",
                [at, self.character(word), number(*ids.start()), number(*ids.end())],
            ),
            Question::Running { number, mode, character } => {
                let (mode, character) = (
                    optional(mode.map(start_mode)),
                    optional(character.map(|word| self.character(word))),
                );
                let read = self.source(number, test.at);
                match number.is_pure() {
                    true => method("is_running", [at, read, mode, character]),
                    false => method("is_running_by", [at, quote!(|s| #read), mode, character]),
                }
            }
            Question::Engine { base, payload } => {
                method("test", [at, hex(base), hex(payload[0]), hex(payload[1])])
            }
            Question::Hook(ref path) => method("hook", [at, parsed(path)]),
        };
        if expected { holds } else { quote!(!#holds) }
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

    fn key(&mut self, key: &Source, at: Offset) -> TokenStream {
        self.source(*key, at)
    }

    fn pause(&mut self, pause: &Pause, resume: Arm) -> TokenStream {
        let resume = number(if planted(Fault::ResumeAtStart) { 0 } else { resume.0 });
        match pause {
            Pause::Frame => quote!(Exit::Yield(#resume)),
            Pause::Idle(watches) => {
                let watches = watches.iter().map(|&watch| self.watch(watch));
                quote!(s.idle(#resume, &[#(#watches),*]))
            }
        }
    }

    fn exit(&mut self, exit: &Exit, at: Offset) -> (TokenStream, Option<String>) {
        let result = match *exit {
            Exit::End => quote!(Exit::End),
            Exit::Chain(launch) => method("chain", [offset(at), self.launch(launch)]),
            Exit::Fault(kind) => {
                let kind = variant(kind);
                method("fault", [offset(at), quote!(FaultKind::#kind)])
            }
        };
        (result, None)
    }

    fn jump(&mut self, arm: Arm) -> TokenStream {
        let arm = number(arm.0);
        quote!(Exit::Jump(#arm))
    }
}

fn trigger_arguments(at: TokenStream, trigger: &Trigger) -> [TokenStream; 5] {
    let words = trigger.words.iter().map(|&word| hex(word));
    [
        at,
        trigger_kind(trigger.kind),
        hex(trigger.arg),
        number(trigger.options),
        quote!(&[#(#words),*]),
    ]
}

fn operator(comparison: Comparison, expected: bool) -> TokenStream {
    use Comparison::*;
    match (comparison, expected) {
        (Equal, true) | (NotEqual, false) => quote!(==),
        (NotEqual, true) | (Equal, false) => quote!(!=),
        (AtLeast, true) | (Less, false) => quote!(>=),
        (Less, true) | (AtLeast, false) => quote!(<),
        (Greater, true) | (AtMost, false) => quote!(>),
        (AtMost, true) | (Greater, false) => quote!(<=),
        (Never, _) => unreachable!("lifting has made it a constant"),
    }
}
