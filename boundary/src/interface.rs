//! The macros that give safe Rust a C face.

/// Declares enums, structs, a host and functions for C. The recompiler reads the same text to
/// write the header.
///
/// - A struct that C fills must be valid with any bytes: it has [`Bool`](crate::Bool), and no enum.
/// - The host is a struct with `user`, its own fields and its callbacks. Each callback is given
///   `user` and the machine first.
/// - A function takes [`Argument`](crate::Argument)s, where `bytes[size]: T` is two in C. Its body
///   gives a [`Result`](crate::Result). Its symbol begins with what the macro `prefix!` gives.
#[macro_export]
macro_rules! interface {
    (
        $(enums {$(
            $(#[doc = $enum_doc:literal])+
            $enum:ident { $($(#[doc = $variant_doc:literal])* $variant:ident = $number:literal,)+ }
        )+})?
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
        $($(
            $(#[doc = $enum_doc])+
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            #[repr(u32)]
            pub enum $enum { $($(#[doc = $variant_doc])* $variant = $number,)+ }

            impl $enum {
                /// What it is for, and each variant's name, meaning and number.
                pub const ABOUT: (&str, &[(&str, &str, u32)]) = (
                    concat!($($enum_doc),+),
                    &[$((stringify!($variant), concat!($($variant_doc),*), $number)),+],
                );
            }

            impl TryFrom<u32> for $enum {
                type Error = ();

                #[inline]
                fn try_from(number: u32) -> ::core::result::Result<Self, ()> {
                    match number {
                        $($number => Ok(Self::$variant),)+
                        _ => Err(()),
                    }
                }
            }

            impl $crate::Number for $enum {}
        )+)?
        $($(
            $(#[doc = $struct_doc])+
            #[derive(Clone, Copy)]
            #[repr(C)]
            pub struct $struct { $($(#[doc = $field_doc])* pub $field: $field_type,)+ }
        )+)?
        $(
            $(#[doc = $host_doc])+
            #[derive(Clone, Copy, Default)]
            #[repr(C)]
            pub struct $host {
                /// Is given to each callback.
                pub user: *mut ::core::ffi::c_void,
                $($(#[doc = $setting_doc])* pub $setting: $setting_type,)*
                // With "C-unwind", a C++ exception that escapes is not undefined behaviour.
                $($(#[doc = $callback_doc])* pub $callback: Option<extern "C-unwind" fn(
                    *mut ::core::ffi::c_void, *mut $crate::Boxed<$machine>, $($given_type),*
                ) $(-> $answer)?>,)+
            }
        )?
        $($(
            $(#[doc = $doc])+
            #[inline]
            fn $function($($name: $type),*) -> $crate::Result $body

            const _: () = {
                // SAFETY: The prefix is the crate's name, which no other in a program may have.
                #[unsafe(export_name = concat!(prefix!(), "_", stringify!($function)))]
                unsafe extern "C" fn export(
                    $($name: <$type as $crate::Argument>::Raw, $($count: usize,)?)*
                ) -> $crate::Status {
                    $crate::guard(concat!(prefix!(), "_", stringify!($function)), || self::$function($(
                        // SAFETY: C keeps its promise until this call returns, and the function's
                        // lifetimes are elided, so it keeps no argument for longer.
                        unsafe { $crate::Argument::check(stringify!($name), $name, [$($count,)? 1][0]) }?
                    ),*))
                }
            };
        )+)?
    };
}

/// Exports [`last_error`](crate::last_error) under the prefix.
#[macro_export]
macro_rules! export_last_error {
    () => {
        // SAFETY: The prefix is the crate's name, which no other in a program may have.
        #[unsafe(export_name = concat!(prefix!(), "_last_error"))]
        extern "C" fn last_error() -> *const ::core::ffi::c_char {
            $crate::last_error()
        }
    };
}
