//! The quadtree against brute force.

use fastrand::Rng;
use thirteen_below::point::Point;
use thirteen_below::sim::quadtree::{CAPACITY, LEAF_WIDTH, Quadtree, ROOT_WIDTH};

const MAX_COORDINATE: i32 = ROOT_WIDTH - 1;

fn build_tree(points: &[Point]) -> Box<Quadtree> {
    let mut tree: Box<Quadtree> = bytemuck::zeroed_box();
    tree.rebuild(points.len(), |index| points[index]);
    tree
}

fn query_tree(tree: &mut Quadtree, center: Point, radius: i32, limit: usize) -> Vec<usize> {
    let mut found: Vec<_> = (0..tree.collect_within(center, radius, limit))
        .map(|index| tree.get_result(index))
        .collect();
    found.sort_unstable();
    found
}

/// Uses 64 bits and none of `Point`'s arithmetic, so that it detects an overflow there.
fn query_brute_force(points: &[Point], center: Point, radius: i32) -> Vec<usize> {
    let get_square = |length: i32| i64::from(length).pow(2);
    let is_near = |point: Point| {
        get_square(point.x() - center.x()) + get_square(point.y() - center.y()) < get_square(radius)
    };
    (0..points.len()).filter(|&index| is_near(points[index])).collect()
}

#[track_caller]
fn assert_matches_brute_force(tree: &mut Quadtree, points: &[Point], center: Point, radius: i32) {
    let found = query_tree(tree, center, radius, CAPACITY);
    assert_eq!(found, query_brute_force(points, center, radius), "within {radius} of {center:?}");
}

fn roll_position(random: &mut Rng) -> Point {
    Point::new(random.i32(0..=MAX_COORDINATE), random.i32(0..=MAX_COORDINATE))
}

fn roll_position_near(random: &mut Rng, center: Point, spread: i32) -> Point {
    let mut add_noise = |axis: i32| (axis + random.i32(-spread..=spread)).clamp(0, MAX_COORDINATE);
    Point::new(add_noise(center.x()), add_noise(center.y()))
}

/// Log-uniform, so that queries reach every level of the tree.
fn roll_length(random: &mut Rng) -> i32 {
    random.i32(0..=MAX_COORDINATE) >> random.u32(0..15)
}

fn roll_cluster(random: &mut Rng) -> Vec<Point> {
    let (center, spread) = (roll_position(random), roll_length(random));
    (0..random.usize(1..400)).map(|_| roll_position_near(random, center, spread)).collect()
}

#[test]
fn query_matches_brute_force_after_each_rebuild() {
    let mut random = Rng::with_seed(1);
    let mut tree = build_tree(&[]);
    for _ in 0..200 {
        let points = [roll_cluster(&mut random), roll_cluster(&mut random)].concat();
        tree.rebuild(points.len(), |index| points[index]);
        for _ in 0..30 {
            let (point, radius) = (points[random.usize(..points.len())], roll_length(&mut random));
            assert_matches_brute_force(
                &mut tree,
                &points,
                roll_position_near(&mut random, point, radius),
                radius,
            );
        }
    }
}

#[test]
fn limited_query_returns_distinct_points_up_to_limit() {
    let mut random = Rng::with_seed(2);
    for _ in 0..300 {
        let points = roll_cluster(&mut random);
        let (radius, limit) = (roll_length(&mut random), random.usize(1..20));
        let in_range = query_brute_force(&points, points[0], radius);
        let found = query_tree(&mut build_tree(&points), points[0], radius, limit);
        assert_eq!(found.len(), in_range.len().min(limit), "the number of results");
        assert!(
            found.is_sorted_by(|left, right| left < right)
                && found.iter().all(|index| in_range.contains(index)),
            "expected distinct indices from {in_range:?}, found {found:?}"
        );
    }
}

#[test]
fn new_or_emptied_tree_returns_nothing() {
    let mut new: Box<Quadtree> = bytemuck::zeroed_box();
    let mut emptied = build_tree(&[Point::ZERO, Point::new(9, 9)]);
    emptied.rebuild(0, |_| unreachable!());
    for tree in [&mut new, &mut emptied] {
        assert_eq!(
            tree.collect_within(Point::ZERO, MAX_COORDINATE, CAPACITY),
            0,
            "the results of an empty tree"
        );
    }
}

#[test]
fn full_tree_loses_no_point_even_if_all_coincide() {
    let mut random = Rng::with_seed(3);
    let center = Point::new(1 << 14, 1 << 14);
    let spread = (0..CAPACITY).map(|_| roll_position(&mut random)).collect();
    for points in [spread, vec![center; CAPACITY]] {
        let found = query_tree(&mut build_tree(&points), center, MAX_COORDINATE, CAPACITY);
        let first_mismatch = (0..CAPACITY).find(|&index| found.get(index) != Some(&index));
        assert_eq!(
            (found.len(), first_mismatch),
            (CAPACITY, None),
            "the count and the first mismatch"
        );
    }
}

#[test]
fn points_on_node_and_root_edges_are_found() {
    let edges: Vec<i32> = (8..=15)
        .flat_map(|level| [(1 << level) - 1, 1 << level])
        .chain([0, 1])
        .filter(|&edge| edge <= MAX_COORDINATE)
        .collect();
    let points: Vec<_> =
        edges.iter().flat_map(|&y| edges.iter().map(move |&x| Point::new(x, y))).collect();
    let mut tree = build_tree(&points);
    for &center in &points {
        for &radius in &edges {
            assert_matches_brute_force(&mut tree, &points, center, radius);
        }
    }
}

#[test]
fn collinear_points_are_found() {
    for step in [Point::new(7, 0), Point::new(0, 7), Point::new(7, 7)] {
        let points: Vec<_> = (0..=MAX_COORDINATE / 7).map(|index| step * index).collect();
        let mut tree = build_tree(&points);
        for (index, &center) in points.iter().step_by(97).enumerate() {
            assert_matches_brute_force(&mut tree, &points, center, 1 << (index % 15));
        }
    }
}

#[test]
fn point_exactly_at_radius_is_excluded() {
    let center = Point::new(1000, 1000);
    let mut tree = build_tree(&[center + Point::new(300, -400), center]);
    assert_eq!(query_tree(&mut tree, center, 501, CAPACITY), [0, 1], "the points within 501");
    assert_eq!(query_tree(&mut tree, center, 500, CAPACITY), [1], "the points within 500");
    assert_eq!(query_tree(&mut tree, center, 0, CAPACITY), [], "the points within 0");
}

#[test]
fn every_node_counts_points_in_its_square() {
    let mut random = Rng::with_seed(4);
    let points: Vec<_> = (0..500).map(|_| roll_position(&mut random)).collect();
    let tree = build_tree(&points);
    for width in (0..).map(|level| LEAF_WIDTH << level).take_while(|&width| width <= ROOT_WIDTH) {
        let get_corner = |point: &Point| Point::new(point.x() / width, point.y() / width) * width;
        for node in points.iter().map(get_corner) {
            let expected = points.iter().filter(|point| get_corner(point) == node).count();
            assert_eq!(tree.count_points(node, width), expected, "the points in the node");
        }
    }
}
