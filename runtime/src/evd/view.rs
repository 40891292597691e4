//! What the typed views share: a reader of operands, and the macro that declares a view.

use super::CharacterWord;

/// Declares an enum of views, and the function that reads one for a key.
///
/// Each field names the method of [`Reader`] that gives it. They are read in order.
macro_rules! views {
    (
        $(#[$doc:meta])*
        $view:ident$(<$life:lifetime>)? by $key_type:ty;
        $($(#[$variant_doc:meta])* $key:pat => $variant:ident {
            $($field:ident: $type:ty = $method:ident($($argument:literal),*)),* $(,)?
        })*
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum $view$(<$life>)? {
            $($(#[$variant_doc])*
            #[non_exhaustive]
            $variant {
                $(#[doc = concat!("From `", stringify!($method($($argument),*)), "`.")]
                $field: $type),*
            },)*
            /// The layout is not known, or operands are missing. Later releases may know more.
            #[non_exhaustive]
            Other {},
        }

        impl$(<$life>)? $view$(<$life>)? {
            /// Calls `visit` with the name and value of each field, in order.
            #[doc(hidden)]
            pub fn each_field(&self, visit: &mut dyn FnMut(&str, &dyn core::fmt::Debug)) {
                match self {
                    $(Self::$variant { $($field),* } => { $(visit(stringify!($field), $field);)* })*
                    Self::Other {} => {}
                }
            }

            #[inline]
            fn read(key: $key_type, mut reader: Reader<$($life)?>) -> Option<Self> {
                let reader = &mut reader;
                match key {
                    $($key => Some(Self::$variant { $($field: reader.$method($($argument),*)?),* }),)*
                    _ => None,
                }
            }
        }
    };
}
pub(super) use views;

/// What a run of bits can be read as.
pub(super) trait FromBits {
    fn from_bits(bits: u32) -> Self;
}

/// What whole words can be read as.
pub(super) trait FromWords: Sized {
    fn take(words: &mut &[u32]) -> Option<Self>;
}

macro_rules! from_bits {
    ($($type:ty: $convert:expr;)*) => {$(
        impl FromBits for $type {
            fn from_bits(bits: u32) -> Self {
                $convert(bits)
            }
        }

        impl FromWords for $type {
            fn take(words: &mut &[u32]) -> Option<Self> {
                words.split_off_first().map(|&word| FromBits::from_bits(word))
            }
        }
    )*};
}

from_bits! {
    bool: |bits| bits != 0;
    u8: |bits| bits as u8;
    u16: |bits| bits as u16;
    u32: u32::from;
    f32: f32::from_bits;
    CharacterWord: CharacterWord;
}

impl<T: FromBits, const N: usize> FromWords for [T; N] {
    fn take(words: &mut &[u32]) -> Option<Self> {
        let (taken, rest) = words.split_first_chunk()?;
        *words = rest;
        Some(taken.map(T::from_bits))
    }
}

/// The name of an object or a part, as a command holds it in four words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectName([u8; 16]);

impl core::fmt::Debug for ObjectName {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let letters = self.0.split(|&byte| byte == 0).next().unwrap_or_default();
        write!(f, "\"{}\"", letters.escape_ascii())
    }
}

impl ObjectName {
    /// The bytes before the first zero.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.split(|&byte| byte == 0).next().unwrap_or_default()
    }
}

impl FromWords for ObjectName {
    fn take(words: &mut &[u32]) -> Option<Self> {
        let words = <[u32; 4]>::take(words)?;
        Some(ObjectName(core::array::from_fn(|i| words[i / 4].to_le_bytes()[i % 4])))
    }
}

/// Each method gives `None` if the operands have run out. Bit ranges include both ends.
pub(super) struct Reader<'a> {
    arg: u8,
    /// What `bits` reads: a query's payload, or the word that `next` took.
    held: u64,
    words: &'a [u32],
}

impl<'a> Reader<'a> {
    pub fn new(arg: u8, held: u64, words: &'a [u32]) -> Self {
        Reader { arg, held, words }
    }

    pub fn arg<T: FromBits>(&self, low: u32, high: u32) -> Option<T> {
        Reader::new(0, self.arg.into(), &[]).bits(low, high)
    }

    pub fn bits<T: FromBits>(&self, low: u32, high: u32) -> Option<T> {
        Some(T::from_bits((self.held << (63 - high) >> (63 - high + low)) as u32))
    }

    pub fn next<T: FromBits>(&mut self, low: u32, high: u32) -> Option<T> {
        self.held = self.words::<u32>()?.into();
        self.bits(low, high)
    }

    pub fn words<T: FromWords>(&mut self) -> Option<T> {
        T::take(&mut self.words)
    }

    pub fn character(&mut self) -> Option<CharacterWord> {
        Some(self.when(1, 1)?.unwrap_or(CharacterWord::DEFAULT))
    }

    pub fn when<T: FromWords>(&mut self, mask: u8, value: u8) -> Option<Option<T>> {
        self.provided(self.arg & mask == value)
    }

    pub fn when_any<T: FromWords>(&mut self, mask: u8) -> Option<Option<T>> {
        self.provided(self.arg & mask != 0)
    }

    pub fn optional<T: FromWords>(&mut self) -> Option<Option<T>> {
        Some(self.words())
    }

    pub fn rest(&mut self) -> Option<&'a [u32]> {
        Some(self.words)
    }

    /// The two halves of a word, low first.
    pub fn halves_when(&mut self, mask: u8, value: u8) -> Option<Option<(u16, u16)>> {
        Some(self.when(mask, value)?.map(|word: u32| (word as u16, (word >> 16) as u16)))
    }

    fn provided<T: FromWords>(&mut self, present: bool) -> Option<Option<T>> {
        if present { self.words().map(Some) } else { Some(None) }
    }
}
