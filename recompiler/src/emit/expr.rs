//! Rust code as a value. It says where a line may break and which command it comes from, and
//! leaves the layout to the printer.

use evrecomp_runtime::Offset;

/// A piece of Rust. Text, numbers, offsets and options convert to it; [`code!`](crate::code),
/// [`call!`](crate::call) and [`s!`](crate::s) put pieces together.
#[derive(Clone, Debug)]
pub struct Expr(pub(super) Form);

#[derive(Clone, Debug)]
pub(super) enum Form {
    /// Code that is never broken.
    Text(String),
    /// The running script.
    Script,
    Offset(Offset),
    /// What a string literal holds.
    String(String),
    Join(Vec<Expr>),
    List(Brackets, Layout, Vec<Expr>),
    /// Operands with an operator between them.
    Chain(&'static str, Vec<Expr>),
    Noted(Note, Box<Expr>),
}

#[derive(Clone, Debug)]
pub(super) enum Note {
    From(Offset),
    /// As `From`, but for the line map alone.
    Also(Offset),
    Remark(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Brackets {
    Round,
    Square,
    Curly,
}

/// How the items of an array are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// On one line if they fit, or else a line each.
    Fit,
    /// As many on a line as fit.
    Fill,
    /// A line each.
    Rows,
}

/// Pieces of Rust, one after the other: `code![left, " == ", 3]`.
#[macro_export]
macro_rules! code {
    ($($part:expr),* $(,)?) => {
        $crate::emit::Expr::join([$($crate::emit::Expr::from($part)),*])
    };
}

/// A call, or a tuple struct: `call!("Flag", 7)`.
#[macro_export]
macro_rules! call {
    ($callee:expr $(, $argument:expr)* $(,)?) => {
        $crate::emit::Expr::from($callee).call([$($crate::emit::Expr::from($argument)),*])
    };
}

/// A call of one of the running script's methods: `s!("sleep", at, 30)`.
#[macro_export]
macro_rules! s {
    ($method:expr $(, $argument:expr)* $(,)?) => {
        $crate::call!($crate::emit::Expr::member($method) $(, $argument)*)
    };
}

impl Expr {
    /// `s`, the running script.
    pub const SCRIPT: Expr = Expr(Form::Script);

    /// A field or method of the running script: `s.name`.
    pub fn member(name: impl Into<Expr>) -> Expr {
        code![Expr::SCRIPT, ".", name.into()]
    }

    /// A string literal. Any text is safe in it, and a long one is continued on further lines.
    pub fn string(text: impl Into<String>) -> Expr {
        Expr(Form::String(text.into()))
    }

    /// A byte string literal.
    pub fn bytes(bytes: &[u8]) -> Expr {
        format!("b\"{}\"", bytes.escape_ascii()).into()
    }

    /// A number in hexadecimal.
    pub fn hex(number: impl std::fmt::LowerHex) -> Expr {
        format!("{number:#x}").into()
    }

    /// The parts, one after the other.
    pub fn join(parts: impl IntoIterator<Item = Expr>) -> Expr {
        Expr(Form::Join(parts.into_iter().collect()))
    }

    /// `a && b && c`. A line may break before each operator.
    pub fn chain(operator: &'static str, operands: impl IntoIterator<Item = Expr>) -> Expr {
        Expr(Form::Chain(operator, operands.into_iter().collect()))
    }

    /// `[a, b]`
    pub fn array(layout: Layout, items: impl IntoIterator<Item: Into<Expr>>) -> Expr {
        Expr(Form::List(Brackets::Square, layout, items.into_iter().map(Into::into).collect()))
    }

    /// `&[a, b]`
    pub fn slice(layout: Layout, items: impl IntoIterator<Item: Into<Expr>>) -> Expr {
        code!["&", Expr::array(layout, items)]
    }

    /// `self(a, b)`
    pub fn call(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        code![self, Expr(Form::List(Brackets::Round, Layout::Fit, arguments.into_iter().collect()))]
    }

    /// As [`call`](Self::call), with a line for each argument.
    pub fn call_in_rows(self, arguments: impl IntoIterator<Item = Expr>) -> Expr {
        code![
            self,
            Expr(Form::List(Brackets::Round, Layout::Rows, arguments.into_iter().collect()))
        ]
    }

    /// `Name { a: 1, b: 2 }`
    pub fn record<'a>(
        name: impl Into<Expr>,
        layout: Layout,
        fields: impl IntoIterator<Item = (&'a str, Expr)>,
    ) -> Expr {
        let fields = fields.into_iter().map(|(name, value)| code![name, ": ", value]);
        code![name.into(), " ", Expr(Form::List(Brackets::Curly, layout, fields.collect()))]
    }

    /// With a semicolon.
    pub fn statement(self) -> Expr {
        code![self, ";"]
    }

    /// Says which command this comes from: in the line map, and in a comment unless the line
    /// shows an offset already.
    pub fn at(self, offset: Offset) -> Expr {
        Expr(Form::Noted(Note::From(offset), Box::new(self)))
    }

    /// Says in the line map alone which command this comes from. Directly inside an
    /// [`at`](Self::at) of the same offset, it takes that comment away.
    pub fn mapped(self, offset: Offset) -> Expr {
        Expr(Form::Noted(Note::Also(offset), Box::new(self)))
    }

    /// Adds a comment, if there is one, to the line on which this begins. Any text is safe in it.
    pub fn remark(self, remark: Option<impl Into<String>>) -> Expr {
        match remark {
            Some(remark) => Expr(Form::Noted(Note::Remark(remark.into()), Box::new(self))),
            None => self,
        }
    }

    pub(super) fn uses_script(&self) -> bool {
        match &self.0 {
            Form::Script => true,
            Form::Text(_) | Form::Offset(_) | Form::String(_) => false,
            Form::Join(parts) | Form::List(.., parts) | Form::Chain(_, parts) => {
                parts.iter().any(Expr::uses_script)
            }
            Form::Noted(_, inner) => inner.uses_script(),
        }
    }
}

macro_rules! from_display {
    ($($source:ty)*) => {$(
        impl From<$source> for Expr {
            fn from(code: $source) -> Expr {
                Expr(Form::Text(code.to_string()))
            }
        }
    )*};
}

from_display!(&str &String bool u8 u16 u32 u64 usize i8 i16 i32 i64);

impl From<String> for Expr {
    fn from(code: String) -> Expr {
        Expr(Form::Text(code))
    }
}

impl From<Offset> for Expr {
    fn from(offset: Offset) -> Expr {
        Expr(Form::Offset(offset))
    }
}

impl<T: Into<Expr>> From<Option<T>> for Expr {
    fn from(option: Option<T>) -> Expr {
        option.map_or_else(|| "None".into(), |inner| call!("Some", inner.into()))
    }
}

/// One or more whole lines.
#[derive(Clone, Debug)]
pub enum Item {
    /// A statement, with its own semicolon, or a block's result.
    Line(Expr),
    /// Each head with its body in braces. There are several where `else` joins them.
    Blocks(Vec<(Expr, Vec<Item>)>),
}

impl Item {
    /// `head { body }`
    pub fn block(head: impl Into<Expr>, body: Vec<Item>) -> Item {
        Item::Blocks(vec![(head.into(), body)])
    }

    pub(super) fn uses_script(&self) -> bool {
        match self {
            Item::Line(line) => line.uses_script(),
            Item::Blocks(blocks) => blocks
                .iter()
                .any(|(head, body)| head.uses_script() || body.iter().any(Item::uses_script)),
        }
    }
}

impl From<Expr> for Item {
    fn from(line: Expr) -> Item {
        Item::Line(line)
    }
}
