//! Every instruction, said once: opcodes, length, operands, effects and assembly.
//!
//! Bits count through an instruction's bytes, so 0..7 is the opcode. An operand gathers its runs of
//! bits lowest first. A form of assembly is a pattern of `tools::asm::syntax` in which an operand's
//! name stands for its bits; after `=` come the bits that the form fixes, if more than the opcode.

use std::ops::RangeInclusive;

use super::operand::{Decode, Operand, Types};

/// A row of the table.
#[derive(Debug)]
pub struct Spec {
    /// What generated code calls it.
    pub name: &'static str,
    pub opcodes: RangeInclusive<u8>,
    pub length: usize,
    pub operands: &'static [(&'static str, Runs)],
    pub effects: &'static [(Use, Part)],
    /// Each with the bits that it fixes.
    pub forms: &'static [(&'static str, u128)],
}

/// Runs of bits, each as its first and last.
pub type Runs = &'static [(u32, u32)];

/// What an instruction may do to a part of the state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Reads,
    Writes,
    Gives,
    Takes,
}

/// A part of the state. An operand can make an instruction read `Cond` or `Selected` besides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Cond,
    Selected,
    Won,
    Variable,
    Era,
    Day,
    Year,
    Typed,
    Random,
    /// The members' records, apart from items.
    Party,
    Items,
    Loot,
    Position,
    Cells,
    /// What is shown or heard, and `redraw`.
    Screen,
    /// Whatever the engine likes, in a fight or a service.
    Anything,
}

macro_rules! instructions {
    ($(
        $first:literal $(..= $last:literal)?, $length:literal: $variant:ident $name:literal
        $({ $($operand:ident: $type:ident $([$low:literal .. $high:literal])+),+ })?
        [$($use:ident $($part:ident)+),*]
        => $($form:literal $(= $fixed:expr)?),+;
    )+) => {
        /// An instruction, with its operands decoded.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action {
            $($variant $({ $($operand: <Operand as Types>::$type),+ })?),+
        }

        enum Row { $($variant),+ }

        pub static TABLE: &[Spec] = &[$(Spec {
            name: $name,
            opcodes: $first..=*[$first $(, $last)?].last().unwrap(),
            length: $length,
            operands: &[$($((stringify!($operand), &[$(($low, $high)),+])),+)?],
            effects: &[$($((Use::$use, Part::$part)),+),*],
            forms: &[$(($form, *[$first $(, $fixed)?].last().unwrap())),+],
        }),+];

        impl Action {
            /// `None` for an invalid opcode.
            pub fn from_bits(bits: u128) -> Option<Action> {
                Some(match bits as u8 {
                    $($first $(..= $last)? => Action::$variant $({
                        $($operand: Decode::$type(gather(bits, &[$(($low, $high)),+]))),+
                    })?,)+
                    _ => return None,
                })
            }

            pub fn spec(&self) -> &'static Spec {
                &TABLE[match self { $(Action::$variant { .. } => Row::$variant),+ } as usize]
            }

            /// In the order of [`Spec::operands`].
            pub fn operands(&self) -> Vec<Operand> {
                match *self {
                    $(Action::$variant $({ $($operand),+ })? => vec![$($(Operand::$type($operand)),+)?]),+
                }
            }
        }
    };
}

fn gather(bits: u128, runs: Runs) -> u128 {
    runs.iter().rev().fold(0, |high, &(first, last)| {
        let width = last - first + 1;
        high << width | bits >> first & ((1 << width) - 1)
    })
}

/// Past the longest instruction: the assembler chooses the string's number.
pub const UNNUMBERED: u128 = 1 << 127;

instructions! {
    0x01..=0x06, 2: Text "text" { style: Style[0..7], number: Number[8..15] } [Writes Screen]
        => "show {style style} {u number} {string}" = 0, "show {style style} {u number}" = 0,
           "show {style style} {string}" = UNNUMBERED;
    0x07..=0x08, 1: WaitKey "wait_key" { animate: Animated[0..7] } []
        => "wait key", "wait key animated" = 0x08;
    0x09..=0x0A, 1: YesNo "yes_no" { animate: Animated[0..7] } [Writes Cond]
        => "cond = yes_no", "cond = yes_no animated" = 0x0A;
    0x0B, 3: Picture "picture" { id: Number[8..15], place: Number[16..23] } [Writes Screen]
        => "picture {u id}[ at {u place}]";
    0x0C, 3: Travel "travel" { to: Destination[8..23] } [Writes Position Random Screen]
        => "travel map {map 8..13} at {cell 16..23}", "travel map {map 8..13} anywhere{unused 16..23}" = 0x800C,
           "travel anywhere{unused 16..23 8..13 15}" = 0x400C;
    0x0D, 2: Sound "sound" { sound: Number[8..15] } [Writes Screen] => "sound {u sound}";
    0x0E, 2: Select "select" { selector: Selector[8..15] } [Writes Anything]
        => "jump {label}", "service {service selector}", "select {x selector}";
    0x0F, 1: Finish "finish" [Writes Screen] => "finish";
    0x10, 2: SkipIf "skip_if" { count: Number[8..15] } [Reads Cond]
        => "if cond goto {label}", "if cond skip {u count}";
    0x11, 2: SkipUnless "skip_unless" { count: Number[8..15] } [Reads Cond]
        => "if !cond goto {label}", "if !cond skip {u count}";
    0x12, 13: Fight "fight" { monsters: Monsters[8..87], extra: Number[88..95], count: Number[96..103] }
        [Writes Anything] => "fight {monsters monsters}[ plus {u count} of {monster extra}]";
    0x13, 11: Encounter "encounter" { monsters: Monsters[8..87] } [Writes Anything]
        => "encounter {monsters monsters}";
    0x14, 1: ClearEvent "finish_for_good" [Writes Cells Screen] => "clear_event";
    0x15, 4: ReadField "read" { who: Who[8..14], field: Field[16..23], mask: Bits[24..31] }
        [Reads Party, Writes Cond Selected]
        => "cond = {who who} has {tested_bit field mask}{unused 15}",
           "cond = {who who}.{field field}[ & {x mask}]{unused 15}";
    0x16, 3: CountItem "count_item" { item: Item[16..23] } [Reads Items, Writes Cond]
        => "cond = count {item item}{unused 8..15}";
    0x17, 3: ReadVariable "variable" { variable: Variable[8..15] } [Reads Variable, Writes Cond]
        => "cond = {variable variable}{unused 16..23}";
    0x18, 5: WriteField "write"
        { who: Who[8..14], field: Field[16..23], keep: Bits[24..31], bits: BitsOrCond[32..39][15..15] }
        [Writes Party Cond Selected]
        => "set {who who}.{set_bit 16..39}", "clear {who who}.{cleared_bit 16..39}",
           "{who who}.status = {@status 32..39}" = 0x43_0018,
           "{who who}.first_skill = {@skill 32..35}" = 0xF06D_0018,
           "{who who}.second_skill = {@skill 36..39}" = 0x0F6D_0018,
           "{who who}.{field field} = {u 32..39}",
           "{who who}.{field field} = old & {x keep} | {x 32..39}",
           "{who who}.{field field} = [old & {x keep} | ]cond{unused 32..39}" = 0x8018;
    0x19, 5: GiveItem "give_item" { item: ItemOrCond[16..23][15..15], charge: Number[24..31], flag: Flag[32..39] }
        [Gives Items, Writes Loot Cond]
        => "cond = give {item 16..23}{charge charge flag}{unused 8..14}",
           "cond = give cond{charge charge flag}{unused 16..23 8..14}" = 0x8019;
    0x1A, 3: WriteVariable "set_variable" { variable: Variable[8..15], number: Number[16..23] } [Writes Variable]
        => "{variable variable} = {u number}";
    0x1B, 2: Threshold "cond_at_least" { least: Number[8..15] } [Reads Cond, Writes Cond]
        => "cond = 0 if cond < {u least}";
    0x1C, 2: Roll "roll" { high: Number[8..15] } [Writes Random Cond] => "cond = roll {u high}";
    0x1D, 2: Delay "delay" { time: Number[8..15] } [] => "delay {u time}";
    0x1E, 2: Pause "pause" { periods: Number[8..15] } [] => "pause {u periods}";
    0x1F, 7: Add "add" { who: Who[8..14], field: Field[16..23], count: Number[24..31], amount: Sum[32..55][15..15] }
        [Writes Party Cond]
        => "{who who}.{whole field count} += {amount amount}",
           "{who who}.{summed field} += {amount amount} bytes {u count}",
           "{who who}.field({x field}) += {amount amount}" = 0x0100_001F;
    0x20, 7: Subtract "subtract"
        { who: Who[8..14], field: Field[16..23], count: Number[24..31], amount: Sum[32..55][15..15] }
        [Reads Party, Writes Party Cond]
        => "{who who}.{whole field count} -= {amount amount}",
           "{who who}.{summed field} -= {amount amount} bytes {u count}",
           "{who who}.field({x field}) -= {amount amount}" = 0x0100_0020;
    0x21, 4: SetCell "set_cell" { cell: Cell[8..15], walls: Bits[16..23], flags: Bits[24..31] } [Writes Cells Screen]
        => "set_cell {cell cell} walls {x walls} flags {x flags}";
    0x22, 3: EraBetween "era_between" { first: Number[8..15], last: Number[16..23] } [Reads Era, Writes Cond]
        => "cond = era in {u first}..{u last}";
    0x23, 3: DayIs "day_between" { days: Days[8..23] } [Reads Day, Writes Cond]
        => "cond = day odd{unused 16..23}" = 0xB523, "cond = day even{unused 16..23}" = 0xB623,
           "cond = day in {u 8..15}..{u 16..23}";
    0x24, 3: PayGold "pay_gold" { amount: Amount[8..23] } [Reads Party, Writes Party Cond]
        => "cond = pay {u amount} gold";
    0x25, 3: PayGems "pay_gems" { amount: Amount[16..23][8..15] } [Reads Party, Writes Party Cond]
        => "cond = pay {u amount} gems";
    0x26..=0x27, 1: PickMember "pick_member" { animate: Animated[0..7] } [Reads Party, Writes Cond Selected]
        => "cond = pick_member", "cond = pick_member animated" = 0x27;
    0x28, 3: TakeItem "take_item" { item: Item[16..23] } [Takes Items, Writes Cond]
        => "cond = take {item item}{unused 8..15}";
    0x29, 1: Abort "abort" [] => "abort";
    0x2A, 15: Loot "leave_loot" { gold: Gold[8..31], gems: Amount[32..47], items: Loot[48..119] }
        [Gives Items, Writes Loot]
        => "loot {u gold} gold, {u gems} gems[, {loot 48..71}[, {loot 72..95}[, {loot 96..119}]]]";
    0x2B, 2: SkipIfWon "skip_if_won" { count: Number[8..15] } [Reads Won]
        => "if won goto {label}", "if won skip {u count}";
    0x2C, 2: AddYears "add_years" { years: Number[8..15] } [Writes Year Screen] => "year += {u years}";
    // Only the first form reads the second class, and it always does.
    0x2D, 3: PartyIs "party_is" { test: Makeup[8..23] } [Reads Party, Writes Cond]
        => "cond = every class is {class 8..11} or {class 16..19}{unused 20..23 12}",
           "cond = any class is {class 8..11}{unused 16..23 12}" = 0x202D,
           "cond = {quantifier 13} sex is {sex 8..11}{unused 16..23 12}" = 0x402D,
           "cond = {quantifier 13} race is {race 8..11}{unused 16..23 12 14}" = 0x802D;
    0x2E, 3: Teach "teach" { spells: Spells[8..23] } [Writes Party]
        => "teach {spell spells}", "teach {school 15} {x 8..14} bits {x 16..23}";
    0x2F, 1: ReadLine "read_line" [Writes Typed] => "read_line";
    0x30, 11: TypedIs "typed_is" { word: Password[8..87] } [Reads Typed, Writes Cond]
        => "cond = typed {string}", "cond = typed bytes {list word}";
    0x31, 4: Hurt "hurt" { who: Who[8..14], damage: Damage[16..31][15..15] }
        [Reads Party, Writes Party Random Screen]
        => "hurt {who who} by {u 16..31}", "hurt {who who} by cond{unused 16..31}" = 0x8031;
    0x32, 2: CountSkill "count_skill" { skill: Number[8..15] } [Reads Party, Writes Cond]
        => "cond = skill {skill skill}";
}
