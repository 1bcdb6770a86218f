//! Loading, resuming and rejecting saves.

use crate::harness::*;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::sim::{Button, Group, Kind, LAST_FLOOR, Relic, Save, Screen, TICKS_PER_SECOND};

/// A version 1 save with settings, a codex, upgrades, two relics and a run.
const VERSION_1: &[u8] = include_bytes!("version-1.save");
/// Written by the first release, whose bot reached floor 2 with a relic and four instruments.
const VERSION_1_FLOOR_2: &[u8] = include_bytes!("version-1-floor-2.save");

/// Loads `bytes`, and asserts that loading changes none of them.
#[track_caller]
fn load_save(bytes: &[u8]) -> Harness {
    let game = Harness::from_save(bytemuck::pod_read_unaligned(bytes), 0);
    assert_eq!(bytemuck::bytes_of(&game.progress.save), bytes, "the save after loading");
    game
}

fn get_effective_levels(game: &Harness) -> Vec<(Kind, i32)> {
    let levels = Kind::iter_items().map(|item| (item, game.progress.get_effective_level(item)));
    levels.filter(|&(_, level)| level > 0).collect()
}

/// Lets `bot` play an invulnerable hero until it enters floor `depth`.
#[track_caller]
fn play_to_floor(game: &mut Harness, bot: &mut Bot, depth: i32) {
    for _ in 0..600 * TICKS_PER_SECOND {
        game.make_invulnerable();
        let input = bot.next_input(game);
        game.update(input);
        if game.progress.run.depth == depth {
            return;
        }
    }
    panic!("expected floor {depth} within 10 minutes, found floor {}", game.progress.run.depth);
}

#[test]
fn version_1_save_loads_whole() {
    let game = load_save(VERSION_1);
    let (save, run) = (game.progress.save, game.progress.run);
    let settings = [save.sound_disabled, save.crt_disabled, save.shake_disabled, save.duet_enabled];
    assert_eq!(settings, [0, 1, 1, 0], "the settings");
    assert_eq!(
        [save.banked_gold, save.best_depth, save.unlocked_stair_count],
        [123, 8, 2],
        "the bank, the best floor and the stairs"
    );
    // An evolution shares the slot of its instrument.
    let discovered = Kind::iter_all()
        .filter(|&kind| save.discovered.get(kind) > 0 && !kind.is_in(Group::Evolution));
    assert_eq!(Vec::from_iter(discovered), [Kind::Lute, Kind::Crab, Kind::Dragon], "the codex");
    assert_eq!(
        (save.relic, run.relic),
        (Relic::new(Kind::Boots, 1), Relic::new(Kind::Power, 2)),
        "the relics"
    );
    assert_eq!([run.depth, run.health, run.gold], [5, 3, 46], "the floor, the health and the gold");
    assert_eq!(
        [run.level, run.experience, run.kill_count],
        [11, 17, 321],
        "the level, the experience and the kills"
    );
    let expected = [
        (Kind::Lute, 4),
        (Kind::Bell, 3),
        (Kind::Violin, 2),
        (Kind::Heart, 1),
        (Kind::Power, 6),
        (Kind::Magnet, 2),
    ];
    assert_eq!(get_effective_levels(&game), expected, "the effective levels");
}

#[test]
fn version_1_save_with_more_instruments_than_slots_keeps_them_all_and_plays_on() {
    let mut game = load_save(VERSION_1_FLOOR_2);
    game.press_button(Button::Confirm);
    let run = game.progress.run;
    assert_eq!(
        [run.depth, run.health, run.gold, run.kill_count],
        [2, 4, 30, 84],
        "the floor, the health, the gold and the kills"
    );
    assert_eq!(run.relic, Relic::new(Kind::Magnet, 2), "the relic");
    let band = [Kind::Lute, Kind::Drum, Kind::Bell, Kind::Maracas];
    let levels = band.into_iter().zip([1, 1, 1, 2]).chain([(Kind::Magnet, 2), (Kind::Tempo, 1)]);
    assert_eq!(get_effective_levels(&game), Vec::from_iter(levels), "the effective levels");

    game.steer_hero(RIGHT, 1);
    game.make_invulnerable();
    for instrument in band {
        game.wait_until(&format!("a strike of {instrument:?}"), TWO_BAR_TIMEOUT, |game| {
            game.progress.run.experience = 0;
            game.has_entity(instrument)
        });
    }
    play_to_floor(&mut game, &mut Bot::default(), 4);
    assert_eq!(game.get_band(), band, "the band");
    assert_in_range("the level", game.progress.run.level, run.level + 1..);
    assert_eq!(game.reopen().get_band(), band, "the band after reopening");
}

#[test]
fn corrupt_or_truncated_save_starts_new_game() {
    let mut game = Harness::at_title(0);
    let new_save = game.progress.save;
    let corrupt_saves = (0..VERSION_1.len() * 8).map(|bit_index| {
        let mut bytes = VERSION_1.to_vec();
        bytes[bit_index / 8] ^= 1 << (bit_index % 8);
        bytes
    });
    let truncated_saves = (0..VERSION_1.len()).map(|length| {
        let mut bytes = VERSION_1.to_vec();
        bytes[length..].fill(0);
        bytes
    });
    for bytes in corrupt_saves.chain(truncated_saves) {
        game.progress.save = bytemuck::pod_read_unaligned(&bytes);
        game.start(0, false);
        assert_eq!(game.progress.save, new_save, "the save that replaces an invalid one");
    }
}

#[test]
fn resumed_run_matches_uninterrupted_run() {
    for seed in 0..4 {
        let (mut original, mut bot) = (Harness::at_title(seed), Bot::default());
        play_to_floor(&mut original, &mut bot, 2);
        let mut resumed = Harness::from_save(original.progress.save, !seed);
        resumed.run_ticks(100 + 400 * seed as i32);
        // Only the phase of the pulse is not saved.
        resumed.tracker.position = original.tracker.position;
        // The press that dismisses the title is also the floor's first tick.
        resumed.press_button(Button::Confirm);
        original.run_ticks(1);
        for tick in 0..30 * TICKS_PER_SECOND {
            let input = bot.next_input(&original);
            original.update(input);
            resumed.update(input);
            if tick % 10 == 0 {
                assert_eq!(
                    resumed.get_checksum(),
                    original.get_checksum(),
                    "seed {seed}, tick {tick}"
                );
            }
        }
    }
}

#[test]
fn reopening_restores_no_health_keeps_no_floor_gold_and_undoes_no_death() {
    let mut game = Harness::on_floor(2, 0);
    let health = game.progress.run.health;
    game.progress.run.gold = 50;
    game.hit_hero();
    let run = game.reopen().progress.run;
    assert_eq!(
        [run.depth, run.health, run.gold],
        [2, health - 1, 0],
        "the floor, the health and the gold"
    );
    game.kill_hero();
    let progress = game.reopen().progress;
    assert_eq!([progress.run.depth, progress.save.banked_gold], [0, 25], "the floor and the bank");
}

#[test]
fn reopening_gives_lesser_of_health_at_floor_start_and_at_closing() {
    for entry_health in [2, 4] {
        let mut game = Harness::at_floor_start(2, 0);
        game.progress.run.health = entry_health;
        game.enter_floor(3);
        game.steer_hero(RIGHT, 2);
        (1..entry_health).for_each(|_| game.hit_hero());
        assert_eq!(game.reopen().progress.run.health, 1, "the health after the hits");
        game.set_effective_level(Kind::Heart, 1);
        game.kill_monster(Kind::Pumpkin);
        assert_in_range("the health after the boss", game.progress.run.health, entry_health + 1..);
        assert_eq!(game.reopen().progress.run.health, entry_health, "the health after the boss");
    }
}

#[test]
fn hero_healed_on_tick_of_lethal_hit_is_alive_in_save() {
    let mut game = Harness::on_floor(3, 0);
    game.progress.run.health = 1;
    game.find_first_mut(Kind::Pumpkin).remaining_ticks = 1;
    game.hit_hero();
    let max_health = game.progress.get_max_health();
    assert_eq!(game.progress.run.health, max_health, "the health after the boss");
    let reopened = game.reopen();
    assert_eq!(
        (reopened.screen, reopened.progress.run.health),
        (Screen::Play, max_health),
        "the screen and the health on reopening"
    );
}

#[test]
fn reopening_restores_no_health_of_ready_made_band() {
    let mut game = Harness::at_title(0);
    game.enter_floor(7);
    game.wait_for_screen(Screen::Bands);
    game.select_row(Kind::RockBand);
    let (health, band) = (game.progress.run.health, game.get_band());
    game.steer_hero(RIGHT, 2);
    game.hit_hero();
    let reopened = game.reopen();
    assert_eq!(
        (reopened.screen, reopened.progress.run.health),
        (Screen::Play, health - 1),
        "the screen and the health on reopening"
    );
    assert_eq!(reopened.get_band(), band, "the band on reopening");
}

#[test]
fn reopening_at_ending_continues_descent_and_banks_gold_once() {
    let mut game = Harness::on_floor(LAST_FLOOR, 0);
    game.set_effective_level(Kind::Bell, EVOLVED_LEVEL);
    game.progress.run.gold = 50;
    game.take_exit(Kind::Stair);
    let progress = game.reopen().progress;
    assert_eq!(
        [progress.run.depth, progress.get_effective_level(Kind::Bell)],
        [LAST_FLOOR + 1, EVOLVED_LEVEL],
        "the floor and the bell's level"
    );
    assert_eq!(
        [progress.run.gold, progress.save.banked_gold],
        [0, 50],
        "the carried and the banked gold"
    );
}

#[test]
fn reduced_motion_disables_shake_only_in_new_save() {
    let existing_save = Harness::at_title(0).progress.save;
    for (save, expected) in [(existing_save, true), (bytemuck::zeroed::<Save>(), false)] {
        let mut game = Harness::at_title(0);
        game.progress.save = save;
        game.start(0, true);
        assert_eq!(game.progress.save.is_switch_on(Kind::Shake), expected, "whether shake is on");
    }
}

#[test]
fn attract_mode_leaves_save_unchanged() {
    let mut game = load_save(VERSION_1);
    let (run, mut max_kill_count) = (game.progress.run, 0);
    for _ in 0..120 * TICKS_PER_SECOND {
        game.run_ticks(1);
        let save_bytes = bytemuck::bytes_of(&game.progress.save);
        assert_eq!(
            (game.screen, save_bytes),
            (Screen::Title, VERSION_1),
            "the screen and the save"
        );
        if game.is_attract_mode() {
            max_kill_count = max_kill_count.max(game.progress.run.kill_count);
        }
    }
    assert_in_range("the most kills in one fight", max_kill_count, 10..);
    game.press_button(Button::Confirm);
    assert_eq!((game.screen, game.progress.run), (Screen::Play, run), "the screen and the run");
}

#[test]
fn released_saves_have_no_beat_delay_and_keep_one_that_is_set() {
    for bytes in [VERSION_1, VERSION_1_FLOOR_2] {
        let mut game = load_save(bytes);
        assert_eq!(game.progress.save.get_beat_delay_ticks(), 0, "the delay of a released save");
        game.press_button(Button::Confirm);
        game.press_button(Button::Pause);
        (0..4).for_each(|_| game.select_row(Kind::Delay));
        let delay_ticks = game.reopen().progress.save.get_beat_delay_ticks();
        assert_eq!(delay_ticks, TICKS_PER_SECOND / 5, "the delay after four steps and a restart");
    }
}
