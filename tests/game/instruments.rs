//! The aim, shape, timing and damage of each instrument.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::audio::{Song, has_note};
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{Group, Kind, MAX_LEVEL, TICKS_PER_SECOND};

/// Plays one note of `instrument` at `level` against the dummies, which are held at their spawn
/// positions, and returns the total damage to each.
pub fn play_one_note(game: &mut Harness, instrument: Kind, level: i32) -> Vec<i32> {
    // Instruments aim only at lit monsters, and a monster is lit by its first update.
    game.run_ticks(1);
    game.reset_monster_positions();
    game.set_effective_level(instrument, level);
    game.wait_until(&format!("a note of {instrument:?}"), TWO_BAR_TIMEOUT, |game| {
        game.reset_monster_positions();
        game.is_note_start(instrument)
    });
    game.mute_instrument(instrument);
    // The longest possible lifetime of a strike.
    for _ in 0..u8::MAX {
        game.run_ticks(1);
        game.reset_monster_positions();
    }
    game.find_all(DUMMY).iter().map(|dummy| DUMMY_HEALTH - dummy.health).collect()
}

/// An open area with a dummy at each of `offsets`, in pixels from the hero.
pub fn create_targets(offsets: &[(i32, i32)]) -> Harness {
    let mut game = Harness::in_open_area();
    for &(x, y) in offsets {
        game.spawn_dummy(x, y);
    }
    game
}

/// Asserts how many times one level 1 note hits the dummy at each of `offsets`.
#[track_caller]
fn assert_hit_counts(instrument: Kind, offsets: &[(i32, i32)], hit_counts: &[i32]) {
    let found = play_one_note(&mut create_targets(offsets), instrument, 1);
    let damage = instrument.get_magnitude();
    let expected: Vec<_> = hit_counts.iter().map(|count| count * damage).collect();
    assert_eq!(found, expected, "the damage of {instrument:?} at {offsets:?}");
}

#[test]
fn lute_hits_nearest_monster_and_one_behind_it() {
    assert_hit_counts(Kind::Lute, &[(0, 50), (20, 0), (35, 0), (50, 0)], &[0, 1, 1, 0]);
}

#[test]
fn lute_prefers_elite_to_nearer_monster() {
    let mut game = create_targets(&[(0, 50), (20, 0)]);
    game.find_first_mut(DUMMY).is_elite = true;
    assert_eq!(
        play_one_note(&mut game, Kind::Lute, 1),
        [Kind::Lute.get_magnitude(), 0],
        "the damage to each target"
    );
}

#[test]
fn drum_hits_in_every_direction() {
    let radius = Kind::Drum.get_radius();
    let offsets = [(radius, 0), (-radius, 0), (0, radius), (0, -2 * radius)];
    assert_hit_counts(Kind::Drum, &offsets, &[1, 1, 1, 0]);
}

#[test]
fn drum_knocks_back_monsters_but_not_elites() {
    for is_elite in [false, true] {
        let mut game = Harness::in_open_area();
        let start_distance = Kind::Drum.get_radius();
        game.spawn_dummy(start_distance, 0).is_elite = is_elite;
        game.spawn_entity(Kind::Drum, 0, 0);
        game.run_ticks(8);
        let distance = game.get_distance(game.find_first(DUMMY).position);
        assert_eq!(distance > start_distance, !is_elite, "moved to {distance} pixels");
    }
}

#[test]
fn bell_hits_densest_crowd_or_else_nearest_monster() {
    assert_hit_counts(Kind::Bell, &[(-20, 0), (50, 0), (55, 4), (55, -4)], &[0, 1, 1, 1]);
    assert_hit_counts(Kind::Bell, &[(-20, 0), (50, 0), (55, 4)], &[1, 0, 0]);
}

#[test]
fn guitar_chains_through_its_maximum_number_of_monsters() {
    let zigzag = [(14, 0), (24, 12), (36, 2), (46, 14), (54, 2), (58, -16)];
    let hit_counts = [0, 1, 2, 3, 4, 5].map(|index| (index < Kind::Guitar.get_max_hits()).into());
    assert_hit_counts(Kind::Guitar, &zigzag, &hit_counts);
}

#[test]
fn horn_hits_cone_toward_crowd() {
    let offsets = [(-16, 0), (45, 0), (49, 5), (49, -5), (36, 20), (0, 40)];
    assert_hit_counts(Kind::Horn, &offsets, &[0, 1, 1, 1, 1, 0]);
}

#[test]
fn maracas_hit_full_orbit() {
    let offsets = [(24, 0), (0, 24), (-24, 0), (0, -24), (50, 0)];
    assert_hit_counts(Kind::Maracas, &offsets, &[1, 1, 1, 1, 0]);
}

#[test]
fn keys_leave_trail_that_damages_pursuer() {
    let mut game = create_targets(&[(-30, 0)]);
    game.set_effective_level(Kind::Keys, 1);
    game.steer_hero(RIGHT, 150);
    let trail = game.find_all(Kind::Keys);
    assert_in_range("the number of notes in the trail", trail.len(), 2..);
    for note in trail {
        assert_in_range("the x of a note", note.position.x(), ..=game.floor.hero.position.x());
    }
    assert_eq!(
        game.find_first(DUMMY).last_damage,
        Kind::Keys.get_magnitude(),
        "the damage of the trail"
    );
}

#[test]
fn violin_pierces_line() {
    assert_hit_counts(Kind::Violin, &[(20, 0), (45, 0), (70, 0), (30, 25)], &[1, 1, 1, 0]);
}

#[test]
fn instrument_does_not_aim_at_unlit_monster() {
    let light_radius = Harness::in_open_area().floor.get_light_radius() / PIXEL;
    assert_hit_counts(Kind::Bell, &[(4 - light_radius, 0)], &[1]);
    assert_hit_counts(Kind::Bell, &[(-4 - light_radius, 0)], &[0]);
}

#[test]
fn strike_damages_unlit_monster_in_its_path() {
    let mut game = create_targets(&[(100, 0)]);
    game.spawn_entity(Kind::Bell, 100, 0);
    game.run_ticks(1);
    let dummy = game.find_first(DUMMY);
    assert_eq!(
        (dummy.is_lit, dummy.last_damage),
        (false, Kind::Bell.get_magnitude()),
        "the lighting and the damage"
    );
}

#[test]
fn instrument_strikes_on_tick_of_its_note_at_every_tempo() {
    let mut game = Harness::in_open_area();
    for (song_index, song) in (0..).zip(Song::ALL) {
        for tempo_level in 0..=MAX_LEVEL {
            for instrument in Group::Instrument.iter_kinds() {
                let (part, level) =
                    (instrument.get_part(), 1 + (song_index + tempo_level) % MAX_LEVEL);
                let context = format!("{instrument:?} in {song:?} at tempo level {tempo_level}");
                game.restart_song(song);
                game.set_effective_level(Kind::Tempo, tempo_level);
                game.set_effective_level(instrument, level);
                let mut strike_steps = Vec::new();
                while game.tracker.get_step() < 31 {
                    game.floor.entities.clear();
                    let timbres = game.run_tick_and_get_timbres();
                    if game.has_entity(instrument) {
                        assert_eq!(
                            Vec::from_iter(BTreeSet::from_iter(timbres)),
                            [part],
                            "the timbres of {context}"
                        );
                        strike_steps.push(game.tracker.get_step());
                    }
                }
                let expected: Vec<_> =
                    (0..32).filter(|&step| has_note(part, level, step)).collect();
                assert_eq!(strike_steps, expected, "the steps struck by {context}");
                game.mute_instrument(instrument);
            }
        }
    }
}

#[test]
fn each_level_widens_strike() {
    for instrument in Group::Instrument.iter_kinds() {
        let mut game = Harness::in_open_area();
        let hit_ranges: Vec<_> = (1..=MAX_LEVEL)
            .map(|level| {
                game.set_effective_level(instrument, level);
                game.mute_instrument(instrument);
                let hit_distances = (0..100).take_while(|&distance| {
                    game.floor.entities.clear();
                    game.spawn_entity(instrument, 0, 0);
                    game.spawn_dummy(distance, 0);
                    game.run_ticks(1);
                    game.find_first(DUMMY).health < DUMMY_HEALTH
                });
                hit_distances.count()
            })
            .collect();
        assert!(
            hit_ranges.is_sorted_by(|lower, higher| lower < higher),
            "expected the hit range of {instrument:?} to grow with each level, found {hit_ranges:?}"
        );
    }
}

#[test]
fn heavy_hit_stuns_only_its_victim() {
    let mut game = create_targets(&[(50, 0), (-50, 0)]);
    game.find_first_mut(DUMMY).is_elite = true;
    game.spawn_entity(Kind::Bell, 50, 0).damage = 1000;
    game.run_ticks(1);
    let (before, song_position) = (game.find_all(DUMMY), game.tracker.position);
    game.run_ticks(2);
    let after = game.find_all(DUMMY);
    assert_eq!(after[0].position, before[0].position, "the position of the victim");
    assert_ne!(after[1].position, before[1].position, "the position of the other monster");
    assert_in_range("the song position", game.tracker.position, song_position + 1..);
}

#[test]
fn overlapping_notes_each_hit_once() {
    let mut game = create_targets(&[(0, 0)]);
    for damage in [100, 10, 1] {
        let position = game.floor.hero.position;
        game.spawn_from(Kind::Drum, position, Point::ZERO);
        let last_index = game.floor.entities.get_count() - 1;
        game.floor.entities[last_index].damage = damage;
        game.run_ticks(2);
    }
    game.run_ticks(TICKS_PER_SECOND);
    assert_eq!(DUMMY_HEALTH - game.find_first(DUMMY).health, 111, "the total damage");
}
