//! Times a rebuild and a query around every point, for the quadtree, two crates and a uniform grid.

use super::{TRIAL_COUNT, find_min_time, list_crowd_cases, measure_milliseconds};
use anyhow::{Result, ensure};
use kiddo::{ImmutableKdTree, SquaredEuclidean};
use rstar::RTree;
use rstar::primitives::GeomWithData;
use serde::Serialize;
use std::hint::black_box;
use thirteen_below::devtools::scene;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::quadtree::Quadtree;
use thirteen_below::sim::{Game, MAX_NEIGHBORS};

/// Every implementation runs a monster's query: this radius, and at most [`MAX_NEIGHBORS`] results.
const RADIUS: i32 = 12 * PIXEL;
/// The crates' radius is inclusive, and the quadtree's is exclusive.
const MAX_SQUARED_DISTANCE: i32 = RADIUS * RADIUS - 1;
const POINTS_PER_TRIAL: usize = 20_000;

#[derive(Serialize)]
pub struct Row {
    pub points: usize,
    pub shape: String,
    pub quadtree: f64,
    pub grid: f64,
    pub rstar: f64,
    pub kiddo: f64,
}

pub fn measure_trees(seed: u32) -> Result<Vec<Row>> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    let mut tree: Box<Quadtree> = bytemuck::zeroed_box();
    let mut grid = Grid::default();
    let mut rows = Vec::new();
    for (count, shape) in list_crowd_cases() {
        // Many different crowds, because the branch predictor would memorise a single one.
        let crowds: Vec<Vec<_>> = (0..(POINTS_PER_TRIAL / count) as u32)
            .map(|index| {
                scene::set_up_crowd(&mut game, seed.wrapping_add(index), count, shape);
                game.floor.entities.iter().map(|entity| entity.position).collect()
            })
            .collect();
        let mut totals = Vec::new();
        let mut time_queries = |run_queries: &mut dyn FnMut(&[Point]) -> usize| {
            let mut run_trial =
                || totals.push(crowds.iter().map(|crowd| run_queries(crowd)).sum::<usize>());
            find_min_time(2 * TRIAL_COUNT, || measure_milliseconds(&mut run_trial))
                / crowds.len() as f64
        };
        rows.push(Row {
            points: count,
            shape: format!("{shape:?}"),
            quadtree: time_queries(&mut |points| query_quadtree(&mut tree, points)),
            grid: time_queries(&mut |points| query_grid(&mut grid, points)),
            rstar: time_queries(&mut query_rstar),
            kiddo: time_queries(&mut query_kiddo),
        });
        ensure!(
            totals.iter().all(|&total| total == totals[0]),
            "expected equal neighbor counts, got {totals:?}"
        );
    }
    Ok(rows)
}

/// Consumes each neighbor's index as a caller would, and returns their count.
fn count_neighbors(neighbors: impl Iterator<Item = usize>) -> usize {
    neighbors.take(MAX_NEIGHBORS).map(black_box).fold(0, |count, _| count + 1)
}

fn query_quadtree(tree: &mut Quadtree, points: &[Point]) -> usize {
    tree.rebuild(points.len(), |index| points[index]);
    let count_around = |&position| {
        count_neighbors(
            (0..tree.collect_within(position, RADIUS, MAX_NEIGHBORS))
                .map(|index| tree.get_result(index)),
        )
    };
    points.iter().map(count_around).sum()
}

fn query_grid(grid: &mut Grid, points: &[Point]) -> usize {
    grid.rebuild(points);
    points
        .iter()
        .map(|&position| count_neighbors(grid.search(position).iter().map(|&index| index as usize)))
        .sum()
}

fn query_rstar(points: &[Point]) -> usize {
    // The floor's area is too close to `i32::MAX` for integer coordinates.
    let get_coordinates = |position: &Point| [position.x() as f32, position.y() as f32];
    let entries = points
        .iter()
        .enumerate()
        .map(|(index, position)| GeomWithData::new(get_coordinates(position), index));
    let tree = RTree::bulk_load(entries.collect());
    let count_around = |position| {
        count_neighbors(
            tree.locate_within_distance(get_coordinates(position), MAX_SQUARED_DISTANCE as f32)
                .map(|entry| entry.data),
        )
    };
    points.iter().map(count_around).sum()
}

fn query_kiddo(points: &[Point]) -> usize {
    let coordinates: Vec<_> =
        points.iter().map(|position| [position.x() as f32, position.y() as f32]).collect();
    let tree = ImmutableKdTree::<f32, 2>::new_from_slice(&coordinates)
        .expect("the tree has no bucket limit");
    let count_around = |center| {
        let query = tree.query(center).within::<SquaredEuclidean<f32>>(MAX_SQUARED_DISTANCE as f32);
        count_neighbors(query.unsorted().iter().map(|found| found.item as usize))
    };
    coordinates.iter().map(count_around).sum()
}

/// Cells of one tile in row-major order, so that a row of cells is contiguous. Its innermost loop is
/// the quadtree's, so that only the data structures differ.
#[derive(Default)]
struct Grid {
    starts: Vec<u32>,
    entries: Vec<(Point, u32)>,
    found: [u32; MAX_NEIGHBORS],
}

impl Grid {
    const CELL: i32 = 16 * PIXEL;
    const SIDE: usize = 64;

    fn get_cell_coordinate(axis: i32) -> usize {
        ((axis.max(0) / Self::CELL) as usize).min(Self::SIDE - 1)
    }

    fn rebuild(&mut self, points: &[Point]) {
        let get_cell = |position: Point| {
            Self::get_cell_coordinate(position.y()) * Self::SIDE
                + Self::get_cell_coordinate(position.x())
        };
        self.starts.clear();
        self.starts.resize(Self::SIDE * Self::SIDE + 1, 0);
        self.entries.resize(points.len(), (Point::ZERO, 0));
        for &position in points {
            self.starts[get_cell(position)] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        for (index, &position) in points.iter().enumerate() {
            let start = &mut self.starts[get_cell(position)];
            *start -= 1;
            self.entries[*start as usize] = (position, index as u32);
        }
    }

    fn search(&mut self, center: Point) -> &[u32] {
        let (left, right) = (
            Self::get_cell_coordinate(center.x() - RADIUS),
            Self::get_cell_coordinate(center.x() + RADIUS),
        );
        let mut count = 0;
        for row in Self::get_cell_coordinate(center.y() - RADIUS)
            ..Self::get_cell_coordinate(center.y() + RADIUS) + 1
        {
            let starts = &self.starts[row * Self::SIDE..];
            for &(position, index) in
                &self.entries[starts[left] as usize..starts[right + 1] as usize]
            {
                self.found[count % MAX_NEIGHBORS] = index;
                count +=
                    usize::from((position - center).get_length_squared() <= MAX_SQUARED_DISTANCE);
                if count == MAX_NEIGHBORS {
                    return &self.found;
                }
            }
        }
        &self.found[..count]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_implementation_matches_brute_force_for_each_crowd_shape() {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        for shape in scene::CrowdShape::ALL {
            scene::set_up_crowd(&mut game, 1, 300, shape);
            assert_eq!(
                (scene::count_awake_monsters(&game), game.floor.entities.get_count()),
                (300, 300)
            );
            let points: Vec<_> = game.floor.entities.iter().map(|entity| entity.position).collect();
            let count_within_radius = |&center: &Point| {
                let within = points.iter().filter(|&&position| {
                    (position - center).get_length_squared() < RADIUS * RADIUS
                });
                within.count().min(MAX_NEIGHBORS)
            };
            let found = [
                query_quadtree(&mut game.floor.quadtree, &points),
                query_grid(&mut Grid::default(), &points),
                query_rstar(&points),
                query_kiddo(&points),
            ];
            assert_eq!(
                found,
                [points.iter().map(count_within_radius).sum::<usize>(); 4],
                "{shape:?}"
            );
        }
    }
}
