//! The simulation: integers only, and a function of its seed, its save and one [`Input`] per tick.

mod attract;
mod cards;
pub mod content;
mod entity;
#[cfg(feature = "event-log")]
pub mod event_log;
mod events;
mod floor;
mod generation;
mod input;
mod menu;
mod progress;
pub mod quadtree;
mod random;
mod save;
mod screen;
mod selection;
#[cfg(feature = "netplay")]
mod snapshot;
mod systems;
mod tile_map;
mod transitions;
#[cfg(feature = "netplay")]
mod viewpoint;

pub use content::{
    BIOMES, Biome, FLOORS_PER_BIOME, Group, Kind, LAST_FLOOR, Movement, RenderStyle, Role,
    Targeting,
};
pub use entity::{DAMAGE_DISPLAY_TICKS, DISSOLVE_TICKS, EMERGE_TICKS, Entity, EntityPool};
pub use events::Event;
pub use floor::{FloorState, Hero, MAX_FUEL, Notification};
pub use input::{Button, Input, MAX_DEFLECTION};
pub use menu::{INPUT_GUARD_TICKS, LIST_BOTTOM, LIST_TOP, Menu, ROW_HEIGHT};
pub use progress::{MAX_BAND_SIZE, MAX_LEVEL, MAX_UPGRADE_LEVEL, Progress};
pub use random::{Random, hash_word};
pub use save::{KindCounts, Relic, Run, Save};
pub use screen::Screen;
pub use systems::ai::MAX_NEIGHBORS;
pub use systems::band::STREAK_DAMAGE_PERCENT;
pub use systems::combat::BOSS_DEATH_TICKS;
pub use systems::dash::{DASH_TICKS, DASH_WINDOW_TICKS, MAX_STREAK, STREAK_STEP_TICKS};
pub use systems::health::{GRACE_TICKS, HURT_TICKS, INVULNERABILITY_TICKS};
pub use systems::hero::{DASH_SPEED, HERO_RADIUS};
pub use systems::rhythm::Rhythm;
pub use tile_map::{MAP_SIZE, TILE, Tile, TileMap};

use crate::audio::Tracker;
use crate::point::Point;
use bytemuck::Zeroable;
use core::hash::{Hash, Hasher};
use systems::{autopilot, hero, lantern, motion, partner, rhythm, spawn, spawner};

pub const TICKS_PER_SECOND: i32 = 60;

/// The whole simulation state. It starts zeroed, and [`Game::start`] initializes it.
// Small, frequently used fields come first, where their addresses are short.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Game {
    pub screen: Screen,
    /// Ticks since the screen last changed.
    pub screen_age: i32,
    /// Counts down from the latest press of a series that began during play.
    press_chain_ticks: i32,
    pub progress: Progress,
    pub menu: Menu,
    pub tracker: Tracker,
    pub floor: FloorState,
}

impl Game {
    /// Shows the title for the save in [`Progress::save`]. An invalid save is replaced by a new one.
    /// Returns whether it was valid.
    pub fn start(&mut self, seed: u32, reduced_motion: bool) -> bool {
        let save = &mut self.progress.save;
        let is_valid = save.is_valid();
        if !is_valid {
            *save = Save::zeroed();
            save.shake_disabled = reduced_motion.into();
        }
        if save.run.depth == 0 {
            save.seed = seed as i32;
        }
        transitions::resume_run(self, 0);
        screen::open_screen(self, Screen::Title);
        self.progress.save.update_checksum();
        is_valid
    }

    /// Advances the simulation by one tick.
    pub fn update(&mut self, input: Input) {
        self.update_with_profiler(input, |_| ());
    }

    /// As [`Self::update`], and calls `end_section` with the name of each system as it finishes.
    pub fn update_with_profiler(&mut self, input: Input, end_section: impl FnMut(&'static str)) {
        #[cfg(feature = "netplay")]
        let input = {
            if input.action_mask & Input::RELEASE_PARTNER_BIT != 0 {
                self.release_partner();
            }
            // The rules below take any remaining bit for a press.
            Input { action_mask: input.action_mask & !Input::RELEASE_PARTNER_BIT, ..input }
        };
        self.screen_age += 1;
        selection::update_menu(self, input);
        let stored_save = self.progress.save;
        attract::update_attract_mode(self);
        let is_attract_mode = self.is_attract_mode();
        if self.screen != Screen::Pause {
            self.advance_song(input.latency_ticks);
        }
        let is_idle = input.steer + input.partner_steer == Point::ZERO && input.action_mask == 0;
        let is_waiting = self.floor.is_waiting() && is_idle;
        if self.screen == Screen::Play && !is_waiting || is_attract_mode {
            self.run_systems(input, end_section);
        }
        if is_attract_mode {
            self.progress.save = stored_save;
        }
        self.progress.save.update_checksum();
    }

    /// Advances the tracker by one tick, and plays the band's notes.
    fn advance_song(&mut self, latency_ticks: i32) {
        let Self { floor, progress, tracker, .. } = self;
        tracker.is_prelude = floor.is_prelude;
        let is_step_start = tracker.advance_tick(
            progress.get_effective_level(Kind::Tempo).max(floor.get_min_tempo_level()),
            floor.boss_stage,
            floor.get_streak(),
        );
        // No strike spawns on a floor's first tick, where it would freeze while the floor waits.
        let is_step_start = is_step_start && floor.has_ticked();
        rhythm::update_rhythm(&mut floor.rhythm, tracker, is_step_start, latency_ticks);
        if is_step_start && self.screen != Screen::Dead {
            rhythm::play_notes(floor, tracker, progress, self.menu.get_highlighted_row());
        }
    }

    /// Runs each system of play once.
    fn run_systems(&mut self, input: Input, mut end_section: impl FnMut(&'static str)) {
        let Self { floor, progress, tracker, .. } = self;
        floor.begin_tick();
        end_section("quadtree");
        let steer = match self.screen {
            Screen::Play => input.steer,
            _ => autopilot::steer_to_objective(floor),
        };
        // The press that closes a menu is not a dash.
        let is_pressed = |bit| input.action_mask & bit != 0 && self.screen_age > 0;
        let used_fixture =
            hero::update_hero(floor, progress, steer, is_pressed(Input::HERO_DASH_BIT), false).or(
                partner::update_partner(
                    floor,
                    progress,
                    input.partner_steer,
                    is_pressed(Input::PARTNER_DASH_BIT),
                ),
            );
        end_section("heroes");
        floor.tiles.update_flow_field(floor.hero.position);
        end_section("flow_field");
        motion::update_entities(floor, progress);
        end_section("entities");
        lantern::burn_fuel(floor, progress);
        spawner::update_spawner(floor, progress);
        floor.flush_effects(tracker);
        if self.screen == Screen::Play {
            transitions::apply_transitions(self, used_fixture);
        }
        end_section("spawner");
    }

    /// Makes the partner a companion at once, instead of after it has stood idle among monsters.
    #[cfg(feature = "netplay")]
    pub fn release_partner(&mut self) {
        self.floor.partner_steered_until = 0;
    }

    /// Whether a press on the next tick, with this [latency](Input::latency_ticks), is on the beat.
    pub fn is_next_tick_on_beat(&self, latency_ticks: i32) -> bool {
        rhythm::get_beat_offset(&self.tracker, latency_ticks - 1).abs() < DASH_WINDOW_TICKS
    }

    /// Whether the autopilot is playing behind the title.
    pub fn is_attract_mode(&self) -> bool {
        self.screen == Screen::Title && self.floor.has_ticked()
    }

    /// Generates the floor at `depth`, or camp at 0, and resumes play there.
    pub fn enter_floor(&mut self, depth: i32) {
        transitions::enter_floor(self, depth);
    }

    /// Spawns a group of `kind` at `position` with a random heading, and returns its first entity.
    pub fn spawn_at(&mut self, kind: Kind, position: Point) -> &mut Entity {
        spawn::spawn_at(&mut self.floor, &self.progress, kind, position)
    }

    /// Spawns a group of `kind` at `position`, fanned out around `heading`.
    pub fn spawn_from(&mut self, kind: Kind, position: Point, heading: Point) {
        spawn::spawn_from(&mut self.floor, &self.progress, kind, position, heading, 100);
    }

    /// A hash of the simulation state that is identical on every platform.
    pub fn get_checksum(&self) -> u32 {
        let mut hasher = PortableHasher(0);
        (self.screen, self.progress, self.tracker.position, &self.floor).hash(&mut hasher);
        hasher.finish() as u32
    }
}

struct PortableHasher(i32);

impl Hasher for PortableHasher {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = hash_word(self.0.rotate_left(5) ^ i32::from(byte));
        }
    }

    // Lengths and discriminants are pointer-sized, and wasm has 32-bit pointers.
    fn write_usize(&mut self, value: usize) {
        self.write_u32(value as u32);
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
