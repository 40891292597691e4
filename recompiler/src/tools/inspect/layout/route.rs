//! Edges with right angles. They run across only in the channels between rows, and along only
//! from a port or in a lane beside the rows. Edges to one node share their lanes and tracks.
//!
//! Channel `n` is above row `n`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use super::rows::Rows;
use super::{Point, Rectangle};

const LANE: i64 = 10;
const TRACK: i64 = 7;
/// Room under a row for labels, and above one for arrowheads.
const BELOW_ROW: i64 = 20;
const ABOVE_ROW: i64 = 8;

/// Sets each node's `y`, and returns the corners of each edge.
pub fn route(rows: &Rows, nodes: &mut [Rectangle], edges: &[(usize, usize)]) -> Vec<Vec<Point>> {
    let lanes = lanes(rows, nodes, edges);
    let ports = ports(nodes, edges, &lanes);
    // The runs across of an edge: channel, and from where to where.
    let runs: Vec<_> = (edges.iter().zip(lanes).zip(&ports))
        .map(|((&(from, to), lane), &port)| {
            let (first, last, end) = (rows.row_of[from] + 1, rows.row_of[to], nodes[to].centre());
            match lane {
                Some(lane) => vec![(first, port, lane), (last, lane, end)],
                None if port == end => Vec::new(),
                None => vec![(first, port, end)],
            }
        })
        .collect();
    let mut channels = vec![BTreeMap::<usize, Point>::new(); rows.members.len() + 1];
    for (&(_, to), runs) in edges.iter().zip(&runs) {
        for &(channel, a, b) in runs {
            let span = channels[channel].entry(to).or_insert((a, a));
            *span = (span.0.min(a).min(b), span.1.max(a).max(b));
        }
    }

    let (mut y, mut heights) = (0, BTreeMap::new());
    for (channel, spans) in channels.iter().enumerate() {
        let (tracks, count) = tracks(spans);
        y += BELOW_ROW;
        heights.extend(tracks.into_iter().map(|(to, track)| ((channel, to), y + TRACK * track)));
        y += TRACK * count + ABOVE_ROW;
        let members = rows.members.get(channel).map_or(&[][..], Vec::as_slice);
        members.iter().for_each(|&node| nodes[node].y = y);
        y += members.iter().map(|&node| nodes[node].height).max().unwrap_or(0);
    }
    let corners = edges.iter().zip(runs).zip(ports).map(|((&(from, to), runs), port)| {
        let mut corners = vec![(port, nodes[from].y + nodes[from].height)];
        for (channel, a, b) in runs {
            corners.extend([a, b].map(|x| (x, heights[&(channel, to)])));
        }
        corners.push((nodes[to].centre(), nodes[to].y));
        corners
    });
    corners.collect()
}

/// The `x` of the lane of each edge that does not lead to the next row.
fn lanes(rows: &Rows, nodes: &[Rectangle], edges: &[(usize, usize)]) -> Vec<Option<i64>> {
    let key = |&(from, to): &(usize, usize)| {
        let (above, below) = (rows.row_of[from], rows.row_of[to]);
        (above + 1 != below).then_some((to, below <= above))
    };
    let mut passed = BTreeMap::<_, Range<usize>>::new();
    for (edge, key) in edges.iter().filter_map(|edge| Some((edge, key(edge)?))) {
        let (a, b) = (rows.row_of[edge.0] + 1, rows.row_of[edge.1]);
        let range = passed.entry(key).or_insert(b..b);
        *range = range.start.min(a)..range.end.max(a);
    }
    // The shortest go nearest to the nodes, so that nested edges do not cross.
    let mut passed: Vec<_> = passed.into_iter().collect();
    passed.sort_by_key(|entry| entry.1.len());
    let skyline = |reach: fn(&Rectangle) -> i64| {
        let reach = |row: &Vec<usize>| row.iter().map(|&node| reach(&nodes[node])).max();
        let steps = rows.members.iter().map(|row| reach(row).unwrap_or(0) + LANE);
        Skyline(steps.enumerate().collect())
    };
    let (mut left, mut right) = (skyline(|node| -node.x), skyline(|node| node.x + node.width));
    let placed = passed.into_iter().map(|((to, loops), range)| {
        ((to, loops), if loops { -left.raise(range) } else { right.raise(range) })
    });
    let placed: BTreeMap<_, _> = placed.collect();
    edges.iter().map(|edge| key(edge).map(|key| placed[&key])).collect()
}

/// How far out one side is taken, from each row up to the next that is listed.
struct Skyline(BTreeMap<usize, i64>);

impl Skyline {
    /// Takes the nearest lane that is free along `rows`. The steps under it go, which pays for
    /// looking at them.
    fn raise(&mut self, rows: Range<usize>) -> i64 {
        let at = |row| self.0.range(..=row).next_back().map_or(0, |step| *step.1);
        let (first, after) = (at(rows.start), at(rows.end));
        let covered: Vec<_> = self.0.range(rows.clone()).map(|step| *step.0).collect();
        let lane = covered.iter().filter_map(|row| self.0.remove(row)).fold(first, i64::max) + LANE;
        self.0.extend([(rows.start, lane), (rows.end, after)]);
        lane
    }
}

/// Where each edge leaves its source: evenly spread, in the order of where they are heading.
fn ports(nodes: &[Rectangle], edges: &[(usize, usize)], lanes: &[Option<i64>]) -> Vec<i64> {
    let mut order: Vec<_> = (0..edges.len()).collect();
    order
        .sort_by_key(|&edge| (edges[edge].0, lanes[edge].unwrap_or(nodes[edges[edge].1].centre())));
    let mut ports = vec![0; edges.len()];
    for leaving in order.chunk_by(|&a, &b| edges[a].0 == edges[b].0) {
        let (node, count) = (nodes[edges[leaving[0]].0], leaving.len() as i64);
        for (place, &edge) in (0..).zip(leaving) {
            ports[edge] = node.x + node.width * (2 * place + 1) / (2 * count);
        }
    }
    ports
}

/// A track for each span, so that none on a track touch, and how many tracks that takes.
fn tracks(spans: &BTreeMap<usize, Point>) -> (Vec<(usize, i64)>, i64) {
    let mut spans: Vec<_> = spans.iter().map(|(&to, &span)| (span, to)).collect();
    spans.sort_unstable();
    let (mut ends, mut tracks) = (BinaryHeap::new(), Vec::new());
    for ((start, end), to) in spans {
        let track = match ends.peek() {
            Some(&Reverse((taken, track))) if taken + TRACK < start => {
                ends.pop();
                track
            }
            _ => ends.len() as i64,
        };
        ends.push(Reverse((end, track)));
        tracks.push((to, track));
    }
    (tracks, ends.len() as i64)
}
