//! The bits of a pad word, as in [`State::held`](super::State::held).

macro_rules! buttons {
    ($($bit:literal $constant:ident $name:literal)*) => {
        $(#[doc = concat!("Bit ", $bit, ".")]
        pub const $constant: u16 = 1 << $bit;)*

        /// What movies call them, from bit 0 up.
        pub const NAMES: [&str; 16] = [$($name),*];
    };
}

buttons! {
    0 SELECT "select"   1 L3 "l3"           2 R3 "r3"        3 START "start"
    4 UP "up"           5 RIGHT "right"     6 DOWN "down"    7 LEFT "left"
    8 L2 "l2"           9 R2 "r2"           10 L1 "l1"       11 R1 "r1"
    12 TRIANGLE "triangle" 13 CIRCLE "circle" 14 CROSS "cross" 15 SQUARE "square"
}
