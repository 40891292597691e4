//! The table's forms as C structs, and the Rust that fills them from a view.

use std::fmt::Write;

use evrecomp_boundary::Char;
use evrecomp_runtime::evd::table::{self, Form, Kind, Place, Row, Use};

use crate::tools::c_api::{
    Api, CType, Constant, Field, Item, Shape, Type, Value, c_name, rust_name, rust_types,
};

/// A member of a form's struct, and the Rust expression for it.
type Member = (Field, String);

/// Adds the kinds and the structs of the table of a `noun`, and the function of that name.
pub fn add(api: &mut Api, noun: &str, row: fn(u8) -> Option<&'static Row>) {
    let (union, view) = (rust_name(&format!("{noun}_fields")), rust_name(&format!("{noun}_view")));
    let other = Constant::new(noun, "other", Value::Hex(0));
    let mut kinds = vec![Constant { doc: "Its layout is not known.".into(), ..other }];
    let (mut items, mut arms) = (Vec::new(), String::new());
    let mut choices = vec![Field::new("other", "", u8::c_type())];
    for (number, row) in (0..=u8::MAX).filter_map(|number| Some((number, row(number)?))) {
        for (index, form) in (0..).zip(row.forms) {
            // Unlike a count, this stays when a later release knows more forms.
            let (kind, name) = (index << 8 | u32::from(number), c_name(form.variant));
            kinds.push(Constant {
                doc: form.doc.into(),
                ..Constant::new(noun, &name, Value::Hex(kind))
            });
            api.constants.extend(actions(form));

            let (members, values): (Vec<_>, Vec<_>) = form.fields.iter().flat_map(members).unzip();
            let bound: String =
                form.fields.iter().map(|field| format!("{}, ", field.name)).collect();
            let mut choice = "other: 0".into();
            if !members.is_empty() {
                let own = format!("{name}_{noun}");
                let set = |(member, value): (&Field, String)| format!("{}: {value}, ", member.name);
                let values: String = members.iter().zip(values).map(set).collect();
                choice = format!("{name}: {} {{ {values}}}", rust_name(&own));
                choices.push(Field::new(&name, "", Type::Own(own.clone())));
                items.push(Item::new(own, form.doc, Shape::Struct(members)));
            }
            let variant = form.variant;
            _ = writeln!(
                arms,
                "        View::{variant} {{ {bound}.. }} => ({kind:#x}, {union} {{ {choice} }}),"
            );
        }
    }
    items.insert(
        0,
        Item::new(format!("{noun}_kind"), format!("The forms of a {noun}."), Shape::Enum(kinds)),
    );
    let doc =
        format!("The operands of a {noun}. Read only the member that is named after its kind.");
    items.push(Item::new(format!("{noun}_fields"), doc, Shape::Union(choices)));
    _ = write!(
        api.built,
        "{}\n#[inline]\n#[allow(unused_variables)]\n\
         pub fn {noun}(view: runtime::evd::{view}, room: &mut Room) -> (u32, {union}) {{\n    \
         use runtime::evd::{view} as View;\n    match view {{\n{arms}        \
         _ => (0, {union} {{ other: 0 }}),\n    }}\n}}\n",
        rust_types(&items),
    );
    api.items.extend(items);
}

/// The names of what a form's field can hold.
fn actions(form: &Form) -> impl Iterator<Item = (String, Vec<Constant>)> {
    let uses = form.fields.iter().flat_map(|field| field.uses.iter().map(move |it| (field, it.0)));
    uses.filter_map(|(field, used)| {
        let (Use::Action(names), form) = (used, c_name(form.variant)) else { return None };
        let constant =
            |(number, name): (u32, &&str)| Constant::new(&form, name, Value::Decimal(number));
        Some((format!("For `{form}.{}`.", field.name), (0..).zip(names).map(constant).collect()))
    })
}

/// An operand's members. Their expressions are first written for `it`, which is no `Option`.
fn members(field: &table::Field) -> Vec<Member> {
    let name = field.name;
    let member =
        |name: &str, doc, kind, value: &str| (Field::new(name, doc, kind), value.to_owned());
    let one = |doc, kind, value| vec![member(name, doc, kind, value)];
    let array = |of: Type, count: u8| Type::Array(of.into(), count.into());
    let list = |doc, value| {
        let count = member(&format!("{name}_count"), "", usize::c_type(), "it.len()");
        vec![member(name, doc, <*const u32>::c_type(), value), count]
    };
    let mut members = match field.kind {
        Kind::Bool => one("", bool::c_type(), "it"),
        Kind::U8 => one("", u8::c_type(), "it"),
        Kind::U16 => one("", u16::c_type(), "it"),
        Kind::U32 => one("", u32::c_type(), "it"),
        Kind::Float => one("", f32::c_type(), "it"),
        Kind::Character => one("A character word.", u32::c_type(), "it.0"),
        Kind::Halves => one("", <[u16; 2]>::c_type(), "[it.0, it.1]"),
        Kind::Name => one("In Shift JIS.", <[Char; 17]>::c_type(), "c_string::<17>(it.as_bytes())"),
        Kind::Words(count) => one("", array(u32::c_type(), count), "it"),
        Kind::Floats(count) => one("", array(f32::c_type(), count), "*it"),
        Kind::Text => one("In UTF-8.", <*const Char>::c_type(), "room.text.hold(it)"),
        Kind::WordList => list("", "it.as_ptr()"),
        Kind::CharacterList => list("Character words.", "room.characters(it)"),
        Kind::SomeFloats => vec![
            member(
                &format!("has_{name}"),
                "",
                <[bool; 4]>::c_type(),
                "it.map(|one| one.is_some())",
            ),
            member(name, "", <[f32; 4]>::c_type(), "it.map(Option::unwrap_or_default)"),
        ],
    };
    let is_optional = matches!(field.place, Place::When(_) | Place::Optional | Place::EachIf(_));
    for (_, value) in &mut members {
        *value = match is_optional {
            true => format!("{name}.map(|it| {value}).unwrap_or_default()"),
            false if value == "it" => name.into(),
            false => format!("{{ let it = {name}; {value} }}"),
        };
    }
    if is_optional && field.kind != Kind::SomeFloats {
        members.insert(
            0,
            member(&format!("has_{name}"), "", bool::c_type(), &format!("{name}.is_some()")),
        );
    }
    members
}
