//! Reads from a game's scripts which inputs are worth trying in a search.

use std::collections::BTreeSet;

use evrecomp::games::{evd, mm2};
use evrecomp::input::GameData;
use evrecomp_runtime::mm2::RecordId;

/// The pad bits that each bit of a button condition's second word stands for.
const ACTIONS: [(u16, u16); 5] =
    [(0x0009, 0x4000), (0x0006, 0x2000), (0x0010, 0x0001), (0x0100, 0x0003), (0xC0C0, 0xFFFF)];

/// One button of each kind that the scripts can tell apart, and the chords that they ask for.
pub fn tested_pads(data: &GameData) -> Vec<u16> {
    let files = data.sources.iter().filter_map(|source| evd::File::parse(&source.bytes).ok());
    let commands = files.flat_map(|file| file.commands().into_values().flatten());
    let (mut masks, mut pads) = (BTreeSet::new(), BTreeSet::new());
    for command in commands {
        use evd::{Action::*, Condition, Test};
        let condition = match command.action {
            End(condition) | Branch { condition, .. } => condition,
            Chain(launch) | Start(launch) | Stop(launch) => launch.condition,
            _ => None,
        };
        if let Some(Condition::Direct { test: Test::Buttons { pad, actions, all, .. }, .. }) =
            condition
        {
            let meant =
                ACTIONS.iter().filter(|(bits, _)| actions & bits != 0).map(|action| action.1);
            // Flags can switch an action off, and a fade hides the four highest bits.
            masks.extend(meant.clone().chain([pad]).flat_map(|mask| [mask, mask & 0x0FFF]));
            pads.extend(all.then(|| meant.fold(pad, |mask, more| mask | more)));
        }
    }
    let mut kinds = BTreeSet::from([vec![false; masks.len()]]);
    let is_new_kind =
        |&button: &u16| kinds.insert(masks.iter().map(|mask| mask & button != 0).collect());
    pads.extend((0..16).map(|bit| 1 << bit).filter(is_new_kind));
    pads.into_iter().collect()
}

/// Every line that a script compares the typed one with.
pub fn passwords(data: &GameData) -> Vec<String> {
    let mut words = BTreeSet::new();
    for (id, source) in RecordId::all().zip(&data.sources) {
        let Some(record) = mm2::Record::parse(&source.bytes, id.into()) else { continue };
        // Every offset, since a skip can land inside an instruction. A false find is only a wrong answer.
        for offset in record.pool..record.bytes.len() {
            let instruction = mm2::decode(&record, evrecomp_runtime::Offset(offset as i32));
            if let Some(mm2::Action::TypedIs { word: Some(key) }) =
                instruction.map(|instruction| instruction.action)
            {
                words.extend(password(key));
            }
        }
    }
    words.into_iter().collect()
}

fn password(key: [u8; 10]) -> Option<String> {
    let letter = |byte: u8| {
        let letter = char::from(byte);
        (matches!(letter, ' '..='~') && !letter.is_ascii_lowercase()).then_some(letter)
    };
    let line: String = key.into_iter().map(letter).collect::<Option<_>>()?;
    // The game takes no empty line, but a space is padded to the same ten.
    Some(line[..line.trim_end().len().max(1)].into())
}
