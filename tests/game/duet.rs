//! The second hero, as a player and as a companion.

use crate::harness::*;
use thirteen_below::point::PIXEL;
use thirteen_below::render::SIZE;
use thirteen_below::sim::{Input, Kind, Screen, TICKS_PER_SECOND};

fn create_duet() -> Harness {
    let mut game = Harness::in_open_area();
    game.progress.save.duet_enabled = 1;
    game
}

#[test]
fn partner_walks_collects_takes_damage_and_strikes_like_hero() {
    let mut game = create_duet();
    let start = game.floor.hero.position;
    for _ in 0..30 {
        game.update(Input { steer: RIGHT, partner_steer: DOWN, ..Input::default() });
    }
    let positions = [game.floor.hero.position, game.floor.partner.position];
    assert_eq!(
        positions[1] - start,
        (positions[0] - start).get_perpendicular(),
        "the partner's displacement"
    );

    let offset = (positions[1] - positions[0]).scale_by(1, PIXEL);
    game.spawn_entity(Kind::Ember, offset.x(), offset.y());
    game.spawn_entity(Kind::Spore, offset.x(), offset.y());
    game.run_ticks(1);
    assert_in_range("the experience", game.progress.run.experience, 1..);
    assert_eq!(
        game.progress.run.health,
        game.progress.get_max_health() - 1,
        "the health after the partner's hit"
    );

    game.floor.entities.clear();
    game.set_effective_level(Kind::Drum, 1);
    game.wait_until("a note", TWO_BAR_TIMEOUT, |game| game.is_note_start(Kind::Drum));
    let rings: Vec<_> = game.find_all(Kind::Drum).iter().map(|ring| ring.position).collect();
    assert_eq!(rings, positions, "the positions of the strikes");
}

#[test]
fn partner_stays_on_screen() {
    let mut game = create_duet();
    for _ in 0..2 * TICKS_PER_SECOND {
        game.update(Input { steer: RIGHT, partner_steer: LEFT, ..Input::default() });
        let distance = game.get_distance(game.floor.partner.position);
        assert_in_range("the distance to the partner", distance, ..SIZE / 2);
    }
}

#[test]
fn partner_beyond_screen_edge_is_teleported_to_hero() {
    let mut game = create_duet();
    game.floor.partner.position = game.get_position(-SIZE / 2 - 4, 0);
    game.run_ticks(1);
    assert_in_range("the distance", game.get_distance(game.floor.partner.position), ..8);
}

#[test]
fn companion_stays_close_collects_and_takes_no_damage() {
    let mut game = create_duet();
    game.progress.run.level = 100;
    game.steer_hero(RIGHT, 2 * TICKS_PER_SECOND);
    for (x, y) in [(40, 0), (-40, 0), (0, 40), (0, -40)] {
        game.spawn_entity(Kind::Ember, x, y);
    }
    for _ in 0..6 * TICKS_PER_SECOND {
        game.run_ticks(1);
        assert_in_range("the distance", game.get_distance(game.floor.partner.position), ..50);
    }
    assert_eq!(game.find_all(Kind::Ember).len(), 0, "uncollected embers");
    assert_in_range("the experience", game.progress.run.experience, 1..);
    let position = game.floor.partner.position;
    game.spawn_at(Kind::Scorch, position);
    game.run_ticks(5);
    assert_eq!(
        game.progress.run.health,
        game.progress.get_max_health(),
        "the health after the companion's hit"
    );
}

#[test]
fn partner_can_dismiss_title_and_start_floor() {
    let mut game = Harness::at_title(0);
    game.progress.save.duet_enabled = 1;
    for _ in 0..5 {
        game.update(Input { partner_steer: RIGHT, ..Input::default() });
    }
    assert_eq!(
        (game.screen, game.floor.tick_count),
        (Screen::Play, 5),
        "the screen and the tick count"
    );
}
