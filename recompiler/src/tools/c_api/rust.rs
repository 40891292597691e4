//! Prints the types that come from a game's table as Rust, with the layout that the header has.

use heck::ToUpperCamelCase;

use super::api::{Field, Item, Shape, Type};

/// The name in Rust of a type that the interface declares.
pub fn rust_name(name: &str) -> String {
    name.to_upper_camel_case()
}

/// The declarations of these types.
pub fn rust_types(items: &[Item]) -> String {
    let declare = |Item { name, shape, .. }: &Item| {
        let (keyword, fields) = match shape {
            Shape::Enum(_) => return format!("\npub type {} = u32;\n", rust_name(name)),
            Shape::Function(_) => return String::new(),
            Shape::Struct(fields) => ("#[derive(Clone, Copy, Default)]\npub struct", fields),
            Shape::Union(fields) => ("#[derive(Clone, Copy)]\npub union", fields),
        };
        let field = |field: &Field| format!("    pub {}: {},\n", field.name, spell(&field.kind));
        let fields: String = fields.iter().map(field).collect();
        format!("\n#[repr(C)]\n{keyword} {} {{\n{fields}}}\n", rust_name(name))
    };
    items.iter().map(declare).collect()
}

fn spell(kind: &Type) -> String {
    match kind {
        Type::Primitive(_, rust) => (*rust).into(),
        Type::Own(name) if name == "machine" => "Boxed<crate::machine::Machine>".into(),
        Type::Own(name) => rust_name(name),
        Type::Pointer(to) => format!("*mut {}", spell(to)),
        Type::ConstPointer(to) => format!("*const {}", spell(to)),
        Type::Array(of, count) => format!("[{}; {count}]", spell(of)),
        Type::Callback(parameters, result) => {
            let parameters: Vec<_> = parameters.iter().map(|field| spell(&field.kind)).collect();
            format!(
                "Option<extern \"C-unwind\" fn({}) -> {}>",
                parameters.join(", "),
                spell(result)
            )
        }
    }
}
