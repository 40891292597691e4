//! Reads a game's glue as an [`Api`](super::Api).
//!
//! The glue is compiled twice. In a written crate, `interface!` is the boundary's and exports its
//! functions. Here it is the macro below, which describes them from the types that rustc has
//! checked. So the header cannot differ from the library, and the workspace checks the glue.

use evrecomp_boundary::{Bool, Boxed, Char, Number, Unchecked};
use heck::ToSnakeCase;

use super::api::{Constant, Item, Shape, Type, Value};

/// A type that has the same layout in C.
pub trait CType {
    fn c_type() -> Type;
}

macro_rules! primitives {
    ($($rust:ty = $c:literal,)+) => {$(
        impl CType for $rust {
            fn c_type() -> Type {
                Type::Primitive($c, stringify!($rust))
            }
        }
    )+};
}

primitives! {
    () = "void", bool = "bool", Bool = "bool", Char = "char", u8 = "uint8_t", u16 = "uint16_t",
    u32 = "uint32_t", u64 = "uint64_t", i32 = "int32_t", usize = "size_t", f32 = "float",
}

impl<T: CType> CType for *mut T {
    fn c_type() -> Type {
        Type::Pointer(T::c_type().into())
    }
}

impl<T: CType> CType for *const T {
    fn c_type() -> Type {
        Type::ConstPointer(T::c_type().into())
    }
}

impl<T: CType> CType for &T {
    fn c_type() -> Type {
        <*const T>::c_type()
    }
}

impl<T: CType, const N: usize> CType for [T; N] {
    fn c_type() -> Type {
        Type::Array(T::c_type().into(), N)
    }
}

impl<T> CType for Boxed<T> {
    fn c_type() -> Type {
        Type::Own("machine".into())
    }
}

impl<T: CType + Number> CType for Unchecked<T> {
    fn c_type() -> Type {
        match T::c_type() {
            own @ Type::Own(_) => own,
            _ => u32::c_type(),
        }
    }
}

/// The name in C of a Rust type.
pub fn c_name(name: &str) -> String {
    name.to_snake_case()
}

/// An enum of `interface!`, from its `ABOUT`.
pub fn enumeration(name: &str, (doc, variants): (&str, &[(&str, &str, u32)])) -> Item {
    let name = c_name(name);
    let group = name.strip_suffix("_kind").unwrap_or(&name);
    let constant = |&(variant, doc, number): &(&str, &str, u32)| Constant {
        doc: doc.into(),
        ..Constant::new(group, &c_name(variant), Value::Decimal(number))
    };
    Item::new(&name, doc, Shape::Enum(variants.iter().map(constant).collect()))
}

/// Gives types the C names that follow from their own.
macro_rules! own_types {
    ($($name:ident)*) => {$(
        impl $crate::tools::c_api::CType for $name {
            fn c_type() -> $crate::tools::c_api::Type {
                $crate::tools::c_api::Type::Own($crate::tools::c_api::c_name(stringify!($name)))
            }
        }
    )*};
}

/// Takes what [`evrecomp_boundary::interface!`] does, and defines `describe`, which lists it.
macro_rules! interface {
    (
        $(enums { $($(#[doc = $enum_doc:literal])+ $enum:ident $variants:tt)+ })?
        $(structs {$(
            $(#[doc = $struct_doc:literal])+
            $struct:ident { $($(#[doc = $field_doc:literal])* $field:ident: $field_type:ty,)+ }
        )+})?
        $(host {
            $(#[doc = $host_doc:literal])+
            $host:ident for $machine:ty {
                $($(#[doc = $setting_doc:literal])* $setting:ident: $setting_type:ty,)*
            }
            $(
                $(#[doc = $callback_doc:literal])*
                fn $callback:ident($($given:ident: $given_type:ty),*) $(-> $answer:ty)?;
            )+
        })?
        $(functions {$(
            $(#[doc = $doc:literal])+
            fn $function:ident($($name:ident $([$count:ident])?: $type:ty),* $(,)?) $body:block
        )+})?
    ) => {
        evrecomp_boundary::interface! {
            $(enums { $($(#[doc = $enum_doc])+ $enum $variants)+ })?
            $(structs { $($(#[doc = $struct_doc])+ $struct { $($field: $field_type,)+ })+ })?
            $(host {
                $(#[doc = $host_doc])+ $host for $machine { $($setting: $setting_type,)* }
                $(fn $callback($($given: $given_type),*) $(-> $answer)?;)+
            })?
        }
        $crate::tools::c_api::own_types!($($($enum)+)? $($($struct)+)? $($host)?);
        $($(fn $function($($name: $type),*) -> evrecomp_boundary::Result $body)+)?

        #[allow(unused_imports, unused_parens, reason = "a section or a result may be missing")]
        pub(super) fn describe() -> Vec<$crate::tools::c_api::Item> {
            use $crate::tools::c_api::{CType, Field, Item, Shape, Type, c_name, enumeration};
            vec![
                $($(enumeration(stringify!($enum), $enum::ABOUT),)+)?
                $($(Item::new(c_name(stringify!($struct)), concat!($($struct_doc),+), Shape::Struct(vec![$(
                    Field::new(stringify!($field), concat!($($field_doc),*), <$field_type>::c_type())
                ),+])),)+)?
                $(Item::host(concat!($($host_doc),+), [
                    $(Field::new(stringify!($setting), concat!($($setting_doc),*), <$setting_type>::c_type()),)*
                    $(Field::new(stringify!($callback), concat!($($callback_doc),*), Type::callback(
                        [$(Field::new(stringify!($given), "", <$given_type>::c_type())),*],
                        <($($answer)?)>::c_type(),
                    )),)+
                ]),)?
                $($(Item::new(stringify!($function), concat!($($doc),+), Shape::Function(vec![$(
                    Field::new(stringify!($name), "", <<$type as evrecomp_boundary::Argument>::Raw>::c_type()),
                    $(Field::new(stringify!($count), "", usize::c_type()),)?
                )*])),)+)?
            ]
        }
    };
}

pub(crate) use {interface, own_types};
