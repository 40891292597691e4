//! Radiata Stories: starts that find no script, names that no start finds, and faults.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use evrecomp_runtime::Offset;
use evrecomp_runtime::evd::{Address, StartMode};
use rayon::prelude::*;

use super::dialect::Exit;
use super::input::meant_name;
use super::{Action, Evd, File, Launch, decode};
use crate::game::Frontend;
use crate::input::{GameData, Source};
use crate::ir::Terminator;
use crate::pipeline::lifted;
use crate::tools::check::{Check, FAULT_HELP, NO_TARGET_HERE};
use crate::workers::on_workers;
use crate::{Diagnostic, Game, Place};

/// What a start looks for: mode, container and number. `None` is any container.
type Wanted = (StartMode, Option<u16>, u16);

impl Check for Evd {
    fn warnings(&self, data: &GameData) -> Vec<Diagnostic> {
        let addresses =
            data.sources.iter().filter_map(|source| source.name.parse::<Address>().ok());
        let present: HashSet<Wanted> = addresses
            .flat_map(|at| {
                [Some(at.container), None].map(|container| (at.mode, container, at.number))
            })
            .collect();
        let check = |(index, source): (usize, &Source)| {
            let mut found = Vec::from_iter(near_miss(source));
            let Ok(file) = File::parse_for_lifting(&source.bytes) else { return found };
            let walk = Walk::of(&file);
            found.extend(missing_targets(source, &walk, &present));
            found.extend(walk.faults(data, index));
            found
        };
        on_workers(|| data.sources.par_iter().enumerate().flat_map_iter(check).collect())
            .unwrap_or_else(|error| vec![error])
    }

    /// What the file starts lies in other files, so only its name and its faults are checked.
    fn assembled(&self, bytes: &[u8], source: &Path, output: &Path) -> Vec<Diagnostic> {
        let [output, source] = [output, source].map(|path| Source {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            origin: path.display().to_string(),
            bytes: bytes.into(),
        });
        let is_found = output.name.parse::<Address>().is_ok();
        let name = near_miss(&output).or(near_miss(&source)).filter(|_| !is_found);
        let Ok(file) = File::parse_for_lifting(bytes) else { return Vec::from_iter(name) };
        let data = GameData::new(Game::Evd, vec![source]);
        let faults = on_workers(|| Walk::of(&file).faults(&data, 0));
        name.into_iter().chain(faults.unwrap_or_else(|error| vec![error])).collect()
    }
}

fn near_miss(source: &Source) -> Option<Diagnostic> {
    let meant = meant_name(&source.name)?;
    let cause = format!("no start finds this script: starts look for the name `{meant}`");
    let help = format!("rename the file to {meant}, with the same ending");
    let warning = Diagnostic::warning("near-miss-name", cause).help(help);
    Some(warning.in_file(&source.origin).in_script(&source.name))
}

/// The event file that is current at a command, as far as the script itself decides that.
#[derive(Clone, Copy, PartialEq)]
enum EventFile {
    AsAtEntry,
    Chosen(u16),
    Several,
}

/// What a script can reach if every condition may go either way.
#[derive(Default)]
struct Walk {
    starts: BTreeMap<Offset, (Launch, EventFile)>,
    may_fault: bool,
}

impl Walk {
    /// Visits a command at most twice: once more when paths with different event files meet.
    fn of(file: &File) -> Walk {
        let (mut walk, mut seen) = (Walk::default(), vec![None; file.words.len()]);
        let mut sought = BTreeSet::new();
        let mut pending: Vec<_> =
            file.entries().into_iter().map(|entry| (entry, EventFile::AsAtEntry)).collect();
        while let Some((offset, mut current)) = pending.pop() {
            let Some(command) = decode(file, offset) else {
                walk.may_fault = true;
                continue;
            };
            let seen = &mut seen[offset.0 as usize / 4];
            match *seen {
                Some(before) if before == current || before == EventFile::Several => continue,
                Some(_) => current = EventFile::Several,
                None => {}
            }
            *seen = Some(current);
            let next = command.can_continue().then_some(command.next);
            match command.action {
                Action::UseEventFile(chosen) => current = EventFile::Chosen(chosen),
                Action::Branch { target, .. } => pending.push((target, current)),
                Action::Seek { mode, key: Some(_), .. } if sought.insert(mode) => {
                    let markers = file.markers.iter().filter(|marker| marker.mode == mode);
                    pending.extend(markers.map(|marker| (marker.offset, EventFile::Several)));
                }
                Action::Start(launch) | Action::Chain(launch) => {
                    walk.starts.insert(offset, (launch, current));
                }
                _ => {}
            }
            pending.extend(next.map(|next| (next, current)));
        }
        walk
    }

    /// Only the optimised script shows whether a constant condition hides a fault.
    fn faults(&self, data: &GameData, source: usize) -> Vec<Diagnostic> {
        let function = self.may_fault.then(|| lifted(data, &data.scripts_of(source)[0]));
        let Some(Ok(mut function)) = function else { return Vec::new() };
        Evd::optimise(&mut function);
        let blocks = function.blocks.iter();
        let faulting =
            blocks.filter(|b| matches!(b.terminator, Terminator::Return(Exit::Fault(_))));
        let offsets: BTreeSet<_> = faulting.map(|block| block.last_offset).collect();
        let warning = |offset: Offset| {
            let cause = format!("the script can reach {offset}, where no whole command lies");
            let warning = Diagnostic::warning("fault", cause).in_file(&data.sources[source].origin);
            let place = u64::try_from(offset.0).ok().map(Place::Offset);
            Diagnostic { place, ..warning.in_script(&data.sources[source].name).help(FAULT_HELP) }
        };
        offsets.into_iter().map(warning).collect()
    }
}

/// One warning for each script that is missed, at the first command that wants it.
fn missing_targets(source: &Source, walk: &Walk, present: &HashSet<Wanted>) -> Vec<Diagnostic> {
    let (home, mut reported) = (source.name.parse().ok(), HashSet::new());
    let missing = walk.starts.iter().filter_map(|(offset, (launch, event_file))| {
        let wanted = wanted(launch, *event_file, home)?;
        (!present.contains(&wanted) && reported.insert(wanted)).then_some((offset, wanted))
    });
    let warning = |(offset, (mode, container, number)): (&Offset, Wanted)| {
        let name = |container| Address::new(mode, container, None, number).to_string();
        let cause = match container {
            Some(container) => {
                let unless = match mode {
                    StartMode::EVENT => ", unless another event file is current",
                    StartMode::MAP => ", unless another map is current",
                    _ => "",
                };
                format!("this start finds nothing{unless}: there is no `{}`", name(container))
            }
            None => format!(
                "this start finds nothing: no script has a name like `{}`",
                name(0).replacen('0', "N", 1)
            ),
        };
        let is_guess = container.is_some() && matches!(mode, StartMode::EVENT | StartMode::MAP);
        Diagnostic::warning(if is_guess { NO_TARGET_HERE } else { "no-target" }, cause)
            .in_file(&source.origin)
            .in_script(&source.name)
            .at(Place::Offset(offset.0 as u64))
            .help("add that script to the inputs, or change the number")
    };
    missing.map(warning).collect()
}

/// `None` for the modes in which the engine, not a name, finds the script.
fn wanted(launch: &Launch, event_file: EventFile, home: Option<Address>) -> Option<Wanted> {
    let Launch { mode, number, .. } = *launch;
    let own = home.filter(|home| home.mode == mode).map(|home| home.container);
    // The codes that are left out stand for a character that the state picks.
    let named = launch.character.map(|word| word.code());
    let named = named.filter(|code| !matches!(code, 0 | 0x26AC..=0x26B7 | 0x26DE..=0x26F3));
    let (container, number) = match (mode, event_file) {
        (StartMode::EVENT, EventFile::Chosen(file)) => (Some(file), number),
        (StartMode::EVENT, EventFile::Several) => (None, number),
        (StartMode::EVENT | StartMode::MAP, _) => (own, number),
        (StartMode::SELECTION, _) => (Some(0), number),
        (StartMode::ACT | StartMode::SECOND_ACT, _) => (named, number),
        (StartMode::KICK | StartMode::TALK, _) => (named, 0),
        _ => return None,
    };
    Some((mode, container, number))
}
