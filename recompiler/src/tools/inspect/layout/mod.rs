//! Lays a control-flow graph out in rows, in O(n log n) for n nodes and edges.
//!
//! Rows come from longest paths, and a node sits under those that lead to it. An edge that skips
//! rows runs down a lane on the right and one that loops runs up a lane on the left, so no edge
//! needs a dummy node in each row, and none passes through a node. Crossings are not minimised.

mod route;
mod rows;

/// Whole pixels, from the top left.
pub type Point = (i64, i64);

#[derive(Clone, Copy, Debug, Default)]
pub struct Rectangle {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

pub struct Layout {
    pub width: i64,
    pub height: i64,
    pub nodes: Vec<Rectangle>,
    /// The corners of each edge, from the bottom of its source to the top of its target.
    pub edges: Vec<Vec<Point>>,
}

const MARGIN: i64 = 16;

impl Rectangle {
    fn centre(&self) -> i64 {
        self.x + self.width / 2
    }
}

/// `sizes` are the nodes' widths and heights, and `edges` pairs of indexes into them.
pub fn layout(sizes: &[Point], edges: &[(usize, usize)]) -> Layout {
    let size = |&(width, height): &Point| Rectangle { width, height, ..Rectangle::default() };
    let mut nodes: Vec<_> = sizes.iter().map(size).collect();
    let rows = rows::Rows::new(nodes.len(), edges);
    rows.spread(&mut nodes, edges);
    let mut edges = route::route(&rows, &mut nodes, edges);

    let corners = nodes.iter().flat_map(|n| [(n.x, n.y), (n.x + n.width, n.y + n.height)]);
    let points = corners.chain(edges.iter().flatten().copied());
    let (left, right, bottom) = points.fold((0, 0, 0), |(left, right, bottom), (x, y)| {
        (x.min(left), x.max(right), y.max(bottom))
    });
    nodes.iter_mut().for_each(|node| node.x += MARGIN - left);
    edges.iter_mut().flatten().for_each(|point| point.0 += MARGIN - left);
    Layout { width: right - left + 2 * MARGIN, height: bottom + MARGIN, nodes, edges }
}
