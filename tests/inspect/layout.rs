use evrecomp::tools::inspect::layout::{Point, Rectangle, layout};

fn passes_through(node: &Rectangle, (a, b): (Point, Point)) -> bool {
    a.0.max(b.0) > node.x
        && a.0.min(b.0) < node.x + node.width
        && a.1.max(b.1) > node.y
        && a.1.min(b.1) < node.y + node.height
}

#[test]
fn nothing_overlaps_and_edges_join_their_nodes() {
    let mut random = fastrand::Rng::with_seed(8);
    for count in (1..60).chain([1000]) {
        let sizes: Vec<_> =
            (0..count).map(|_| (random.i64(40..300), random.i64(20..120))).collect();
        let mut edge = |index: usize| match random.u8(..4) {
            0 => (random.usize(..count), random.usize(..count)),
            _ => (index / 2, (index / 2 + random.usize(1..4)) % count),
        };
        let edges: Vec<_> = (0..2 * count).map(&mut edge).collect();
        let placed = layout(&sizes, &edges);

        let is_inside = |(x, y)| (0..placed.width).contains(&x) && (0..placed.height).contains(&y);
        for (index, node) in placed.nodes.iter().enumerate() {
            let diagonal = ((node.x, node.y), (node.x + node.width, node.y + node.height));
            assert!(is_inside(diagonal.0) && is_inside(diagonal.1));
            assert!(!placed.nodes[..index].iter().any(|other| passes_through(other, diagonal)));
        }
        for (&(from, to), corners) in edges.iter().zip(&placed.edges) {
            let (from, to) = (placed.nodes[from], placed.nodes[to]);
            assert!((from.x..from.x + from.width).contains(&corners[0].0));
            assert_eq!(corners[0].1, from.y + from.height);
            assert_eq!(corners.last(), Some(&(to.x + to.width / 2, to.y)));
            for (&a, &b) in corners.iter().zip(&corners[1..]) {
                assert!(is_inside(a) && (a.0 == b.0 || a.1 == b.1));
                assert!(!placed.nodes.iter().any(|node| passes_through(node, (a, b))));
            }
        }
    }
}

#[test]
fn a_deep_graph_with_long_edges_needs_no_stack() {
    let count = 50_000;
    let edges = (1..count).flat_map(|node| [(node - 1, node), (node, node / 2)]);
    let placed = layout(&vec![(50, 20); count], &edges.collect::<Vec<_>>());
    assert!(placed.nodes.is_sorted_by(|a, b| a.y < b.y));
}
