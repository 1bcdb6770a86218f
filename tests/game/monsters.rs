//! The movement, attack and drop of each monster.

use crate::harness::*;
use thirteen_below::devtools::scene::{self, CrowdShape};
use thirteen_below::glyphs::Color;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{
    BIOMES, Group, INVULNERABILITY_TICKS, Kind, MAX_FUEL, Movement, Random, Role, TICKS_PER_SECOND,
    TILE,
};

/// An open area with one `kind`, 60 pixels to the right of an invulnerable hero.
fn create_encounter(kind: Kind) -> Harness {
    let mut game = Harness::in_open_area();
    game.make_invulnerable();
    game.spawn_entity(kind, 60, 0);
    game
}

#[track_caller]
fn wait_for_wind_up(game: &mut Harness, kind: Kind) {
    game.wait_until(&format!("a wind-up of {kind:?}"), 2 * TWO_BAR_TIMEOUT, |game| {
        game.find_first(kind).is_winding_up
    });
}

#[test]
fn every_monster_has_stated_health_and_belongs_to_biome() {
    for kind in Group::Monster.iter_kinds().chain(Group::Boss.iter_kinds()) {
        assert_eq!(
            create_encounter(kind).find_first(kind).health,
            kind.get_magnitude(),
            "{kind:?}"
        );
        let has_biome =
            BIOMES.iter().any(|biome| biome.monsters.contains(&kind) || biome.boss == kind);
        assert_eq!(has_biome, kind != Kind::Hunter, "whether {kind:?} has a biome");
    }
}

#[test]
fn first_floor_has_monster_that_attacks_on_beat() {
    let game = Harness::at_floor_start(1, 0);
    let kinds: Vec<_> = game.iter_monsters().map(|monster| monster.kind).collect();
    assert!(
        kinds.iter().any(|kind| kind.get_attack_beats() != 0),
        "expected a monster with attack beats, found {kinds:?}"
    );
}

#[test]
fn contact_costs_one_heart_then_grants_invulnerability() {
    let mut game = Harness::in_open_area();
    let health = game.progress.run.health;
    game.spawn_entity(DUMMY, 60, 0).health = DUMMY_HEALTH;
    game.wait_until("a hit", 10 * TICKS_PER_SECOND, |game| game.progress.run.health == health - 1);
    let tick_count = game.wait_until("a second hit", 2 * INVULNERABILITY_TICKS, |game| {
        game.find_first_mut(DUMMY).position = game.floor.hero.position;
        game.progress.run.health == health - 2
    });
    assert_eq!(tick_count, INVULNERABILITY_TICKS, "the ticks between two hits");
}

#[test]
fn every_hit_on_hero_knocks_monsters_back() {
    let mut game = Harness::in_open_area();
    game.progress.run.health = 10;
    game.spawn_entity(DUMMY, 20, 0).health = DUMMY_HEALTH;
    for hit_count in 1..=3 {
        game.wait_until("a hit", 10 * TICKS_PER_SECOND, |game| {
            game.progress.run.health == 10 - hit_count
        });
        game.run_ticks(20);
        let distance = game.get_distance(game.find_first(DUMMY).position);
        assert_in_range(&format!("the distance after hit {hit_count}"), distance, 11..);
    }
}

#[test]
fn dying_monster_does_no_damage() {
    let mut game = Harness::in_open_area();
    let monster = game.spawn_entity(Kind::Skull, 9, 0);
    (monster.health, monster.velocity) = (1, Point::new(-4 * PIXEL, 0));
    game.spawn_entity(Kind::Bell, 0, 0);
    game.run_ticks(TICKS_PER_SECOND);
    let found = (game.has_entity(Kind::Skull), game.progress.run.health);
    assert_eq!(found, (false, game.progress.get_max_health()), "the sleep and the hero's health");
}

#[test]
fn bat_weaves_as_it_approaches() {
    let mut game = create_encounter(Kind::Bat);
    let mut max_deviation = 0;
    game.wait_until("contact", 10 * TICKS_PER_SECOND, |game| {
        let position = game.find_first(Kind::Bat).position;
        max_deviation = max_deviation.max((position - game.floor.hero.position).y().abs());
        game.get_distance(position) < 6
    });
    assert_in_range("the sideways deviation", max_deviation, 3 * PIXEL..);
}

#[test]
fn ghost_crosses_walls_and_skull_walks_around_them() {
    for (kind, expected) in [(Kind::Ghost, true), (Kind::Skull, false)] {
        let mut floors = (0..).map(|seed| Harness::on_cleared_floor(1, seed));
        let has_wall_midway = |game: &Harness| {
            let offset = game.find_first(Kind::Brazier).position - game.floor.hero.position;
            game.floor.tiles.is_wall(game.floor.hero.position + offset.scale_by(1, 2))
        };
        let mut game = floors.find(has_wall_midway).unwrap();
        game.make_invulnerable();
        game.set_effective_level(Kind::Lute, 0);
        game.spawn_entity(kind, 0, 0).position = game.find_first(Kind::Brazier).position;
        let mut has_entered_wall = false;
        game.wait_until(&format!("the arrival of {kind:?}"), 30 * TICKS_PER_SECOND, |game| {
            let position = game.find_first(kind).position;
            has_entered_wall |= game.floor.tiles.is_wall(position);
            game.get_distance(position) < 16
        });
        assert_eq!(has_entered_wall, expected, "whether {kind:?} entered a wall");
    }
}

/// Asserts that a single `kind`, placed anywhere on floor `depth`, reaches a stationary hero.
fn assert_lone_monster_arrives(kind: Kind, depth: i32, seed_count: u32) {
    let mut game = Harness::at_floor_start(depth, 0);
    for seed in 0..seed_count {
        game.progress.save.seed = seed.wrapping_mul(0x2545_f491) as i32;
        scene::enter_floor(&mut game, depth, [(Kind::Lute, 0)]);
        game.floor.entities.clear();
        game.floor.pending_packs = 0;
        game.make_invulnerable();
        scene::spawn_crowd(&mut game, &[kind], 1, CrowdShape::Spread, &mut Random(seed as i32));
        let expectation = format!("the arrival of {kind:?} on floor {depth}, seed {seed}");
        game.wait_until(&expectation, 180 * TICKS_PER_SECOND, |game| {
            game.floor.fuel_burned = 0;
            game.get_distance(game.floor.entities[0].position) < 16
        });
    }
}

#[test]
fn lone_frog_always_reaches_hero() {
    assert_lone_monster_arrives(Kind::Frog, 5, 300);
}

#[test]
fn lone_skull_and_crab_always_reach_hero() {
    assert_lone_monster_arrives(Kind::Skull, 2, 100);
    assert_lone_monster_arrives(Kind::Crab, 8, 100);
}

#[test]
fn lunge_follows_stationary_wind_up_and_keeps_its_aim() {
    let mut tested_kinds = Vec::new();
    for kind in Group::Monster.iter_kinds().filter(|kind| kind.get_lunge_speed() > 0) {
        let mut game = create_encounter(kind);
        game.wait_until("a wind-up", TWO_BAR_TIMEOUT, |game| {
            game.reset_monster_positions();
            game.find_first(kind).is_winding_up
        });
        let start = game.find_first(kind).position;
        game.steer_hero(DOWN, 20);
        assert_eq!(game.find_first(kind).position, start, "{kind:?} during its wind-up");
        game.wait_until("a lunge", TICKS_PER_SECOND, |game| !game.find_first(kind).is_winding_up);
        assert_eq!(game.find_first(kind).velocity.y(), 0, "the sideways velocity of {kind:?}");
        game.run_ticks(20);
        let distance = (game.find_first(kind).position - start).get_length();
        assert_in_range(&format!("the lunge of {kind:?}"), distance, 10 * kind.get_lunge_speed()..);
        tested_kinds.push(kind);
    }
    assert!(tested_kinds.len() > 1, "expected several monsters that lunge, found {tested_kinds:?}");
}

#[test]
fn ranged_attack_comes_one_beat_after_wind_up() {
    for kind in Group::Monster.iter_kinds().filter(|kind| kind.get_attack(0) != Kind::Nothing) {
        let (mut game, attack) = (create_encounter(kind), kind.get_attack(0));
        wait_for_wind_up(&mut game, kind);
        let step = game.tracker.get_step();
        game.wait_until(&format!("{attack:?}"), TICKS_PER_SECOND, |game| game.has_entity(attack));
        assert_eq!((step % 4, game.tracker.get_step()), (0, step + 4), "the steps of {kind:?}");
        assert_eq!(game.find_all(attack).len() as i32, attack.get_count(), "{attack:?}");
        let survives = kind.get_movement() != Movement::Fuse;
        assert_eq!(game.has_entity(kind), survives, "whether {kind:?} survives its attack");
    }
}

#[test]
fn projectile_damages_hero_and_is_attributed_to_its_monster() {
    let mut game = create_encounter(Kind::Shroom);
    game.floor.invulnerable_until = 0;
    game.wait_until("a hit", 2 * TWO_BAR_TIMEOUT, |game| {
        game.reset_monster_positions();
        game.progress.run.health < game.progress.get_max_health()
    });
    assert_eq!(game.floor.last_damage_source, Kind::Shroom, "the killer");
}

#[test]
fn wall_stops_projectile() {
    let mut game = Harness::at_camp();
    let position = game.floor.hero.position + Point::new(TILE, 0);
    game.spawn_from(Kind::Spore, position, RIGHT);
    let timeout_ticks = 3 * TILE / Kind::Spore.get_speed();
    assert_in_range("the lifetime", Kind::Spore.get_lifetime_ticks(), timeout_ticks + 2..);
    game.wait_until("the spore's removal", timeout_ticks, |game| !game.has_entity(Kind::Spore));
}

#[test]
fn only_projectiles_and_recoil_use_hurt_color() {
    for kind in Kind::iter_all() {
        let is_danger = kind.get_role() == Role::Projectile || kind == Kind::Recoil;
        assert_eq!(kind.get_color() == Color::HURT, is_danger, "whether {kind:?} is HURT");
    }
}

#[test]
fn imp_flees_nearby_hero() {
    let mut game = Harness::in_open_area();
    game.make_invulnerable();
    game.spawn_entity(Kind::Imp, 20, 0);
    game.run_ticks(4 * TICKS_PER_SECOND);
    assert_in_range("the distance", game.get_distance(game.find_first(Kind::Imp).position), 38..);
}

#[test]
fn snail_leaves_stationary_fire() {
    let mut game = create_encounter(Kind::Snail);
    game.wait_until("fire", TWO_BAR_TIMEOUT, |game| game.has_entity(Kind::Scorch));
    let position = game.find_first(Kind::Scorch).position;
    game.run_ticks(Kind::Scorch.get_lifetime_ticks() / 2);
    assert_eq!(game.find_first(Kind::Scorch).position, position, "the trail's position");
    assert_ne!(game.find_first(Kind::Snail).position, position, "the snail's position");
}

#[test]
fn slime_splits_on_death() {
    let mut game = create_encounter(Kind::Slime);
    game.kill_monster(Kind::Slime);
    assert_eq!(
        game.find_all(Kind::Blob).len() as i32,
        Kind::Blob.get_count(),
        "the number of blobs"
    );
}

#[test]
fn death_inside_wall_moves_pickups_to_hero_but_not_monsters() {
    let mut game = Harness::at_camp();
    let wall_position = game.get_position(-100, 0);
    assert!(game.floor.tiles.is_wall(wall_position), "expected a wall, found ground");
    let slime = game.spawn_entity(Kind::Slime, -100, 0);
    (slime.is_elite, slime.remaining_ticks) = (true, 1);
    game.run_ticks(1);
    let positions = [Kind::Coins, Kind::Blob].map(|kind| game.find_first(kind).position);
    assert_eq!(positions, [game.floor.hero.position, wall_position], "the positions of the drops");
}

#[test]
fn monster_spawned_inside_wall_reaches_hero() {
    for kind in Group::Monster.iter_kinds() {
        let mut game = Harness::at_camp();
        game.make_invulnerable();
        let position = game.spawn_entity(kind, -120, 50).position;
        assert!(game.floor.tiles.is_wall(position), "expected a wall, found ground");
        game.wait_until(&format!("the arrival of {kind:?}"), 60 * TICKS_PER_SECOND, |game| {
            game.find_first(kind).is_lit
        });
    }
}

#[test]
fn moth_drains_fuel_and_not_health() {
    let mut game = create_encounter(Kind::Moth);
    game.floor.invulnerable_until = 0;
    game.wait_until("a loss of fuel", 20 * TICKS_PER_SECOND, |game| game.floor.get_fuel(100) < 90);
    assert_eq!(
        game.progress.run.health,
        game.progress.get_max_health(),
        "the health after contact"
    );
}

#[test]
fn unlimited_monsters_drop_fuel_but_no_experience() {
    for kind in [Kind::Hunter, Kind::Minion, Kind::Brood, Kind::Sprout, Kind::Skull] {
        let mut game = create_encounter(kind);
        game.kill_monster(kind);
        game.floor.fuel_burned = MAX_FUEL / 2;
        game.move_hero_to(kind.get_drop());
        game.run_ticks(TICKS_PER_SECOND);
        assert_in_range("the fuel burned", game.floor.fuel_burned, ..MAX_FUEL / 2);
        let gave_experience = game.progress.run.experience > 0;
        assert_eq!(gave_experience, kind == Kind::Skull, "whether {kind:?} gave experience");
    }
}

#[test]
fn elite_drops_gold() {
    let mut game = create_encounter(Kind::Skull);
    game.find_first_mut(Kind::Skull).is_elite = true;
    game.kill_monster(Kind::Skull);
    assert_eq!(
        game.find_all(Kind::Coins).len() as i32,
        Kind::Coins.get_count(),
        "the number of coins"
    );
}
