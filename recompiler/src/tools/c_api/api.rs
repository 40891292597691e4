//! A C interface as data, from which both the header and the generated Rust are printed.
//!
//! Names are without the library's prefix, in `snake_case` or, for constants, in capitals.

/// A type, as far as its layout goes.
#[derive(Clone, Debug)]
pub enum Type {
    /// Its names in C and in Rust.
    Primitive(&'static str, &'static str),
    /// One that the interface declares.
    Own(String),
    Pointer(Box<Type>),
    ConstPointer(Box<Type>),
    Array(Box<Type>, usize),
    /// A function pointer that may be null, with its parameters and its result.
    Callback(Vec<Field>, Box<Type>),
}

/// A member or a parameter.
#[derive(Clone, Debug)]
pub struct Field {
    /// As in Rust.
    pub name: String,
    pub doc: String,
    pub kind: Type,
}

impl Field {
    pub fn new(name: impl Into<String>, doc: impl Into<String>, kind: Type) -> Field {
        Field { name: name.into(), doc: doc.into(), kind }
    }
}

impl Type {
    pub const VOID: Type = Type::Primitive("void", "()");

    /// The callback of a host, which is given `user` and the machine before these.
    pub fn callback(parameters: impl IntoIterator<Item = Field>, result: Type) -> Type {
        let first = [
            Field::new("user", "", Type::Pointer(Type::Primitive("void", "c_void").into())),
            Field::new("machine", "", Type::Pointer(Type::Own("machine".into()).into())),
        ];
        Type::Callback(first.into_iter().chain(parameters).collect(), result.into())
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    Decimal(u32),
    Hex(u32),
    Text(String),
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: String,
    pub doc: String,
    pub value: Value,
}

impl Constant {
    /// The constant `GROUP_NAME`.
    pub fn new(group: &str, name: &str, value: Value) -> Constant {
        // C++ reserves every name with `__`.
        let name = format!("{group}_{}", name.trim_start_matches('_'));
        Constant { name: name.to_uppercase(), doc: String::new(), value }
    }
}

/// What is declared under a name.
#[derive(Clone, Debug)]
pub enum Shape {
    /// A `uint32_t`, with the constants that it can be, if only those.
    Enum(Vec<Constant>),
    Struct(Vec<Field>),
    Union(Vec<Field>),
    /// It returns a status.
    Function(Vec<Field>),
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub doc: String,
    pub shape: Shape,
}

impl Item {
    pub fn new(name: impl Into<String>, doc: impl Into<String>, shape: Shape) -> Item {
        Item { name: name.into(), doc: doc.into(), shape }
    }

    /// The struct of callbacks, with `user` before these fields.
    pub fn host(doc: &str, fields: impl IntoIterator<Item = Field>) -> Item {
        let user = Type::Pointer(Type::Primitive("void", "c_void").into());
        let user = Field::new("user", "Is given to each callback. It stays yours.", user);
        Item::new("host", doc, Shape::Struct([user].into_iter().chain(fields).collect()))
    }
}

/// One game's interface.
#[derive(Clone, Debug, Default)]
pub struct Api {
    /// Each type before those that hold it.
    pub items: Vec<Item>,
    /// Groups of constants, each with a heading.
    pub constants: Vec<(String, Vec<Constant>)>,
    /// The files of safe Rust that implement it, each with its module's name.
    pub glue: &'static [(&'static str, &'static str)],
    /// The items that the glue finds in the module `built`, beside `game` and `runtime`.
    pub built: String,
}
