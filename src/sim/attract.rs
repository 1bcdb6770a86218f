//! Attract mode: the fights that the autopilot plays behind the title.

use super::{FLOORS_PER_BIOME, Game, Group, Run, Screen, TICKS_PER_SECOND, screen, transitions};
use bytemuck::Zeroable;

/// The duration of the title's parade, and of each fight after it.
const SCENE_TICKS: i32 = 8 * TICKS_PER_SECOND;

/// Starts a new fight whenever the title has shown one scene for [`SCENE_TICKS`].
pub fn update_attract_mode(game: &mut Game) {
    if game.screen == Screen::Title && game.screen_age >= SCENE_TICKS {
        let random = &mut game.floor.random;
        let (biome_index, band) = (random.next_below(4), Group::Band.roll_kind(random));
        game.progress.save.seed = random.0;
        game.progress.run = Run { depth: 2 + FLOORS_PER_BIOME * biome_index, ..Run::zeroed() };
        transitions::take_band(game, band);
        game.floor.pending_packs = 40;
        game.floor.skip_waiting();
        screen::open_screen(game, Screen::Title);
    }
}
