//! The number on each card, against the simulation at every level.

use crate::harness::*;
use crate::instruments::{create_targets, play_one_note};
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{Group, Kind, MAX_LEVEL, MAX_UPGRADE_LEVEL, TICKS_PER_SECOND};

/// Cards, the stall and the rarest relic together.
const MAX_RANK: i32 = MAX_LEVEL + MAX_UPGRADE_LEVEL + 3;

/// Asserts that each level of `charm` up to `max_level` changes `measure` by the percentage on its
/// card, times `sign`. Rounding may cost half a point per level.
#[track_caller]
fn assert_percent_per_rank(
    charm: Kind,
    sign: i32,
    max_level: i32,
    create_game: fn() -> Harness,
    measure: fn(&mut Harness) -> i32,
) {
    let measure_at = |level| {
        let mut game = create_game();
        game.set_effective_level(charm, level);
        f64::from(measure(&mut game))
    };
    let baseline = measure_at(0);
    for level in 1..=max_level {
        let expected = f64::from(sign * level * charm.get_bonus_per_level());
        let tolerance = 0.5 * f64::from(level).max(2.0);
        assert_in_range(
            &format!("the percentage of {charm:?} at level {level}"),
            100.0 * (measure_at(level) / baseline - 1.0),
            expected - tolerance..=expected + tolerance,
        );
    }
}

#[test]
fn upgrade_gives_same_bonus_as_card() {
    for charm in Group::Charm.iter_kinds().filter(|charm| charm.is_upgradable()) {
        let mut progress = Harness::at_camp().progress;
        progress.run.levels.set(charm, 1);
        progress.save.upgrades.set(charm, MAX_UPGRADE_LEVEL);
        let bonus = charm.get_bonus_per_level();
        let expected = bonus + MAX_UPGRADE_LEVEL * bonus;
        assert_eq!(progress.get_bonus(charm), expected, "the bonus of {charm:?}");
    }
}

#[test]
fn strike_deals_damage_on_its_card_at_every_level_and_rank_of_power() {
    for strike in Group::Instrument.iter_kinds().chain(Group::Evolution.iter_kinds()) {
        for power_rank in 0..=MAX_RANK {
            let is_evolution = strike.is_in(Group::Evolution);
            let level = if is_evolution { EVOLVED_LEVEL } else { 1 + power_rank % MAX_LEVEL };
            let mut game = create_targets(&[(0, 0)]);
            game.set_effective_level(Kind::Power, power_rank);
            let card_number = game.progress.get_scaled_magnitude(strike);
            let context = format!("{strike:?} at level {level} with Power {power_rank}");
            let found = play_one_note(&mut game, get_instrument(strike), level);
            assert_eq!(found, [card_number], "the damage of {context}");
            let percent = 100 + power_rank * Kind::Power.get_bonus_per_level();
            let unrounded = percent * strike.get_magnitude();
            assert_eq!(100 * card_number, unrounded, "100 times the damage of {context}");
        }
    }
}

#[test]
fn boots_add_stated_speed() {
    assert_percent_per_rank(Kind::Boots, 1, MAX_RANK, Harness::in_open_area, |game| {
        let start = game.floor.hero.position;
        game.steer_hero(RIGHT, TICKS_PER_SECOND);
        (game.floor.hero.position - start).x()
    });
}

#[test]
fn magnet_adds_stated_pickup_radius() {
    assert_percent_per_rank(Kind::Magnet, 1, MAX_RANK, Harness::in_open_area, |game| {
        let distances: Vec<_> = (10 * PIXEL..160 * PIXEL).collect();
        let attracted_count = distances.partition_point(|&distance| {
            game.floor.entities.clear();
            let position = game.floor.hero.position + Point::new(distance, 0);
            game.spawn_entity(Kind::Ember, 0, 0).position = position;
            game.run_ticks(1);
            game.find_first(Kind::Ember).position != position
        });
        distances[attracted_count]
    });
}

#[test]
fn lantern_saves_stated_fuel() {
    let create_game = || Harness::on_cleared_floor(2, 0);
    assert_percent_per_rank(Kind::Lantern, -1, MAX_RANK, create_game, |game| {
        game.run_ticks(TICKS_PER_SECOND);
        game.floor.fuel_burned
    });
}

#[test]
fn tempo_adds_stated_rate_to_monster_attacks() {
    assert_percent_per_rank(Kind::Tempo, 1, MAX_LEVEL, Harness::in_open_area, |game| {
        game.make_invulnerable();
        game.spawn_entity(Kind::Snail, 60, 0);
        let attack_ticks: Vec<_> = (0..60 * TICKS_PER_SECOND)
            .filter(|_| {
                let was_winding_up = game.find_first(Kind::Snail).is_winding_up;
                game.run_ticks(1);
                was_winding_up && !game.find_first(Kind::Snail).is_winding_up
            })
            .collect();
        // The rate over whole repetitions of the snail's pattern.
        let attack_count = 8 * Kind::Snail.get_attack_beats().count_ones() as usize;
        10_000_000 / (attack_ticks[attack_count] - attack_ticks[0])
    });
}

#[test]
fn each_heart_card_adds_stated_health_immediately() {
    let mut game = Harness::on_cleared_floor(1, 0);
    let base_health = game.progress.run.health;
    for level in 1..=MAX_LEVEL {
        game.progress.run.levels.0.fill(EVOLVED_LEVEL as i8);
        game.progress.run.levels.set(Kind::Heart, level - 1);
        game.trigger_level_up();
        game.select_row(Kind::Heart);
        let expected = base_health + level * Kind::Heart.get_bonus_per_level();
        assert_eq!(
            [game.progress.run.health, game.progress.get_max_health()],
            [expected; 2],
            "the health and its maximum"
        );
    }
}
