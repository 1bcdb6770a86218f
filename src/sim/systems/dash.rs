//! The dash, and the streak that dashes build.

use crate::audio::Effect;
use crate::sim::FloorState;

/// A press dashes if it is less than this many ticks from the beat: a window of 200 ms.
pub const DASH_WINDOW_TICKS: i32 = 6;
/// The duration of a dash. A press during it is a miss.
pub const DASH_TICKS: i32 = 12;
/// A press this soon after a miss is another miss, so mashing fails. It is shorter than any beat.
const MISS_COOLDOWN_TICKS: i32 = 18;
pub const MAX_STREAK: i32 = 3;
/// The streak loses a step after this long without a dash: about a bar and a half.
pub const STREAK_STEP_TICKS: i32 = 192;

/// Advances the dash timers of [`FloorState::hero`], and handles a press of its dash button.
pub fn update_dash(floor: &mut FloorState, is_pressed: bool) {
    let streak = floor.get_streak();
    let hero = &mut floor.hero;
    hero.dash_ticks = (hero.dash_ticks - 1).max(0);
    hero.cooldown_ticks -= 1;
    if is_pressed {
        let is_on_beat = floor.rhythm.beat_offset.abs() < DASH_WINDOW_TICKS;
        let is_hit = is_on_beat && hero.cooldown_ticks <= 0;
        hero.cooldown_ticks = MISS_COOLDOWN_TICKS;
        if is_hit {
            (hero.dash_ticks, hero.cooldown_ticks) = (DASH_TICKS, DASH_TICKS);
            floor.streak_ticks = (streak + 1).min(MAX_STREAK) * STREAK_STEP_TICKS;
            floor.queue_effect(Effect::Dash);
        } else {
            floor.streak_ticks = 0;
            floor.queue_effect(Effect::Miss);
        }
    }
}
