//! Engine commands, conditions and triggers as typed values, spelled from the command table.

use evrecomp_runtime::evd::table::{Datum, Field, Form, Kind, Place, Use};
use evrecomp_runtime::evd::{CharacterWord, CommandView, Query, Trigger, compiled};

use super::operands::{number, trigger_kind};
use super::syntax::EvdSyntax;
use crate::emit::{Expr, Layout};
use crate::games::evd::dialect::EngineCommand;
use crate::games::evd::kinds;
use crate::{call, code, s, symbols};

/// Spells the fields of the views in one statement.
struct Speller<'s, 'a, 'n> {
    syntax: &'s mut EvdSyntax<'a, 'n>,
    /// Whether a field calls a function. Rust makes static data of that only in a `const` block.
    calls: bool,
    fields: Vec<(&'static str, Expr)>,
}

impl<'a, 'n> EvdSyntax<'a, 'n> {
    fn speller(&mut self) -> Speller<'_, 'a, 'n> {
        Speller { syntax: self, calls: false, fields: Vec::new() }
    }

    /// One call for a run of commands, with a row for each.
    pub fn run(&mut self, commands: &[EngineCommand]) -> Expr {
        let mut speller = self.speller();
        let row = |it: &EngineCommand| {
            code!["(", it.offset, ", ", speller.command(it), ")"].at(it.offset)
        };
        let layout = if commands.len() == 1 { Layout::Fit } else { Layout::Rows };
        let rows = Expr::slice(layout, commands.iter().map(row));
        let is_presentation = commands.iter().all(|command| command.opcode().is_presentation());
        s!(
            if is_presentation { "present" } else { "engine" },
            if speller.calls { code!["const { ", rows, " }"] } else { rows }
        )
    }

    /// The view of a query, and the bits of the payload that it leaves out.
    pub fn query_view(&mut self, query: Query) -> (Expr, [u32; 2]) {
        let (view, mut speller) = (query.view(), self.speller());
        view.each_field(|field, datum| speller.field(field, datum, (query.payload[1] >> 24) as u8));
        let form = view.form().expect("the table has every base that the engine is asked about");
        let known = Query::from(view).payload;
        let code =
            if view == compiled::CHOICE { "CHOICE".into() } else { speller.variant("", form) };
        (code, [0, 1].map(|index| query.payload[index] ^ known[index]))
    }

    pub fn trigger(&mut self, trigger: Trigger) -> Expr {
        let view = trigger.view();
        let Some(form) = view.form().filter(|_| Trigger::from(view) == trigger) else {
            let Trigger { kind, arg, options, .. } = trigger;
            let words = Expr::slice(Layout::Fill, trigger.words().iter().copied().map(number));
            return call!("Trigger::new", trigger_kind(kind), bits(arg), bits(options), words);
        };
        let mut speller = self.speller();
        view.each_field(|field, datum| match datum {
            Datum::Name(name) => {
                let name = Some(call!("name", Expr::bytes(name.as_bytes())));
                speller.fields.push((field.name, name.into()));
            }
            _ => speller.field(field, datum, 0),
        });
        speller.variant("Until::", form)
    }
}

/// A view, made into a query with the bits that it leaves out.
pub fn with_spare(view: Expr, spare: [u32; 2]) -> Expr {
    call!(code![view, ".with"], Expr::array(Layout::Fit, spare.map(number)))
}

impl Speller<'_, '_, '_> {
    fn command(&mut self, command: &EngineCommand) -> Expr {
        let raw = command.raw();
        let (view, arg) = (raw.view(), raw.at(command.offset).arg());
        let Some(form) = view.form() else {
            let CommandView::Other { opcode, operands, .. } = view else { unreachable!() };
            let opcode = format!("Opcode::{}", opcode.to_string().to_uppercase());
            let operands = code!["&", self.words(operands)];
            let fields = [("opcode", opcode.into()), ("arg", bits(arg)), ("operands", operands)];
            return Expr::record("CommandView::Other", Layout::Fill, fields);
        };
        view.each_field(|field, datum| self.field(field, datum, arg));
        let code = self.variant("", form);
        let Some((arg, words)) = raw.spare() else { return code };
        let words = Expr::slice(Layout::Fill, words.into_iter().map(number));
        code!["Spare(&", code, ", ", bits(arg), ", ", words, ")"]
    }

    /// The variant, with the fields that have been gathered.
    fn variant(&mut self, prefix: &str, form: &Form) -> Expr {
        let name = format!("{prefix}{}", form.variant);
        if self.fields.is_empty() {
            return name.into();
        }
        Expr::record(name, Layout::Fill, self.fields.drain(..))
    }

    fn field(&mut self, field: &'static Field, datum: Datum<'_>, arg: u8) {
        let code = match datum {
            Datum::Absent => return self.fields.push((field.name, "None".into())),
            Datum::Bool(on) => on.into(),
            Datum::Number(id) => self.number(field, id, arg),
            Datum::Halves(low, high) => call!("", self.number(field, low.into(), arg), high),
            Datum::Float(float) => self.float(float),
            Datum::Character(word) => self.character(word),
            Datum::Text(text) => Expr::string(text),
            Datum::Name(name) => {
                self.calls = true;
                call!("&name", Expr::bytes(name.as_bytes()))
            }
            Datum::Words(words) if field.kind == Kind::WordList => code!["&", self.words(words)],
            Datum::Words(words) => self.words(words),
            Datum::Floats(all) => Expr::slice(Layout::Fill, all.iter().map(|&it| self.float(it))),
            Datum::SomeFloats(some) => {
                Expr::slice(Layout::Fill, some.map(|float| float.map(|it| self.float(it))))
            }
            Datum::Characters(all) => {
                Expr::slice(Layout::Fill, all.iter().map(|&word| self.character(word)))
            }
        };
        let is_option = matches!(field.place, Place::When(_) | Place::Optional | Place::EachIf(_));
        self.fields.push((field.name, if is_option { Some(code).into() } else { code }));
    }

    fn character(&mut self, word: CharacterWord) -> Expr {
        self.syntax.character(word).into()
    }

    /// By its name, if it stands for something that has one.
    fn number(&mut self, field: &Field, id: u32, arg: u8) -> Expr {
        let scope = &mut *self.syntax.scope;
        let named = field.uses(arg).find_map(|purpose| match purpose {
            Use::Action(names) => names.get(id as usize).map(|&name| name.to_owned()),
            Use::CountsItem if id == 0 => Some("ANY_ITEM".into()),
            Use::Flag => Some(scope.constant(symbols::Kind::Flag, id)? + ".0"),
            Use::ReadsValue | Use::WritesValue if id <= u8::MAX.into() => {
                let width = if field.kind == Kind::U32 { "u32" } else { "u16" };
                Some(format!("{}.0 as {width}", scope.constant(symbols::Kind::Value, id)?))
            }
            _ => scope.constant(kinds::of(purpose)?, id),
        });
        match named {
            Some(name) => name.into(),
            None if matches!(field.name, "options" | "mask" | "control") => bits(id),
            None => self.word(id),
        }
    }

    fn float(&mut self, float: f32) -> Expr {
        if float.is_finite() {
            return format!("{float:?}").into();
        }
        self.calls = true;
        call!("f32::from_bits", Expr::hex(float.to_bits()))
    }

    /// Words of unknown type, as an array. Those that are floats of an ordinary size show as such.
    fn words(&mut self, words: &[u32]) -> Expr {
        let words = words.iter().copied();
        if words.clone().any(is_float) && words.clone().all(|word| word == 0 || is_float(word)) {
            self.calls = true;
            let floats = words.map(|word| self.float(f32::from_bits(word)));
            return call!("floats", Expr::array(Layout::Fill, floats));
        }
        Expr::array(Layout::Fill, words.map(|word| self.word(word)))
    }

    fn word(&mut self, word: u32) -> Expr {
        self.calls |= is_float(word);
        if is_float(word) { call!("float", self.float(f32::from_bits(word))) } else { number(word) }
    }
}

fn is_float(word: u32) -> bool {
    (1e-3..1e6).contains(&f32::from_bits(word).abs())
}

/// A number that is a set of bits.
fn bits(bits: impl Into<u32>) -> Expr {
    match bits.into() {
        small @ ..10 => small.into(),
        bits => Expr::hex(bits),
    }
}
