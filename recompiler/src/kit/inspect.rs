//! The kit's part in `show`, `xref` and the report.

use evrecomp_runtime::Offset;
use evrecomp_runtime::kit::ScriptId;
use evrecomp_runtime::kit::table::{Kind, Table};

use super::code::{self, Call, Cell, Code, Exit, Op, Store, Value, retyped};
use super::names::{numbering, symbol_kind};
use super::{Kit, Language};
use crate::Diagnostic;
use crate::game::{GameData, ScriptRef};
use crate::ir::{Function, Terminator};
use crate::symbols;
use crate::tools::inspect::Inspect;
use crate::tools::inspect::xref::{Certainty, Collector, Numbers, References, Role, Subject};

/// What users ask for as in `command:pause`.
const COMMAND: symbols::Kind = symbols::Kind("command");

const BY_ENGINE: Certainty = Certainty::Likely("the engine does this during the call");

impl<L: Language> Inspect for Kit<L> {
    fn fault(exit: &Exit) -> Option<String> {
        let Exit::Fault(cause, _) = exit else { return None };
        Some(cause.to_string())
    }

    fn lift_until(
        data: &GameData,
        script: &ScriptRef,
        stops: &dyn Fn(Offset) -> bool,
    ) -> Result<Function<Self>, Diagnostic> {
        let source = &data.sources[script.source];
        Self::parsed(&source.bytes)
            .lift_with(script.number(), &Default::default(), &mut |_, _| {}, stops)
            .map(retyped)
            .map_err(|error| error.in_file(&source.origin))
    }
}

impl<L: Language> References for Kit<L> {
    fn numbers(&self, _: &GameData) -> Vec<Numbers> {
        let of_kind = |kind: &'static Kind| {
            let stored = kind.cells.is_some();
            let symbols::Numbering { kind, ids, words, .. } = numbering(kind);
            Numbers { words, stored, ..Numbers::new(kind, ids) }
        };
        let commands = Self::TABLE.commands.iter();
        let words: Vec<_> = commands.map(|it| (it.name.to_owned(), u32::from(it.number))).collect();
        let mut ids: Vec<_> = words.iter().map(|word| word.1..=word.1).collect();
        ids.sort_by_key(|ids| *ids.start());
        let commands = Numbers { words, ..Numbers::new(COMMAND, ids) };
        Self::TABLE.kinds().map(of_kind).chain([commands]).collect()
    }

    fn collect(&self, out: &mut Collector<'_>) {
        let function = retyped(out.function::<Self>().clone());
        Walk { table: Self::TABLE, per_source: Self::PER_SOURCE, out }.function(&function);
    }

    fn any_script(&self, _: &str) -> Option<Subject> {
        Some(Subject::AnyScript(0))
    }
}

struct Walk<'a, 'b> {
    table: &'static Table,
    per_source: u32,
    out: &'a mut Collector<'b>,
}

impl Walk<'_, '_> {
    fn function(&mut self, function: &Function<Code>) {
        for block in &function.blocks {
            self.out.offset = block.offset;
            for statement in &block.statements {
                match &statement.op {
                    Op::Set(Store::Cell(cell), value) => {
                        self.cell(
                            if value.number() == Some(0) { Role::Resets } else { Role::Writes },
                            cell,
                        );
                        self.value(Role::Reads, value);
                        self.held(Role::Uses, cell, value);
                    }
                    // A local only repeats what the statement reads or writes anyway.
                    Op::Set(Store::Local(_), _) | Op::Trace | Op::Restart => {}
                    Op::Set(_, value) => self.value(Role::Reads, value),
                    Op::Call(call, _) => self.call(call),
                }
            }
            match (code::lifted_call(&block.terminator), &block.terminator) {
                (Some(call), _) => self.call(call),
                (None, Terminator::Switch { key, cases, .. }) => {
                    self.value(Role::Tests, key);
                    for keys in cases.iter().flat_map(|case| &case.keys) {
                        self.compared(key, &(*keys.start() as u32).into());
                    }
                }
                (None, test) => {
                    code::values(test).iter().for_each(|it| self.value(Role::Tests, it))
                }
            }
        }
    }

    fn cell(&mut self, role: Role, cell: &Cell) {
        self.out.number(role, symbol_kind(self.table.banks[cell.bank]), cell.number);
    }

    fn value(&mut self, role: Role, value: &Value) {
        value.walk(&mut |term| match term {
            Value::Leaf(Store::Cell(cell)) => self.cell(role, cell),
            Value::Binary(_, sides) if term.is_boolean() => self.compared(&sides[0], &sides[1]),
            _ => {}
        });
    }

    fn compared(&mut self, value: &Value, with: &Value) {
        if let [Store::Cell(cell)] = value.leaves()[..] {
            self.held(Role::Tests, cell, with);
        }
    }

    /// A constant that is stored in a cell of a known kind, or compared with one.
    fn held(&mut self, role: Role, cell: &Cell, value: &Value) {
        let kind = self.table.banks[cell.bank].name(cell.number).and_then(|name| name.holds);
        if let (Some(kind), Some(_)) = (kind, value.number()) {
            self.id(role, kind, value);
        }
    }

    fn id(&mut self, role: Role, kind: &'static Kind, value: &Value) {
        const COMPUTED: &str = "the number is computed";
        match (kind == ScriptId::ABOUT, value.number()) {
            (false, Some(number)) => self.out.number(role, symbol_kind(kind), number),
            (false, None) => self.out.any(role, symbol_kind(kind), COMPUTED),
            (true, None) => {
                self.out.add(role, Subject::AnyScript(0), Certainty::Possible(COMPUTED))
            }
            (true, Some(id)) => {
                let (source, number) = (id / self.per_source, id % self.per_source);
                if let Some(script) = self.out.game.pooled(source as usize, number as u16) {
                    self.out.add(role, Subject::Script(script), Certainty::Certain);
                } else if role == Role::Starts {
                    self.out.missing(format!("script {id}"));
                }
            }
        }
    }

    fn call(&mut self, Call { command, arguments }: &Call) {
        self.out.number(Role::Uses, COMMAND, command.number);
        arguments.iter().for_each(|argument| self.value(Role::Reads, argument));
        for (&(_, kind), argument) in command.parameters.iter().zip(arguments) {
            let Some(kind) = kind else { continue };
            self.id(
                if kind == ScriptId::ABOUT { Role::Starts } else { Role::Uses },
                kind,
                argument,
            );
        }
        for (role, cells) in [(Role::Reads, command.reads), (Role::Writes, command.writes)] {
            for (kind, numbers) in cells {
                let exists = |&it: &u32| kind.cells.is_some_and(|cells| cells.index(it).is_some());
                for number in numbers.clone().filter(exists) {
                    self.out.add(role, Subject::Number(symbol_kind(kind), number), BY_ENGINE);
                }
            }
        }
    }
}
