//! Resolves the game's walk through the marker table into ranges of keys.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use evrecomp_runtime::Offset;

use crate::games::evd::Marker;

/// Where each key leads, for all seeks of one mode and kind.
pub struct SeekTable {
    pub mode: u8,
    pub exact: bool,
    /// Rising and disjoint. In a band seek they run to the greatest key without a gap, and the
    /// keys from 0 up to the first row jump to the next command.
    pub rows: Vec<(RangeInclusive<i32>, Offset)>,
}

impl SeekTable {
    pub fn new(markers: &[Marker], mode: u8, exact: bool) -> SeekTable {
        let of_mode = markers.iter().filter(|marker| marker.mode == mode);
        let entries: Vec<_> = of_mode.map(|marker| (marker.value as i32, marker.offset)).collect();
        let mut table = SeekTable { mode, exact, rows: Vec::new() };
        if exact {
            let first_of_each: BTreeMap<_, _> = entries.into_iter().rev().collect();
            first_of_each.into_iter().for_each(|(key, target)| table.push(key..=key, Some(target)));
            return table;
        }
        // The keys up to `decided` have left the walk; the rest have come as far as `landing`.
        let (mut decided, mut landing) = (-1, None);
        for (value, marker) in entries {
            if value > decided {
                table.push(decided + 1..=value - 1, landing);
                table.push(value..=value, Some(marker));
                decided = value;
            }
            landing = Some(marker);
        }
        table.push(decided + 1..=i32::MAX, landing);
        table
    }

    fn push(&mut self, keys: RangeInclusive<i32>, target: Option<Offset>) {
        let Some(target) = target.filter(|_| !keys.is_empty()) else { return };
        match self.rows.last_mut() {
            Some((last, same)) if *same == target && last.end() + 1 == *keys.start() => {
                *last = *last.start()..=*keys.end();
            }
            _ => self.rows.push((keys, target)),
        }
    }

    /// The keys for which a seek finds no marker, yet jumps, to the next command.
    pub fn keys_before(&self) -> Option<RangeInclusive<i32>> {
        let keys = 0..=self.rows.first().map_or(i32::MAX, |row| row.0.start() - 1);
        (!self.exact && !keys.is_empty()).then_some(keys)
    }
}

impl fmt::Debug for SeekTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.exact { "exact" } else { "band" };
        write!(f, "{kind} table of mode {} with {} rows", self.mode, self.rows.len())
    }
}
