//! The macro that turns the rows of a table into types, code and data.

macro_rules! first {
    ($first:expr $(, $others:expr)*) => {
        $first
    };
}

/// Declares an enum of views, a constant for each row, and the rows as data. A row is:
///
/// ```text
/// NUMBER CONSTANT "name" [EFFECT if GATE, ..] /// What the form does.
///     Variant if GATE { field: TYPE = PLACE => [USE if GATE, ..], .. } open(GATE) ..;
/// ```
macro_rules! table {
    (
        $(#[$doc:meta])*
        enum $view:ident$(<$life:lifetime>)? { $($others:tt)* }
        const $owner:ident: $key:ty = $make:path;
        $(
            $number:literal $constant:ident $name:literal
            $([$($effect:ident $(($id:literal))? $(if $effect_gate:expr)?),*])?
            $(
                $(#[doc = $about:literal])+
                $variant:ident $(if $gate:ident $bits:tt)? $({$(
                    $field:ident: $type:ty = $place:expr
                    $(=> [$($use:ident $(($names:expr))? $(if $use_gate:expr)?),*])?
                ),* $(,)?})? $(open($open:expr))?
            )*;
        )*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $view$(<$life>)? {
            $($($(#[doc = $about])+
            $variant $({
                $(#[doc = concat!("From `", stringify!($place), "`.")]
                $field: $type),*
            })?,)*)*
            $($others)*
        }

        impl $owner {
            $(#[doc = concat!("Number ", stringify!($number), ".")]
            pub const $constant: $key = $make($number);)*
        }

        #[doc(hidden)]
        impl$(<$life>)? $view$(<$life>)? {
            pub const fn row(number: u8) -> Option<&'static Row> {
                Some(match number {
                    $($number => &Row {
                        name: $name,
                        effects: &[$($((Effect::$effect$(($id))?, first!($($effect_gate,)? Always))),*)?],
                        forms: &[$(Form {
                            variant: stringify!($variant),
                            doc: concat!($($about),+),
                            gate: first!($($gate $bits,)? Always),
                            fields: &[$($(Field {
                                name: stringify!($field),
                                kind: <$type as Operand>::KIND,
                                place: $place,
                                uses: &[$($((Use::$use$(($names))?, first!($($use_gate,)? Always))),*)?],
                            }),*)?],
                            open: first!($($open,)? Never),
                        }),*],
                    },)*
                    _ => return None,
                })
            }

            /// The number of its row.
            #[inline]
            pub fn number(&self) -> u8 {
                match self {
                    $($(Self::$variant { .. } => $number,)*)*
                    _ => u8::MAX,
                }
            }

            #[inline]
            pub fn form(&self) -> Option<&'static Form> {
                let variant = match self {
                    $($(Self::$variant { .. } => stringify!($variant),)*)*
                    _ => return None,
                };
                Self::row(self.number())?.forms.iter().find(|form| form.variant == variant)
            }

            /// Calls `visit` with each field and what it holds, in order.
            pub fn each_field<'v>(&'v self, mut visit: impl FnMut(&'static Field, Datum<'v>)) {
                let mut fields = self.form().into_iter().flat_map(|form| form.fields);
                self.walk(|_, datum| fields.next().into_iter().for_each(|field| visit(field, datum)));
            }

            /// The same without looking the form up, so that it compiles to the work alone.
            #[inline(always)]
            pub fn walk<'v>(&'v self, mut visit: impl FnMut(Place, Datum<'v>)) {
                match self {
                    $($(Self::$variant { $($($field),*)? } => {
                        $($(visit($place, $field.datum());)*)?
                    })*)*
                    _ => {}
                }
            }

            /// The bits of arg that pick its form.
            #[inline]
            pub fn gate_bits(&self) -> u8 {
                match self {
                    $($(Self::$variant { .. } => first!($($gate $bits.bits(),)? 0),)*)*
                    _ => 0,
                }
            }

            #[inline]
            pub(in crate::evd) fn read(number: u8, mut reader: Reader<$($life)?>) -> Option<Self> {
                match number {
                    $($($number if first!($($gate $bits,)? Always).holds(reader.arg) => {
                        $(reader.explained = $gate $bits.bits();)?
                        Some(Self::$variant { $($($field: reader.field($place)?),*)? })
                    })*)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use {first, table};
