//! Faults that tests plant in the recompiler, to show that `verify` catches each kind.
//!
//! Without the feature `planted-faults`, `planted` is the constant `false`.

macro_rules! faults {
    ($($game:ident: $($fault:ident)*;)*) => {
        /// A deliberate mistake in the decoder, a pass or the emitter.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Fault { $($($fault,)*)* }

        /// Every fault, with a game in whose translation it lies.
        #[cfg(feature = "planted-faults")]
        pub const ALL: &[(Fault, crate::Game)] = &[$($((Fault::$fault, crate::Game::$game),)*)*];
    };
}

faults! {
    Evd:
        ConditionalBranchBase PlainBranchBase GreaterForAtLeast LessForAtMost DoubleInversion
        InversionIgnored ShortFlagRun ValueOperandAsLiteral SwappedDomains EndIfAlways
        SeekModeIgnored ExactAsBand CharacterWordIgnored EventFileBankDropped
        ConstantFoldedTrue IdleQuestionDropped BlocksMergedBackwards OrForAnd NegationLost
        YieldLost YieldAdded BudgetNotSpent InheritanceDropped StopMarkerIgnored OperandsReversed
        TimerRounded LocalsShifted RandomReadDropped OperandsSwapped HeldForPressed IdRangeShort
        SeekTableSorted LastDuplicateWins NegativeKeyJumps RangeFoldedAtEnds RunBridgesGap
        WatchDropped SleepsThroughWrite ResumeAtStart StatefulAsPresentation AnimationUnsigned
        HeaderFlagsDropped;
    Mm2:
        SkipLength SkipSenseSwapped GemsLittleEndian GoldBigEndian StringIndexShifted
        LineFeedKept OverlayNumberShifted GateDropped FinishDropped AnimationLost DelayShort
        ThresholdHigh MaskIgnored AddForSubtract FacingsMirrored LastTriggerWins CoordinatesSwapped;
}

#[cfg(feature = "planted-faults")]
static PLANTED: std::sync::LazyLock<std::sync::RwLock<Option<Fault>>> =
    std::sync::LazyLock::new(|| {
        let name = std::env::var("EVRECOMP_PLANT").unwrap_or_default();
        ALL.iter().map(|entry| entry.0).find(|fault| format!("{fault:?}") == name).into()
    });

/// Makes the whole process recompile with this fault, until the next call.
#[cfg(feature = "planted-faults")]
pub fn plant(fault: Option<Fault>) {
    *PLANTED.write().unwrap() = fault;
}

/// The fault that was planted last, or else the one that `EVRECOMP_PLANT` names.
#[cfg(feature = "planted-faults")]
pub(crate) fn current() -> Option<Fault> {
    *PLANTED.read().unwrap()
}

#[cfg(not(feature = "planted-faults"))]
pub(crate) const fn current() -> Option<Fault> {
    None
}

pub(crate) fn planted(fault: Fault) -> bool {
    current() == Some(fault)
}
