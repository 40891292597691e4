//! Prints an [`Api`] as a header for C99 and C++11.

use std::fmt::Write;

use evrecomp_boundary::Status;

use super::api::{Api, Constant, Field, Item, Shape, Type, Value};
use super::describe::c_name;
use crate::Game;
use crate::output::GENERATED;

const WIDTH: usize = 100;

/// The rules that hold for every function. They include the boundary's "caller's promise".
const RULES: &[&str] = &[
    "Errors. Every function but `last_error` returns a status. Unless its comment says otherwise, \
     one that fails has changed nothing and stored nothing.",
    "Pointers. A pointer that you pass stays yours, and is not kept after the call. Until then it \
     must be valid, and a string or array must not change. It may be null only where a comment \
     says so, or if its count is 0. A pointer that a callback is given, and all that it leads to, \
     is the library's and lives until that callback returns. A machine is yours from `machine_new` \
     or `machine_clone` until `machine_free`. Use it on one thread at a time.",
    "Buffers. A function that fills one always stores how much room it needs, a text's final zero \
     included. To learn that, pass a capacity of 0.",
    "Callbacks. A null one means the default. Each is given the machine, which then stands for \
     the running script's context; a call that is not allowed there gets an error. A callback \
     must return: no exception or longjmp may leave it.",
    "Comments leave out the prefix of each name.",
];

/// The keywords of C and C++ that Rust lacks, and macros that common platforms define.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool case catch \
    char char16_t char32_t char8_t class co_await co_return co_yield compl complex concept const \
    const_cast consteval constexpr constinit continue break decltype default delete do double \
    dynamic_cast else emit enum errno explicit export extern false far float for friend goto if \
    inline int interface linux long mutable namespace near new noexcept not not_eq nullptr operator \
    or or_eq private protected public register reinterpret_cast requires restrict return short \
    signals signed sizeof slots small static static_assert static_cast stderr stdin stdout struct \
    switch template this thread_local throw true try typedef typeid typename typeof union unix \
    unsigned using virtual void volatile wchar_t while xor xor_eq";

struct Header<'a> {
    prefix: &'a str,
    out: String,
}

/// The header of the library whose names begin with `prefix`.
pub fn header(game: Game, prefix: &str, api: &Api) -> String {
    let guard = format!("EVRECOMP_{}_H", prefix.to_uppercase());
    let mut header = Header { prefix, out: format!("/* {GENERATED} */\n\n") };
    header.comment("", &format!("The scripts of {game}, recompiled, for C99 and C++11."));
    for rule in RULES {
        header.out.push('\n');
        header.comment("", rule);
    }
    _ = write!(
        header.out,
        "\n#ifndef {guard}\n#define {guard}\n\n\
         #include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n\n\
         #ifdef __cplusplus\nextern \"C\" {{\n#endif\n"
    );
    header.item(&status());
    _ = write!(
        header.out,
        "\n/* A running game: its scripts, its state and its host. */\n\
         typedef struct {prefix}_machine {prefix}_machine;\n\n\
         /* Why this thread's last failed call failed. The text is the library's, never null, and\n \
         * lives until another call fails on this thread. */\n\
         const char *{prefix}_last_error(void);\n"
    );
    api.items.iter().for_each(|item| header.item(item));
    for (heading, constants) in &api.constants {
        header.out.push('\n');
        header.comment("", heading);
        for constant in constants {
            header.comment("", &constant.doc);
            let (name, value) = header.constant(constant);
            _ = writeln!(header.out, "#define {name} {value}");
        }
    }
    header.out + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n"
}

fn status() -> Item {
    let (doc, variants) = Status::ABOUT;
    let constant = |&(variant, doc, number): &(&str, &str, u32)| {
        let group = if number == Status::Ok as u32 { "" } else { "error_" };
        let name = format!("{group}{}", c_name(variant)).to_uppercase();
        Constant { name, doc: doc.into(), value: Value::Decimal(number) }
    };
    Item::new("status", doc, Shape::Enum(variants.iter().map(constant).collect()))
}

impl Header<'_> {
    fn item(&mut self, Item { name, doc, shape }: &Item) {
        let name = format!("{}_{name}", self.prefix);
        self.out.push('\n');
        self.comment("", doc);
        match shape {
            Shape::Enum(constants) => self.enumeration(&name, constants),
            Shape::Struct(fields) => self.record("struct", &name, fields),
            Shape::Union(fields) => self.record("union", &name, fields),
            Shape::Function(parameters) => {
                let (prefix, parameters) = (self.prefix, self.parameters(parameters));
                self.declaration("", &format!("{prefix}_status {name}({parameters})"));
            }
        }
    }

    /// The type is no C enum, whose size is the compiler's choice.
    fn enumeration(&mut self, name: &str, constants: &[Constant]) {
        _ = writeln!(self.out, "typedef uint32_t {name};");
        if constants.is_empty() {
            return;
        }
        self.out.push_str("enum {\n");
        for constant in constants {
            self.comment("    ", &constant.doc);
            let (name, value) = self.constant(constant);
            _ = writeln!(self.out, "    {name} = {value},");
        }
        self.out.push_str("};\n");
    }

    fn record(&mut self, keyword: &str, name: &str, fields: &[Field]) {
        _ = writeln!(self.out, "typedef {keyword} {name} {{");
        for (field, declared) in fields.iter().zip(self.declarators(fields)) {
            self.comment("    ", &field.doc);
            self.declaration("    ", &declared);
        }
        _ = writeln!(self.out, "}} {name};");
    }

    /// Each field with its type. One whose name is reserved or taken gets a `_` after it.
    fn declarators(&self, fields: &[Field]) -> Vec<String> {
        let mut taken = Vec::new();
        let declare = |field: &Field| {
            let mut name = field.name.trim_start_matches("r#").to_owned();
            while taken.contains(&name) || RESERVED.split(' ').any(|word| word == name) {
                name.push('_');
            }
            taken.push(name.clone());
            self.declarator(&field.kind, &name)
        };
        fields.iter().map(declare).collect()
    }

    fn declarator(&self, kind: &Type, name: &str) -> String {
        match kind {
            Type::Primitive(c, _) => format!("{c} {name}"),
            Type::Own(own) => format!("{}_{own} {name}", self.prefix),
            Type::Pointer(to) => self.declarator(to, &format!("*{name}")),
            Type::ConstPointer(to) => format!("const {}", self.declarator(to, &format!("*{name}"))),
            Type::Array(of, count) => self.declarator(of, &format!("{name}[{count}]")),
            Type::Callback(parameters, result) => {
                self.declarator(result, &format!("(*{name})({})", self.parameters(parameters)))
            }
        }
    }

    fn parameters(&self, parameters: &[Field]) -> String {
        self.declarators(parameters).join(", ")
    }

    fn constant(&self, constant: &Constant) -> (String, String) {
        let value = match &constant.value {
            Value::Decimal(number @ 0x8000_0000..) => format!("{number}u"),
            Value::Decimal(number) => number.to_string(),
            Value::Hex(number) => format!("{number:#06x}"),
            Value::Text(text) => string(text),
        };
        (format!("{}_{}", self.prefix.to_uppercase(), constant.name), value)
    }

    fn declaration(&mut self, indent: &str, text: &str) {
        self.wrap(indent, "    ", format!("{text};").split_inclusive(", "));
    }

    fn comment(&mut self, indent: &str, text: &str) {
        // None of these may end the comment, nest another, or be a trigraph.
        let text = text.replace("*/", "* /").replace("/*", "/ *").replace('?', "? ");
        if !text.trim().is_empty() {
            let words = ["/*"].into_iter().chain(text.split_whitespace()).chain(["*/"]);
            self.wrap(indent, " * ", words.map(|word| format!("{word} ")));
        }
    }

    /// Writes lines of as many pieces as fit. All but the first line begin with `more`.
    fn wrap(&mut self, indent: &str, more: &str, pieces: impl Iterator<Item: AsRef<str>>) {
        let mut line = indent.to_owned();
        for (index, piece) in pieces.enumerate() {
            let piece = piece.as_ref();
            if index > 0 && piece != "*/ " && line.len() + piece.len() > WIDTH - 2 {
                _ = writeln!(self.out, "{}", line.trim_end());
                line = format!("{indent}{more}");
            }
            line.push_str(piece);
        }
        _ = writeln!(self.out, "{}", line.trim_end());
    }
}

/// A string literal. Octal escapes have a fixed length, so they cannot take in what follows.
fn string(text: &str) -> String {
    let spell = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", text.bytes().map(spell).collect::<String>())
}
