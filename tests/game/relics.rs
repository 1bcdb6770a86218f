//! The chest's offers, and the rule of each relic at each rarity.

use crate::harness::*;
use crate::instruments::{create_targets, play_one_note};
use std::collections::BTreeSet;
use thirteen_below::audio::has_note;
use thirteen_below::point::Point;
use thirteen_below::sim::{
    Button, Group, Kind, MAX_FUEL, MAX_LEVEL, Relic, STREAK_DAMAGE_PERCENT, Screen,
};

const RARITIES: [i32; 3] = [1, 2, 3];

/// The damage of `instrument` at the percentage that the card of `relic` states for `rarity`.
fn get_relic_damage(instrument: Kind, relic: Kind, rarity: i32) -> i32 {
    let mut progress = Harness::at_camp().progress;
    progress.chest_rarity = rarity;
    instrument.get_magnitude() * progress.get_scaled_magnitude(relic) / 100
}

/// Plays the drum at its maximum level for the second bar, with a dummy held on the hero, and
/// returns the damage dealt on each of its 16 steps.
fn record_bar_damage(game: &mut Harness, steer: Point) -> Vec<i32> {
    game.spawn_dummy(0, 0);
    game.set_effective_level(Kind::Drum, MAX_LEVEL);
    let mut damage_by_step = [0; 33];
    while game.tracker.get_step() < 32 {
        let hero_position = game.floor.hero.position;
        let dummy = game.find_first_mut(DUMMY);
        (dummy.position, dummy.health) = (hero_position, DUMMY_HEALTH);
        // The direction alternates, so that the hero stays in the open area.
        game.steer_hero(steer * (1 - game.floor.tick_count % 2 * 2), 1);
        let damage = DUMMY_HEALTH - game.find_first(DUMMY).health;
        damage_by_step[game.tracker.get_step() as usize] += damage;
    }
    damage_by_step[16..32].to_vec()
}

/// Asserts that at each rarity `relic` adds its stated damage on the steps for which `has_bonus`.
#[track_caller]
fn assert_bonus_steps(relic: Kind, steer: Point, fuel_burned: i32, has_bonus: fn(i32) -> bool) {
    for rarity in RARITIES {
        let mut game = Harness::in_open_area();
        (game.progress.run.relic, game.floor.fuel_burned) =
            (Relic::new(relic, rarity), fuel_burned);
        let bonus = get_relic_damage(Kind::Drum, relic, rarity);
        let expected = Vec::from_iter((0..16).map(|step| {
            i32::from(has_drum_note(step)) * Kind::Drum.get_magnitude()
                + i32::from(has_bonus(step)) * bonus
        }));
        let found = record_bar_damage(&mut game, steer);
        assert_eq!(found, expected, "damage by step with {relic:?} at rarity {rarity}");
    }
}

fn has_drum_note(step: i32) -> bool {
    has_note(Kind::Drum.get_part(), MAX_LEVEL, step)
}

/// Opens a chest and takes the relic in its last row.
fn take_relic(game: &mut Harness) -> Kind {
    game.open_chest();
    let relic = game.get_rows()[2];
    game.select_row(relic);
    relic
}

#[test]
fn echo_repeats_every_note_one_step_later() {
    assert_bonus_steps(Kind::Echo, RIGHT, 0, |step| has_drum_note(step + 15));
}

#[test]
fn echo_adds_exactly_stated_damage_for_every_instrument() {
    for instrument in Group::Instrument.iter_kinds() {
        let mut game = create_targets(&[(0, 0)]);
        game.progress.run.relic = Relic::new(Kind::Echo, 1);
        let expected = instrument.get_magnitude() + get_relic_damage(instrument, Kind::Echo, 1);
        assert_eq!(play_one_note(&mut game, instrument, 1), [expected], "{instrument:?}");
    }
}

#[test]
fn accent_strengthens_only_first_step_of_bar() {
    assert_bonus_steps(Kind::Accent, RIGHT, 0, |step| step == 0);
}

#[test]
fn fermata_strengthens_notes_only_while_hero_stands_still() {
    assert_bonus_steps(Kind::Fermata, Point::ZERO, 0, has_drum_note);
    assert_bonus_steps(Kind::Fermata, RIGHT, 0, |_| false);
}

#[test]
fn dusk_strengthens_notes_only_below_half_fuel() {
    assert_bonus_steps(Kind::Dusk, RIGHT, MAX_FUEL * 51 / 100, has_drum_note);
    assert_bonus_steps(Kind::Dusk, RIGHT, MAX_FUEL * 49 / 100, |_| false);
}

#[test]
fn choir_makes_only_lit_braziers_play_band() {
    for rarity in [0, 1, 2, 3] {
        let mut game = create_targets(&[(0, 0), (-90, 0), (90, 0)]);
        game.progress.run.relic = Relic::new(Kind::Choir, rarity);
        game.spawn_entity(Kind::Fire, -90, 0);
        game.spawn_entity(Kind::Brazier, 90, 0);
        let brazier_damage = rarity.min(1) * get_relic_damage(Kind::Drum, Kind::Choir, rarity);
        assert_eq!(
            play_one_note(&mut game, Kind::Drum, 1),
            [Kind::Drum.get_magnitude(), brazier_damage, 0],
            "damage at the hero, a lit brazier and an unlit one, at rarity {rarity}"
        );
    }
}

#[test]
fn flourish_multiplies_strike_of_dash() {
    let band = [Kind::Lute, Kind::Drum, Kind::Bell, Kind::Violin];
    for rarity in RARITIES {
        let mut game = Harness::in_open_area();
        game.progress.run.relic = Relic::new(Kind::Flourish, rarity);
        band.into_iter().for_each(|instrument| game.set_effective_level(instrument, 1));
        game.wait_for_beat();
        game.floor.entities.clear();
        game.press_dash();
        let flourish_damage = band.map(|instrument| game.find_first(instrument).damage);
        game.floor.entities.clear();
        game.press_dash();
        assert_eq!(game.floor.entities.get_count(), 0, "strikes spawned by a miss");

        // The dash has also started a streak, which applies to its own strikes.
        let expected = band.map(|instrument| {
            let damage =
                get_relic_damage(instrument, Kind::Flourish, rarity) + instrument.get_magnitude();
            damage * (100 + STREAK_DAMAGE_PERCENT) / 100
        });
        assert_eq!(flourish_damage, expected, "the damage of {band:?} at rarity {rarity}");
    }
}

#[test]
fn chests_offer_every_relic_and_each_grants_number_on_its_card() {
    let mut game = Harness::in_open_area();
    let mut taken_relics = BTreeSet::new();
    for _ in 0..150 {
        game.floor.entities.clear();
        game.open_chest();
        let relic = game.get_rows()[2];
        let card_number = game.progress.get_scaled_magnitude(relic);
        game.select_row(relic);
        assert_eq!(game.progress.get_bonus(relic), card_number, "the bonus of {relic:?}");
        taken_relics.insert(relic);
    }
    let charms = Group::Charm.iter_kinds().filter(|charm| charm.is_upgradable());
    assert_eq!(
        taken_relics,
        Group::RuleRelic.iter_kinds().chain(charms).collect(),
        "the relics offered"
    );
}

#[test]
fn default_row_of_chest_keeps_worn_relic_and_gives_stated_gold() {
    for (rarity, expected_row) in [(3, Kind::Keep), (0, Kind::Purse)] {
        let mut game = Harness::on_cleared_floor(1, 0);
        let worn_relic = Relic::new(Kind::Power, rarity);
        game.progress.run.relic = worn_relic;
        game.open_chest();
        assert_eq!(game.menu.get_highlighted_row(), expected_row, "the first row");
        let card_number = game.progress.get_scaled_magnitude(expected_row);
        game.floor.entities.clear();
        game.confirm_screen();
        let run = game.progress.run;
        assert_eq!(
            (game.screen, run.relic, run.gold),
            (Screen::Play, worn_relic, card_number),
            "the screen, the relic and the gold"
        );
    }
}

#[test]
fn chest_cannot_be_dismissed_without_choice() {
    let mut game = Harness::on_cleared_floor(1, 0);
    game.open_chest();
    game.run_ticks(TWO_BAR_TIMEOUT);
    game.press_button(Button::Pause);
    assert_eq!(game.screen, Screen::Cards, "the screen at a chest");
}

#[test]
fn replacing_heart_relic_removes_its_health() {
    let mut game = Harness::in_open_area();
    let base_health = game.progress.run.health;
    game.wait_until("a relic other than Heart", 20, |game| {
        game.progress.run.relic = Relic::new(Kind::Heart, 3);
        game.progress.run.health = game.progress.get_max_health();
        take_relic(game) != Kind::Heart
    });
    assert_eq!(game.progress.run.health, base_health, "the health without the relic");
}

#[test]
fn relic_is_kept_only_by_going_home() {
    let mut game = Harness::on_cleared_floor(1, 0);
    let lost_relic = take_relic(&mut game);
    game.kill_hero();
    game.confirm_screen();
    assert_eq!(
        game.progress.get_effective_level(lost_relic),
        0,
        "the level of {lost_relic:?} after death"
    );

    game.select_row(Kind::NewRun);
    game.steer_hero(RIGHT, 2);
    take_relic(&mut game);
    let kept_relic = game.progress.run.relic;
    game.take_exit(Kind::Home);
    game.take_exit(Kind::Stair);
    game.steer_hero(RIGHT, 2);
    game.kill_hero();
    game.confirm_screen();
    assert_eq!(game.progress.run.relic, kept_relic, "the relic of the next run");
}

#[test]
fn every_rule_relic_survives_reopening() {
    for relic in Group::RuleRelic.iter_kinds() {
        let mut game = Harness::on_floor(1, 0);
        game.progress.run.relic = Relic::new(relic, 2);
        game.take_exit(Kind::Stair);
        assert_eq!(game.reopen().progress.get_effective_level(relic), 2, "the level of {relic:?}");
    }
}

#[test]
fn rarity_rises_with_depth() {
    let [shallow, deep] = [1, 12].map(|depth| {
        let mut game = Harness::on_cleared_floor(depth, 0);
        BTreeSet::from_iter((0..60).map(|_| {
            take_relic(&mut game);
            game.progress.run.relic.rarity
        }))
    });
    assert_eq!((shallow, deep), ([1, 2].into(), [2, 3].into()), "the rarities by depth");
}

#[test]
fn note_of_keys_hits_once_while_full_band_echoes() {
    let mut game = Harness::in_open_area();
    for instrument in [Kind::Lute, Kind::Drum, Kind::Maracas, Kind::Horn] {
        game.set_effective_level(instrument, MAX_LEVEL);
    }
    game.progress.run.relic = Relic::new(Kind::Echo, 3);
    let position = game.spawn_dummy(150, 0).position;
    game.spawn_at(Kind::Keys, position);
    for _ in 0..Kind::Keys.get_lifetime_ticks() {
        game.reset_monster_positions();
        game.run_ticks(1);
    }
    let damage = DUMMY_HEALTH - game.find_first(DUMMY).health;
    assert_eq!(damage, Kind::Keys.get_magnitude(), "the damage of one note");
}
