//! The state of one floor.

use super::content::Trait;
use super::quadtree::Quadtree;
use super::{EntityPool, Kind, Random, Rhythm, STREAK_STEP_TICKS, TICKS_PER_SECOND, TileMap};
use crate::audio::{Effect, Tracker};
use crate::point::{PIXEL, Point, TURN};
use bytemuck::Zeroable;

/// Fuel burned per tick before the depth and the Lantern charm apply.
pub(super) const BASE_BURN_RATE: i32 = 100;
pub const MAX_FUEL: i32 = 45 * TICKS_PER_SECOND * BASE_BURN_RATE;
/// The lantern's radius in pixels when it is empty, and what full fuel adds to it.
const MIN_LIGHT_RADIUS: i32 = 32;
const FUEL_LIGHT_RADIUS: i32 = 36;
/// Pixels that each step of the streak adds to that radius.
const STREAK_LIGHT_RADIUS: i32 = 4;
/// Beyond the corner of the screen, with a margin for a pack to spread.
const OFF_SCREEN_DISTANCE: i32 = 130 * PIXEL;
const NOTIFICATION_TICKS: i32 = 4 * TICKS_PER_SECOND;
/// A floor runs one tick, which reveals it, and then waits for the player to move.
const WAITING_TICK_COUNT: i32 = 1;
const TRAIL_CAPACITY: usize = 64;
const SHAKE_TICKS: i32 = 12;

#[derive(Clone, Copy, Hash, Zeroable)]
#[repr(C)]
pub struct Hero {
    pub position: Point,
    /// The displacement requested on this tick.
    pub velocity: Point,
    /// The last non-zero velocity.
    pub facing: Point,
    /// Consecutive ticks spent on a fixture, or -1 on one that was entered while it was shut.
    pub dwell_ticks: i32,
    /// Ticks left of a dash, or 0.
    pub dash_ticks: i32,
    /// Ticks left of the burst of speed that a dash or a hop gives, or 0.
    pub burst_ticks: i32,
    /// Ticks until a press can dash. While it exceeds `dash_ticks`, the last press was a miss.
    pub cooldown_ticks: i32,
    /// The [offset from the beat](Rhythm::beat_offset) of the last press.
    pub press_offset: i32,
    /// Ticks on which the hero has moved.
    pub trail_length: u32,
    /// A ring buffer of the hero's position on each of those ticks. The band follows it.
    pub trail: [Point; TRAIL_CAPACITY],
}

impl Hero {
    /// Where the hero was `tick_count` ticks of movement ago, or zero before it had moved that far.
    pub fn get_trail_position(&self, tick_count: u32) -> Point {
        self.trail[self.trail_length.wrapping_sub(tick_count) as usize % TRAIL_CAPACITY]
    }

    pub fn has_walked(&self) -> bool {
        self.facing != Point::ZERO
    }
}

/// A kind's description, shown during play.
#[derive(Clone, Copy, Hash, Zeroable)]
#[repr(C)]
pub struct Notification {
    pub kind: Kind,
    /// Replaces `#` in the description.
    pub number: i32,
    pub end_tick: i32,
}

/// Everything that is reset on entering a floor, so that a floor is a function of the save alone.
/// Fields that end in `_until` or `_tick` are values of [`Self::tick_count`].
#[derive(Clone, Copy, Hash, Zeroable)]
#[repr(C)]
pub struct FloorState {
    /// Ticks of play on this floor.
    pub tick_count: i32,
    /// The hero that the camera follows. The two are swapped during the partner's update.
    pub hero: Hero,
    /// The second hero of a duet, or else a copy of the first.
    pub partner: Hero,
    /// The autopilot steers the partner after this tick.
    pub partner_steered_until: i32,
    /// The hero's health on entering the floor, which bounds the saved health.
    pub entry_health: i32,
    pub invulnerable_until: i32,
    /// The owner of the entity that last damaged the hero.
    pub last_damage_source: Kind,
    pub random: Random,
    /// From 0 for a full lantern to [`MAX_FUEL`] for an empty one.
    pub fuel_burned: i32,
    /// Unlit braziers or living bosses. The exits open at zero.
    pub remaining_objectives: i32,
    /// Whether this is floor 1 before its first brazier, where no pack comes and no fuel burns.
    pub is_prelude: bool,
    /// Whether this is floor 1 before the first dash.
    pub awaits_dash: bool,
    /// This floor's omen, if it is in [`Group::Omen`](super::Group::Omen).
    pub omen: Kind,
    /// The stage of the boss from 1 to 3, or 0 without a living boss.
    pub boss_stage: i32,
    /// The script of that stage, or a kind of another group without one.
    pub boss_script: Kind,
    /// The position of the next brazier, the boss or the stair.
    pub objective_position: Point,
    /// Packs that the spawner has yet to send.
    pub pending_packs: i32,
    pub next_pack_tick: i32,
    /// Living monsters that are awake.
    pub awake_count: i32,
    /// Hunters spawned on this floor.
    pub hunter_count: i32,
    pub rhythm: Rhythm,
    /// Counts down. Each [`STREAK_STEP_TICKS`] or part of it is one step of the streak.
    pub streak_ticks: i32,
    /// The owner of the entity that is being updated, which its projectiles and drops inherit.
    pub(super) acting_owner: Kind,
    /// The [bit](super::Entity::note_bit) of each strike that existed when this tick began.
    pub(super) old_note_mask: i64,
    /// The same, with the strikes spawned since then.
    pub live_note_mask: i64,
    /// A bit for each [`Effect`] queued since the last flush.
    pub(super) effect_mask: i32,
    pub notification: Notification,
    pub shake_until: i32,
    /// Counts down from [`HURT_TICKS`](super::HURT_TICKS) after the hero is hit.
    pub hurt_ticks: i32,
    /// Whether a boss is dying. No card is offered meanwhile.
    pub is_celebrating: bool,
    pub tiles: TileMap,
    pub entities: EntityPool,
    pub quadtree: Quadtree,
}

impl FloorState {
    /// False during generation, and until the floor's first tick.
    pub fn has_ticked(&self) -> bool {
        self.tick_count > 0
    }

    pub fn is_waiting(&self) -> bool {
        self.tick_count == WAITING_TICK_COUNT
    }

    pub fn skip_waiting(&mut self) {
        self.tick_count = WAITING_TICK_COUNT + 1;
    }

    /// Advances the timers, removes dead entities and indexes the rest.
    pub(super) fn begin_tick(&mut self) {
        self.tick_count += 1;
        self.streak_ticks = (self.streak_ticks - 1).max(0);
        self.hurt_ticks -= 1;
        let hero = &mut self.hero;
        hero.trail[hero.trail_length as usize % TRAIL_CAPACITY] = hero.position;
        hero.trail_length += u32::from(hero.velocity != Point::ZERO);
        self.old_note_mask = self.entities.remove_dead();
        self.live_note_mask = self.old_note_mask;
        self.quadtree.rebuild(self.entities.get_count(), |index| self.entities[index].position);
    }

    /// The strength of `omen` if it applies to this floor, or else 0.
    pub fn get_omen_strength(&self, omen: Kind) -> i32 {
        if self.omen == omen { omen.get_strength() } else { 0 }
    }

    /// The level of Tempo that the omen or the boss imposes.
    pub(super) fn get_min_tempo_level(&self) -> i32 {
        let boss_levels =
            if self.boss_script.has_trait(Trait::Hastens) { 2 * self.boss_stage } else { 0 };
        self.get_omen_strength(Kind::Presto) + boss_levels
    }

    /// The streak, from 0 to [`MAX_STREAK`](super::MAX_STREAK).
    pub fn get_streak(&self) -> i32 {
        (self.streak_ticks + STREAK_STEP_TICKS - 1) / STREAK_STEP_TICKS
    }

    /// The remaining fuel, from 0 to `scale`.
    pub fn get_fuel(&self, scale: i32) -> i32 {
        scale - self.fuel_burned * scale / MAX_FUEL
    }

    /// The distance in world units within which the lantern wakes monsters and instruments aim.
    pub fn get_light_radius(&self) -> i32 {
        let fuel_radius =
            if self.boss_script.has_trait(Trait::Darkens) { 0 } else { FUEL_LIGHT_RADIUS };
        let radius =
            MIN_LIGHT_RADIUS + self.get_fuel(fuel_radius) + STREAK_LIGHT_RADIUS * self.get_streak();
        radius * PIXEL
    }

    /// The tile centers on the path from the objective to the hero, up to the hero's own tile.
    pub fn iter_path_markers(&self) -> impl Iterator<Item = Point> {
        let mut position = self.objective_position;
        core::iter::from_fn(move || {
            position = self.tiles.get_flow_target(position);
            let distance = (position - self.hero.position).get_length();
            (position != Point::ZERO && distance > 24 * PIXEL).then_some(position)
        })
    }

    pub(super) fn get_nearest_hero_position(&self, position: Point) -> Point {
        let (hero, partner) = (self.hero.position, self.partner.position);
        let is_partner_nearer =
            (partner - position).get_length_squared() < (hero - position).get_length_squared();
        if is_partner_nearer { partner } else { hero }
    }

    /// A random offset from the hero to a position just off screen.
    pub(super) fn roll_off_screen_offset(&mut self) -> Point {
        Point::new(OFF_SCREEN_DISTANCE, 0).rotate_by(self.random.next_below(TURN))
    }

    pub(super) fn add_fuel(&mut self, fuel: i32) {
        self.fuel_burned = (self.fuel_burned - fuel).clamp(0, MAX_FUEL);
    }

    /// Shows the description of `kind` for a few seconds, with `number` for its `#`.
    pub(super) fn show_notification(&mut self, kind: Kind, number: i32) {
        let end_tick = self.tick_count + NOTIFICATION_TICKS;
        self.notification = Notification { kind, number, end_tick };
    }

    /// Shakes the screen and queues `effect`.
    pub(super) fn start_screen_shake(&mut self, effect: Effect) {
        self.queue_effect(effect);
        self.shake_until = self.tick_count + SHAKE_TICKS;
    }

    /// Requests a sound effect, so that systems need no access to the tracker.
    pub(super) fn queue_effect(&mut self, effect: Effect) {
        self.effect_mask |= 1 << effect as i32;
    }

    pub(super) fn flush_effects(&mut self, tracker: &mut Tracker) {
        for effect in Effect::iter_all() {
            if self.effect_mask & 1 << effect as i32 != 0 {
                tracker.play_effect(effect);
            }
        }
        self.effect_mask = 0;
    }
}
