//! Draws positions between two ticks, for a fast display and for slow motion.
//! It works on a copy of the game, so the simulation is unaffected.

use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{Game, Kind};

/// A longer step is a teleport, and is not interpolated.
const MAX_STEP: i32 = 12 * PIXEL;

/// Spreads each tick of the game over `period` ticks of the window.
#[derive(Clone, Copy)]
pub struct SlowMotion {
    pub period: u32,
    /// Window ticks since the game's last tick.
    elapsed: u32,
}

impl SlowMotion {
    pub const NONE: Self = Self::new(1);

    /// The game's first tick is due at once.
    pub const fn new(period: u32) -> Self {
        Self { period, elapsed: period - 1 }
    }

    /// Whether the game advances on the next window tick.
    pub fn is_tick_due(self) -> bool {
        self.elapsed + 1 == self.period
    }

    /// Counts one window tick, and returns whether the game advances on it.
    pub fn advance_tick(&mut self) -> bool {
        self.elapsed = (self.elapsed + 1) % self.period;
        self.elapsed == 0
    }

    /// The elapsed fraction of the game's tick, given `tick_phase`, that of the window's.
    pub fn get_progress(self, tick_phase: f32) -> f32 {
        (self.elapsed as f32 + tick_phase) / self.period as f32
    }
}

pub struct Interpolator {
    /// The floor's tick count when the positions were captured.
    tick_count: i32,
    hero_positions: [Point; 2],
    /// The entities that survive into the next tick, where they are the first, in this order. A
    /// rollback can break that, which the kind and the random phase detect.
    entities: Vec<((Kind, i32), Point)>,
    output: Box<Game>,
}

impl Interpolator {
    pub fn new() -> Self {
        Self {
            tick_count: 0,
            hero_positions: [Point::ZERO; 2],
            entities: Vec::new(),
            output: bytemuck::zeroed_box(),
        }
    }

    /// Call this before each tick of `game`.
    pub fn capture_positions(&mut self, game: &Game) {
        let floor = &game.floor;
        self.tick_count = floor.tick_count;
        self.hero_positions = [floor.hero.position, floor.partner.position];
        let survivors = floor.entities.iter().filter(|entity| entity.remaining_ticks != 0);
        self.entities.clear();
        self.entities
            .extend(survivors.map(|entity| ((entity.kind, entity.phase), entity.position)));
    }

    /// Returns `game` with each position between the captured one, at `progress` 0, and its own, at
    /// 1. Unless it is exactly one tick past the capture, `game` is returned as it is.
    pub fn interpolate_positions<'a>(&'a mut self, game: &'a Game, progress: f32) -> &'a Game {
        if progress >= 1. || game.floor.tick_count != self.tick_count + 1 {
            return game;
        }
        self.output.copy_live_state(game);
        let floor = &mut self.output.floor;
        for (hero, start) in
            [&mut floor.hero, &mut floor.partner].into_iter().zip(self.hero_positions)
        {
            hero.position = interpolate_point(start, hero.position, progress);
        }
        for (index, &(identity, start)) in (0..floor.entities.get_count()).zip(&self.entities) {
            let entity = &mut floor.entities[index];
            if (entity.kind, entity.phase) == identity {
                entity.position = interpolate_point(start, entity.position, progress);
            }
        }
        &self.output
    }
}

fn interpolate_point(start: Point, end: Point, progress: f32) -> Point {
    const SCALE: i32 = 1024;
    let step = end - start;
    if step.x().abs().max(step.y().abs()) > MAX_STEP {
        return end;
    }
    start + step.scale_by((progress * SCALE as f32) as i32, SCALE)
}

#[cfg(test)]
mod tests {
    use super::*;
    use thirteen_below::devtools::scene::{self, CrowdShape};

    /// Returns a crowd that has just run a tick, and the interpolator that captured it before.
    /// `prepare` modifies the game before the capture.
    fn run_captured_tick(prepare: impl FnOnce(&mut Game)) -> (Box<Game>, Interpolator) {
        let (mut game, mut interpolator) = (bytemuck::zeroed_box(), Interpolator::new());
        scene::set_up_crowd(&mut game, 1, 40, CrowdShape::Packed);
        game.update(scene::get_crowd_input());
        prepare(&mut game);
        interpolator.capture_positions(&game);
        game.update(scene::get_crowd_input());
        (game, interpolator)
    }

    #[test]
    fn positions_are_halfway_even_after_an_entity_is_removed() {
        let mut starts = Vec::new();
        let (game, mut interpolator) = run_captured_tick(|game| {
            game.floor.entities[0].remaining_ticks = 0;
            starts = (1..40).map(|index| game.floor.entities[index].position).collect();
            starts.push(game.floor.hero.position);
        });
        let list_positions = |game: &Game| -> Vec<Point> {
            let entities = game.floor.entities.iter().take(39).map(|entity| entity.position);
            entities.chain([game.floor.hero.position]).collect()
        };
        let ends = list_positions(&game);
        let expected: Vec<_> = starts
            .iter()
            .zip(&ends)
            .map(|(&start, &end)| start + (end - start).scale_by(1, 2))
            .collect();
        assert!(expected[..39] != ends[..39] && expected[39] != ends[39], "expected movement");
        for (progress, expected) in [(0.5, &expected[..]), (0., &starts[..]), (1., &ends[..])] {
            let actual = list_positions(interpolator.interpolate_positions(&game, progress));
            assert_eq!(actual, expected, "the positions at {progress}");
        }
    }

    #[test]
    fn teleports_replaced_entities_and_seeks_are_not_interpolated() {
        let (mut game, mut interpolator) = run_captured_tick(|_| ());
        game.floor.hero.position += Point::new(2 * MAX_STEP, 0);
        game.floor.entities[0].phase += 1;
        let output = &interpolator.interpolate_positions(&game, 0.).floor;
        assert_eq!(output.hero.position, game.floor.hero.position, "the hero");
        assert_eq!(output.entities[0].position, game.floor.entities[0].position, "the entity");

        game.update(scene::get_crowd_input());
        let actual = interpolator.interpolate_positions(&game, 0.).get_checksum();
        assert_eq!(actual, game.get_checksum(), "the checksum");
    }

    #[test]
    fn slow_motion_progress_rises_evenly_between_ticks() {
        let mut slow_motion = SlowMotion::new(4);
        let mut run_window_tick = |_| {
            let is_due = slow_motion.is_tick_due();
            assert_eq!(slow_motion.advance_tick(), is_due, "whether a tick is due");
            (is_due, slow_motion.get_progress(1.))
        };
        let expected = [(true, 0.25), (false, 0.5), (false, 0.75), (false, 1.), (true, 0.25)];
        assert_eq!([(); 5].map(&mut run_window_tick), expected, "the progress");
    }
}
