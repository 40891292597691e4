//! Faults that tests plant in the recompiler, to show that `verify` catches each kind.
//!
//! Without the feature `planted-faults`, [`planted`] is the constant `false`.

macro_rules! faults {
    ($($game:ident: $($fault:ident)*;)*) => {
        /// A deliberate mistake in the decoder, a pass or the emitter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault { $($($fault,)*)* }

        /// Every fault, with a game whose sample it affects.
        #[cfg(feature = "planted-faults")]
        pub const ALL: &[(Fault, crate::Game)] = &[$($((Fault::$fault, crate::Game::$game),)*)*];
    };
}

faults! {
    Evd:
        ConditionalBranchBase PlainBranchBase GreaterForAtLeast LessForAtMost DoubleInversion
        InversionIgnored ShortFlagRun ValueOperandAsLiteral SwappedDomains EndIfAlways
        SeekModeIgnored ExactAsBand CharacterWordIgnored EventFileBankDropped
        ConstantFoldedTrue IdleQuestionDropped BlocksMergedBackwards OrForAnd NegationLost;
    Mm2:
        SkipLength SkipSenseSwapped GemsLittleEndian GoldBigEndian StringIndexShifted
        LineFeedKept OverlayNumberShifted;
}

#[cfg(feature = "planted-faults")]
static PLANTED: std::sync::RwLock<Option<Fault>> = std::sync::RwLock::new(None);

/// Makes the whole process recompile with this fault, until the next call.
#[cfg(feature = "planted-faults")]
pub fn plant(fault: Option<Fault>) {
    *PLANTED.write().unwrap() = fault;
}

#[cfg(feature = "planted-faults")]
pub(crate) fn planted(fault: Fault) -> bool {
    *PLANTED.read().unwrap() == Some(fault)
}

#[cfg(not(feature = "planted-faults"))]
pub(crate) const fn planted(_: Fault) -> bool {
    false
}
