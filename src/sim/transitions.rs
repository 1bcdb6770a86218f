//! Changes of floor and screen that result from play.

use super::events::emit_event;
use super::screen::open_screen;
use super::systems::pickups::collect_item;
use super::{Entity, FLOORS_PER_BIOME, Game, Kind, LAST_FLOOR, Random, Run, Screen, generation};
use crate::audio::{Effect, Song};
use bytemuck::{Zeroable, write_zeroes};

/// Generates the floor at `depth`, or camp at 0, from the save's seed, and saves the run.
pub fn enter_floor(game: &mut Game, depth: i32) {
    let Game { floor, progress, tracker, .. } = game;
    if depth == 0 || progress.run.depth == 0 {
        progress.run = Run::zeroed();
        progress.run.relic = progress.save.relic;
        progress.run.health = progress.get_max_health();
    }
    progress.run.depth = depth;
    emit_event!(Floor { depth });
    if depth == 1 {
        progress.run.levels.set(Kind::Lute, 1);
    }
    progress.chest_rarity = 0;
    progress.save.run = progress.run;
    progress.save.best_depth = progress.save.best_depth.max(depth);
    write_zeroes(floor);
    floor.random = Random(progress.save.seed);
    floor.entry_health = progress.run.health;
    generation::generate_floor(floor, progress);
    tracker.start_song(if depth == 0 { Song::Camp } else { progress.run.get_biome().song });
    open_screen(game, Screen::Play);
}

/// Continues the saved run, `extra_depth` floors further down.
pub fn resume_run(game: &mut Game, extra_depth: i32) {
    game.progress.run = game.progress.save.run;
    enter_floor(game, game.progress.run.depth + extra_depth);
}

/// Grants the instruments of `band` and roughly the levels of a run that started on floor 1.
pub fn take_band(game: &mut Game, band: Kind) {
    let band_size = game.get_band_capacity();
    let Game { floor, progress, .. } = game;
    for _ in 0..progress.run.get_biome_index() + 1 {
        for member_index in 0..band_size {
            collect_item(floor, progress, band.get_band_member(member_index));
        }
        collect_item(floor, progress, Kind::Power);
        collect_item(floor, progress, Kind::Heart);
        progress.run.level += band_size + 2;
    }
    // Re-entering saves the band, so that reloading cannot restore lost health.
    enter_floor(game, game.progress.run.depth);
}

/// Ends a tick of play. `used_fixture` is the entity index of the fixture that a hero activated, if any.
pub fn apply_transitions(game: &mut Game, used_fixture: Option<usize>) {
    let run = &mut game.progress.run;
    // Reloading restarts the floor, so it may neither restore lost health nor keep gained health.
    game.progress.save.run.health = run.health.min(game.floor.entry_health);
    if run.health <= 0 {
        game.tracker.play_effect(Effect::Threat);
        emit_event!(Death);
        // Half the gold is lost, but every death pays for an upgrade.
        let shortfall = game.progress.get_upgrade_price() - game.progress.save.banked_gold;
        game.progress.run.gold = (game.progress.run.gold / 2).max(shortfall);
        game.progress.bank_gold(0);
        open_screen(game, Screen::Dead);
    } else if let Some(fixture) = used_fixture {
        use_fixture(game, fixture);
    } else if run.depth > 0 && !run.has_band() {
        open_screen(game, Screen::Bands);
    } else if game.floor.is_celebrating {
        // The cards wait for the fireworks.
    } else if game.progress.chest_rarity > 0 {
        open_screen(game, Screen::Cards);
    } else if run.experience >= run.get_required_experience() {
        run.experience -= run.get_required_experience();
        run.level += 1;
        open_screen(game, Screen::Cards);
    }
}

fn use_fixture(game: &mut Game, index: usize) {
    let Entity { kind, destination_depth, .. } = game.floor.entities[index];
    match kind {
        Kind::Shop => open_screen(game, Screen::Shop),
        Kind::Codex => open_screen(game, Screen::Codex),
        _ => take_exit(game, kind, destination_depth),
    }
}

/// Leaves the floor by a stair or by the house, for `destination_depth`.
pub fn take_exit(game: &mut Game, exit: Kind, destination_depth: i32) {
    let progress = &mut game.progress;
    game.tracker.play_effect(Effect::Stair);
    progress.save.seed = game.floor.random.0;
    if progress.run.depth < FLOORS_PER_BIOME {
        progress.run.health = progress.get_max_health();
    }
    if progress.run.depth == LAST_FLOOR || exit == Kind::Home {
        progress.save.relic = progress.run.relic;
        progress.bank_gold(destination_depth);
    }
    if progress.run.depth == LAST_FLOOR {
        game.floor.fuel_burned = 0;
        open_screen(game, Screen::Won);
    } else {
        enter_floor(game, destination_depth);
    }
}
