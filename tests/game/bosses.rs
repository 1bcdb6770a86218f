//! The stages, the special rule and the reward of each boss.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::audio::Song;
use thirteen_below::point::Point;
use thirteen_below::sim::content::Trait;
use thirteen_below::sim::{
    BOSS_DEATH_TICKS, Entity, Group, Kind, LAST_FLOOR, MAX_FUEL, MAX_LEVEL, Screen,
    TICKS_PER_SECOND,
};

const STAGES: [i32; 3] = [1, 2, 3];
const FAR_DISTANCE: i32 = 60;
const CLOSE_DISTANCE: i32 = 30;

/// An open area with `boss` in the middle of `stage`, `distance` pixels from an invulnerable hero.
fn create_fight(boss: Kind, stage: i32, distance: i32) -> Harness {
    let mut game = Harness::in_open_area();
    game.restart_song(Song::Graves);
    game.make_invulnerable();
    game.floor.remaining_objectives = 1;
    let entity = game.spawn_entity(boss, distance, 0);
    (entity.max_health, entity.health) = (DUMMY_HEALTH, DUMMY_HEALTH * (7 - 2 * stage) / 6);
    game.run_ticks(1);
    game
}

/// Leaves only `boss`, at its spawn position, and returns it.
fn isolate_boss(game: &mut Harness, boss: Kind) -> Entity {
    game.reset_monster_positions();
    let entity = game.find_first(boss);
    game.floor.entities.clear();
    *game.floor.entities.allocate_entity() = entity;
    entity
}

/// Holds the boss in place for eight bars, and calls `on_attack` with each kind that it spawns.
fn observe_attacks(game: &mut Harness, boss: Kind, mut on_attack: impl FnMut(&Harness, Kind)) {
    while game.tracker.get_step() < 8 * 16 {
        let entity = isolate_boss(game, boss);
        game.run_ticks(1);
        if let Some(attack) = game.floor.entities.iter().nth(1) {
            let found = (entity.is_winding_up, game.floor.rhythm.get_starting_beat().is_some());
            assert_eq!(found, (true, true), "wind-up and beat before {:?}", attack.kind);
            on_attack(game, attack.kind);
        }
    }
}

/// The stages of `boss` that have `rule`.
fn find_stages(boss: Kind, rule: Trait) -> Vec<i32> {
    let stages: Vec<_> =
        STAGES.into_iter().filter(|stage| boss.get_stage(stage - 1).has_trait(rule)).collect();
    assert_ne!(stages, [], "the stages of {boss:?} with {rule:?}");
    stages
}

#[test]
fn stage_changes_at_each_third_of_health_and_is_announced() {
    for boss in Group::Boss.iter_kinds() {
        let mut game = create_fight(boss, 1, FAR_DISTANCE);
        game.find_first_mut(boss).max_health = 300;
        for (health, stage, is_new_stage) in
            [(201, 1, false), (200, 2, true), (101, 2, false), (100, 3, true), (1, 3, false)]
        {
            game.find_first_mut(boss).health = health;
            game.floor.notification.kind = Kind::Nothing;
            game.run_ticks(1);
            let floor = &game.floor;
            assert_eq!(
                (floor.boss_stage, floor.boss_script, floor.notification.kind == Kind::NextStage),
                (stage, boss.get_stage(stage - 1), is_new_stage),
                "stage, script and announcement of {boss:?} at {health} of 300 health"
            );
        }
    }
}

#[test]
fn each_stage_alternates_two_attacks_by_bar_and_has_one_for_close_range() {
    for boss in Group::Boss.iter_kinds() {
        for stage in STAGES {
            let script = boss.get_stage(stage - 1);
            for distance in [FAR_DISTANCE, CLOSE_DISTANCE] {
                let mut attack_count = 0;
                observe_attacks(&mut create_fight(boss, stage, distance), boss, |game, attack| {
                    let bar_parity = game.tracker.get_step() / 16 % 2;
                    let attack_index = if distance == CLOSE_DISTANCE { 2 } else { bar_parity };
                    assert_eq!(attack, script.get_attack(attack_index), "{script:?} at {distance}");
                    attack_count += 1;
                });
                // The first beat can only wind up.
                let expected = 4 * script.get_attack_beats().count_ones();
                let label = format!("the attacks of {script:?} in eight bars");
                assert_in_range(&label, attack_count, expected - 1..=expected);
            }
        }
    }
}

#[test]
fn no_two_stages_have_same_script() {
    let scripts = Group::Boss.iter_kinds().flat_map(|boss| STAGES.map(|n| boss.get_stage(n - 1)));
    let mut seen = BTreeSet::new();
    for script in scripts {
        let behavior = (script.get_attack_beats(), [0, 1, 2].map(|index| script.get_attack(index)));
        assert!(
            seen.insert(behavior),
            "expected {script:?} to be unique, found a copy: {behavior:?}"
        );
    }
}

#[test]
fn music_differs_in_each_stage() {
    let boss = Kind::Pumpkin;
    let music = STAGES.map(|stage| {
        let mut game = create_fight(boss, stage, FAR_DISTANCE);
        let start_count = game.tracker.note_count;
        game.run_ticks(4 * TICKS_PER_SECOND);
        Vec::from_iter(
            game.get_notes_since(start_count).iter().map(|note| (note.timbre, note.pitch)),
        )
    });
    assert_eq!(BTreeSet::from(music).len(), STAGES.len(), "distinct note sequences");
}

#[test]
fn hero_outruns_every_stage_at_any_depth_and_phase() {
    for boss in Group::Boss.iter_kinds() {
        for stage in STAGES {
            let mut game = create_fight(boss, stage, FAR_DISTANCE);
            // The deepest floor and the highest phase give a pack its largest speed bonus.
            game.progress.run.depth = LAST_FLOOR;
            game.set_effective_level(Kind::Lute, 0);
            game.set_effective_level(Kind::Tempo, MAX_LEVEL);
            game.find_first_mut(boss).phase = 255;
            let (script, tick_count) = (boss.get_stage(stage - 1), 15 * TICKS_PER_SECOND);
            let mut total_distance = 0;
            for _ in 0..tick_count {
                let entity = game.find_first_mut(boss);
                entity.position = entity.origin;
                let is_walking = entity.velocity == Point::ZERO;
                game.run_ticks(1);
                let entity = game.find_first(boss);
                let distance = (entity.position - entity.origin).get_length();
                total_distance += distance;
                if is_walking && entity.velocity == Point::ZERO && entity.neighbor_count <= 1 {
                    assert_in_range(
                        &format!("the speed of {script:?}"),
                        distance,
                        ..=script.get_speed(),
                    );
                }
            }
            let label = format!("the mean speed of {script:?}, lunges included");
            assert_in_range(&label, total_distance / tick_count, ..game.progress.get_hero_speed());
        }
    }
}

#[test]
fn each_special_rule_belongs_to_one_boss() {
    for (rule, expected) in [
        (Trait::StealsInstrument, Kind::Spider),
        (Trait::Darkens, Kind::Kraken),
        (Trait::Hastens, Kind::Dragon),
    ] {
        let has_rule = |boss: &Kind| (0..3).any(|index| boss.get_stage(index).has_trait(rule));
        assert_eq!(
            Vec::from_iter(Group::Boss.iter_kinds().filter(has_rule)),
            [expected],
            "{rule:?}"
        );
    }
}

#[test]
fn pumpkin_sows_projectiles_that_become_monsters() {
    for stage in STAGES {
        let mut game = create_fight(Kind::Pumpkin, stage, FAR_DISTANCE);
        game.wait_until("bulbs", 2 * TWO_BAR_TIMEOUT, |game| {
            game.reset_monster_positions();
            game.has_entity(Kind::Bulbs)
        });
        game.run_ticks(Kind::Bulbs.get_lifetime_ticks());
        let sprout_count = game.find_all(Kind::Sprout).len() as i32;
        assert_in_range("the number of sprouts", sprout_count, Kind::Bulbs.get_count()..);
    }
}

#[test]
fn spider_silences_second_instrument_until_stage_ends() {
    let band = [Kind::Lute, Kind::Bell, Kind::Violin];
    let stealing_stages = find_stages(Kind::Spider, Trait::StealsInstrument);
    let mut game = create_fight(Kind::Spider, 1, FAR_DISTANCE);
    band.into_iter().for_each(|instrument| game.set_effective_level(instrument, 1));
    for stage in STAGES {
        game.find_first_mut(Kind::Spider).health = DUMMY_HEALTH * (7 - 2 * stage) / 6;
        game.run_ticks(1);
        let (mut heard, mut striking) = ([false; 3], [false; 3]);
        for _ in 0..TWO_BAR_TIMEOUT {
            isolate_boss(&mut game, Kind::Spider);
            let timbres = game.run_tick_and_get_timbres();
            for (index, instrument) in band.into_iter().enumerate() {
                heard[index] |= timbres.contains(&instrument.get_part());
                striking[index] |=
                    game.floor.entities.iter().any(|entity| entity.kind == instrument);
            }
        }
        let expected = [true, !stealing_stages.contains(&stage), true];
        assert_eq!((heard, striking), (expected, expected), "{band:?} in stage {stage}");
    }
}

#[test]
fn spider_never_steals_only_instrument() {
    let stage = find_stages(Kind::Spider, Trait::StealsInstrument)[0];
    let mut game = create_fight(Kind::Spider, stage, FAR_DISTANCE);
    game.set_effective_level(Kind::Lute, 1);
    game.wait_until("a strike of the lute", TWO_BAR_TIMEOUT, |game| game.has_entity(Kind::Lute));
}

#[test]
fn kraken_reduces_light_to_that_of_empty_lantern() {
    let mut game = Harness::in_open_area();
    let full_radius = game.floor.get_light_radius();
    game.floor.fuel_burned = MAX_FUEL;
    let empty_radius = game.floor.get_light_radius();
    let dark_stages = find_stages(Kind::Kraken, Trait::Darkens);
    for stage in STAGES {
        let expected = if dark_stages.contains(&stage) { empty_radius } else { full_radius };
        let found = create_fight(Kind::Kraken, stage, FAR_DISTANCE).floor.get_light_radius();
        assert_eq!(found, expected, "the light radius in stage {stage}");
    }
}

#[test]
fn dragon_raises_tempo_with_each_stage() {
    let measure_speed = |boss, stage| {
        let mut game = create_fight(boss, stage, FAR_DISTANCE);
        game.run_ticks(1);
        game.tracker.speed
    };
    let mut previous_speed = measure_speed(Kind::Pumpkin, 3);
    for stage in STAGES {
        let speed = measure_speed(Kind::Dragon, stage);
        assert_in_range(&format!("the song's speed in stage {stage}"), speed, previous_speed + 1..);
        previous_speed = speed;
    }
}

#[test]
fn special_rule_ends_when_boss_dies() {
    for boss in Group::Boss.iter_kinds() {
        let mut game = create_fight(boss, 2, FAR_DISTANCE);
        game.kill_monster(boss);
        let found = (game.floor.boss_stage, game.floor.boss_script.is_in(Group::BossStage));
        assert_eq!(found, (0, false), "the stage, and whether a script remains, after {boss:?}");
    }
}

#[test]
fn dead_boss_heals_gives_card_and_chest_and_opens_stairs_here_and_at_camp() {
    let mut game = Harness::on_floor(6, 1);
    game.progress.run.health = 1;
    game.kill_monster(Kind::Spider);
    assert_eq!(
        game.progress.run.health,
        game.progress.get_max_health(),
        "the health after the boss"
    );
    assert_eq!(
        (game.screen, game.find_all(Kind::Chest).len()),
        (Screen::Cards, 1),
        "the screen and chests"
    );
    assert_eq!(
        (game.floor.remaining_objectives, game.progress.save.unlocked_stair_count),
        (0, 2),
        "the objectives and unlocked stairs"
    );
}

#[test]
fn dead_boss_takes_its_summons_with_it() {
    let mut game = create_fight(Kind::Spider, 3, FAR_DISTANCE);
    game.spawn_entity(Kind::Brood, 60, 50);
    game.kill_monster(Kind::Spider);
    game.confirm_screen();
    game.run_ticks(TICKS_PER_SECOND);
    assert_eq!(game.iter_monsters().count(), 0, "living monsters");
}

#[test]
fn stair_works_after_second_boss_on_same_floor() {
    let mut game = Harness::on_floor(3, 0);
    game.make_invulnerable();
    game.spawn_entity(Kind::Dragon, 90, 0);
    for boss in [Kind::Dragon, Kind::Pumpkin] {
        game.find_first_mut(boss).remaining_ticks = 1;
        game.wait_for_screen(Screen::Cards);
        game.confirm_screen();
    }
    game.move_hero_to(Kind::Stair);
    game.wait_until("floor 4", TICKS_PER_SECOND, |game| game.progress.run.depth == 4);
}

#[test]
fn boss_dies_in_bar_of_fireworks_before_any_menu() {
    let mut game = Harness::on_floor(3, 0);
    let boss = game.find_first_mut(Kind::Pumpkin);
    boss.health = 1;
    let position = boss.position;
    game.spawn_from(Kind::Bell, position, Point::ZERO);
    game.run_ticks(2);
    game.progress.run.experience = game.progress.run.get_required_experience();
    let mut burst_count = 0;
    let tick_count = game.wait_until("the cards", 2 * BOSS_DEATH_TICKS, |game| {
        burst_count +=
            i32::from(game.floor.rhythm.is_step_start && game.has_entity(Kind::Firework));
        game.spawn_entity(Kind::Spore, 0, 0);
        assert_eq!(game.progress.run.health, game.progress.get_max_health(), "the health");
        game.screen == Screen::Cards
    });
    assert_in_range("the ticks to the cards", tick_count, BOSS_DEATH_TICKS - 4..);
    assert_in_range("the number of bursts", burst_count, 14..);
}

#[test]
fn each_later_stage_is_announced_and_drops_heart() {
    let mut game = create_fight(Kind::Pumpkin, 1, FAR_DISTANCE);
    assert_eq!(game.floor.notification.kind, Kind::Pumpkin, "the first notification");
    for stage in [2, 3] {
        game.find_first_mut(Kind::Pumpkin).health = DUMMY_HEALTH * (7 - 2 * stage) / 6;
        game.run_ticks(1);
        let notification = game.floor.notification;
        let found =
            (notification.kind, notification.number, game.find_all(Kind::Heal).len() as i32);
        assert_eq!(found, (Kind::NextStage, stage, stage - 1), "the notification and the hearts");
    }
}
