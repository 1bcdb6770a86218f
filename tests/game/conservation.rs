//! Gold and relics are conserved at every change of floor, solo and in a duet.

use crate::harness::*;
use fastrand::Rng;
use thirteen_below::point::Point;
use thirteen_below::sim::{Input, Kind, LAST_FLOOR, Progress, Relic, Screen, TICKS_PER_SECOND};

/// Asserts that what was carried `before` is now either still carried or banked, and not both.
fn assert_conserved(before: &Progress, after: &Progress, seed: u64) {
    let is_banked = before.run.depth == LAST_FLOOR || after.save.run.depth == 0;
    let (gold, relic) = (before.run.gold, before.run.relic);
    let expected = if is_banked {
        (0, before.save.banked_gold + gold, relic)
    } else {
        (gold, before.save.banked_gold, before.save.relic)
    };
    let save = after.save;
    let found = (save.run.gold, save.banked_gold, save.relic);
    assert_eq!(found, expected, "carried gold, banked gold and the relic at home, seed {seed}");
    assert_eq!(after.run.relic, relic, "the worn relic, seed {seed}");
}

#[test]
fn any_use_of_the_exits_conserves_gold_and_relics() {
    let mut transition_count = 0;
    for seed in 0..600 {
        let mut random = Rng::with_seed(seed);
        let mut game = Harness::on_cleared_floor(random.i32(1..=LAST_FLOOR + 1), seed as u32);
        game.progress.save.duet_enabled = random.i32(0..4).min(1);
        game.progress.save.banked_gold = random.i32(0..1000);
        game.progress.run.gold = random.i32(1..1000);
        game.progress.run.relic = Relic::new(Kind::Power, random.i32(1..=3));
        game.floor.remaining_objectives = 0;
        game.floor.partner_steered_until = i32::MAX;
        let exits = [Kind::Stair, Kind::Home].map(|exit| game.find_first(exit).position);
        let before = game.progress;
        for tick in 0..3 * TICKS_PER_SECOND {
            let floor = &mut game.floor;
            for hero in [&mut floor.hero, &mut floor.partner] {
                if tick == 0 || random.u8(..60) == 0 {
                    hero.position = exits[random.usize(..2)] + Point::new(random.i32(-400..400), 0);
                }
            }
            game.update(Input::default());
            if game.progress.run.depth != before.run.depth || game.screen == Screen::Won {
                assert_conserved(&before, &game.progress, seed);
                transition_count += 1;
                break;
            }
        }
    }
    assert_in_range("the number of transitions", transition_count, 500..);
}
