//! The dash, and the streak that dashes build.

use crate::audio::Effect;
use crate::sim::FloorState;

/// A press dashes if it is less than this many ticks from the beat: a window of 200 ms.
pub const DASH_WINDOW_TICKS: i32 = 6;
/// The duration of a dash. A press during it is a miss.
pub const DASH_TICKS: i32 = 12;
/// A press this soon after a miss is another miss, so mashing fails. It is shorter than any beat.
const MISS_COOLDOWN_TICKS: i32 = 18;
/// The duration of the hop that a miss gives. It is shorter during the cooldown, or mashing would
/// cover more ground than dashing.
const HOP_TICKS: i32 = 8;
pub const MAX_STREAK: i32 = 3;
/// The streak loses a step after this long without a dash: about a bar and a half.
pub const STREAK_STEP_TICKS: i32 = 192;

/// Advances the dash timers of [`FloorState::hero`], and handles a press of its dash button.
pub fn update_dash(floor: &mut FloorState, is_pressed: bool) {
    let streak = floor.get_streak();
    let hero = &mut floor.hero;
    hero.dash_ticks = (hero.dash_ticks - 1).max(0);
    hero.burst_ticks = (hero.burst_ticks - 1).max(0);
    hero.cooldown_ticks = (hero.cooldown_ticks - 1).max(0);
    if is_pressed {
        hero.press_offset = floor.rhythm.beat_offset;
        if hero.press_offset.abs() < DASH_WINDOW_TICKS && hero.cooldown_ticks == 0 {
            (hero.dash_ticks, hero.burst_ticks, hero.cooldown_ticks) =
                (DASH_TICKS, DASH_TICKS, DASH_TICKS);
            floor.streak_ticks = (streak + 1).min(MAX_STREAK) * STREAK_STEP_TICKS;
            floor.awaits_dash = false;
            floor.queue_effect(Effect::Dash);
        } else {
            hero.burst_ticks = hero.burst_ticks.max(HOP_TICKS - hero.cooldown_ticks / 2);
            hero.cooldown_ticks = MISS_COOLDOWN_TICKS;
            floor.queue_effect(Effect::Miss);
        }
    }
}
