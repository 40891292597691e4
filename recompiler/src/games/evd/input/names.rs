//! The names that a script gets from its place on the disc.

use evrecomp_runtime::evd::{Address, StartMode};

use super::disc::EntryId;
use super::trail::{Root, Step, Trail};

/// The name by which other scripts, or the host, find a script.
pub struct StartName {
    pub name: String,
    pub aliases: Vec<String>,
    /// The depths of archives whose slot number was taken for an id, although they list ids.
    pub doubtful: Vec<usize>,
}

/// A row of the table of addresses. Places count in the slots below the entry.
struct Row {
    name: String,
    /// The place of the slot that is the script's number.
    number: Option<usize>,
    /// The places of slots that are taken for ids without proof.
    assumed: &'static [usize],
}

fn row(entry: EntryId, slots: &[u16]) -> Option<Row> {
    let address = |mode, container, list, n| Address::new(mode, container, list, n).to_string();
    let act = |mode, list, n| Some(address(mode, entry.pack()?.character, Some(list), n));
    let (name, number, assumed): (_, _, &[_]) = match (entry.0, slots) {
        (186, &[file, n, 0]) => (address(StartMode::EVENT, file, None, n), Some(1), &[]),
        (187, &[file, n, 0]) => {
            (address(StartMode::EVENT, file.checked_add(0x8000)?, None, n), Some(1), &[])
        }
        (184, &[n]) => (address(StartMode::SELECTION, 0, None, n), Some(0), &[0]),
        (185, &[person, list]) => (format!("sched{person}_{list:02}"), Some(1), &[0, 1]),
        (_, &[2, n]) => (address(StartMode::MAP, entry.map()?, None, n), Some(1), &[1]),
        (_, &[7, list, 2, n]) => (act(StartMode::ACT, list, n)?, Some(3), &[1, 3]),
        (_, &[7, list, 0, n]) => (act(StartMode::SECOND_ACT, list, n)?, Some(3), &[1, 3]),
        (_, &[7, list, 4]) => (act(StartMode::TALK, list, 0)?, None, &[1]),
        (_, &[7, list, 5]) => (act(StartMode::KICK, list, 0)?, None, &[1]),
        _ => return None,
    };
    Some(Row { name, number, assumed })
}

pub fn start_name(trail: &Trail) -> Option<StartName> {
    let entry = trail.entry()?;
    let (depths, slots): (Vec<_>, Vec<_>) = trail.slots().unzip();
    let mut slots = slots.into_iter().collect::<Option<Vec<u16>>>()?;
    let Row { name, number, assumed } = row(entry, &slots)?;

    let mut names = Vec::new();
    if let Some(place) = number
        && let Step::Slot { aliases, .. } = &trail.steps[depths[place]]
    {
        let is_event_file = matches!(entry.0, 186 | 187);
        for &alias in aliases.iter().filter(|&&alias| alias != 0 || !is_event_file) {
            slots[place] = alias;
            names.extend(row(entry, &slots).map(|row| row.name));
        }
    }
    let has_ids = |&depth: &usize| matches!(trail.steps[depth], Step::Slot { has_ids: true, .. });
    let doubtful = assumed.iter().map(|&place| depths[place]).filter(has_ids).collect();
    Some(StartName { name, aliases: names, doubtful })
}

/// The name that every script has, such as `2488_k18_k0_k1`.
pub fn path_name(trail: &Trail) -> String {
    use Step::Slot;
    let steps: Vec<_> =
        trail.steps.iter().filter(|step| !matches!(step, Step::Block { only: true, .. })).collect();
    let root = match (&trail.root, &steps[..]) {
        (
            Root::Entry(EntryId(186)),
            [Slot { number: file, .. }, Slot { number, .. }]
            | [Slot { number: file, .. }, Slot { number, .. }, Slot { number: 0, .. }],
        ) => return format!("{file}_{number:02}"),
        (Root::Entry(entry), _) => format!("{:04}", entry.0),
        (Root::Loose(stem), _) => stem.clone(),
    };
    steps.iter().fold(root, |name, step| match step {
        Slot { number, .. } => format!("{name}_k{number}"),
        Step::Block { index, .. } => format!("{name}_z{index}"),
    })
}

/// Whether a stem is a start name or a path name with steps, as `extract` writes them.
pub fn is_script_name(stem: &str) -> bool {
    let is_step =
        |part: &str| part.strip_prefix(['k', 'z']).is_some_and(|n| n.parse::<u32>().is_ok());
    stem.parse::<Address>().is_ok()
        || stem.split_once('_').is_some_and(|(_, steps)| steps.split('_').all(is_step))
}

/// The start name that `name` differs from only in zeros, letter case, separators or a leftover
/// extension, as `1_2` does from `1_02`. No start finds a script under such a name.
pub fn meant_name(name: &str) -> Option<String> {
    let lower = name.to_lowercase();
    let stem = [".evd", ".evasm"].iter().find_map(|end| lower.strip_suffix(end)).unwrap_or(&lower);
    let runs = stem.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let (mut shape, mut numbers) = (Vec::new(), Vec::new());
    for run in runs {
        if run[0].is_ascii_digit() {
            numbers.push(str::from_utf8(run).ok()?.parse::<u16>().ok()?);
            shape.push(b'#');
        } else {
            shape.extend(run.iter().filter(|byte| !b"_-. ".contains(byte)));
        }
    }
    let meant = match (&shape[..], &numbers[..]) {
        (b"##", [file, number]) => format!("{file}_{number:02}"),
        (b"map##", [map, number]) => format!("map{map}_{number:02}"),
        (b"sel#", [number]) => format!("sel_{number:02}"),
        (b"chr#l#m##", [who, list, mode, number]) => {
            format!("chr{who}_l{list}_m{mode}_{number:02}")
        }
        _ => return None,
    };
    (meant != name && meant.parse::<Address>().is_ok()).then_some(meant)
}
