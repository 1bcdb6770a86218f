//! Attract mode: the fights that the autopilot plays behind the title.

use super::{Game, Group, Run, SECOND, Screen, cards, menu};
use bytemuck::Zeroable;

/// The duration of the title's parade, and of each fight after it.
const SCENE_TICKS: i32 = 8 * SECOND;

/// Starts a new fight whenever the title has shown one scene for [`SCENE_TICKS`].
pub fn update_attract_mode(game: &mut Game) {
    if game.screen == Screen::Title && game.screen_age >= SCENE_TICKS {
        let random = &mut game.floor.random;
        let (biome_index, band) = (random.next_below(4), Group::Band.roll_kind(random));
        game.progress.save.seed = random.0;
        game.progress.run = Run { depth: 2 + 3 * biome_index, ..Run::zeroed() };
        cards::take_band(game, band);
        game.floor.pending_packs = 40;
        game.floor.tick_count = 2;
        menu::open_screen(game, Screen::Title);
    }
}
