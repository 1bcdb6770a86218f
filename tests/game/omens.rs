//! The modifiers of open floors.

use crate::harness::*;
use std::collections::BTreeSet;
use thirteen_below::sim::{Group, Kind, TICKS_PER_SECOND};

/// The notification of a floor without an omen.
const NO_OMEN: Kind = Kind::Fire;

fn iter_floors_with(omen: Kind) -> impl Iterator<Item = Harness> {
    let floors = (0..1000).map(|seed| Harness::on_floor(5, seed));
    floors.filter(move |game| game.floor.notification.kind == omen)
}

#[test]
fn only_open_floors_after_first_announce_omens() {
    let collect_notifications = |depth| {
        BTreeSet::from_iter((0..40).map(|seed| {
            let mut game = Harness::at_floor_start(depth, seed);
            game.run_ticks(1);
            game.floor.notification.kind
        }))
    };
    assert_eq!(Harness::at_floor_start(1, 0).floor.notification.end_tick, 0, "an omen on floor 1");
    assert_eq!(
        collect_notifications(2),
        Group::Omen.iter_kinds().chain([NO_OMEN]).collect(),
        "the notifications of floor 2"
    );
    assert_eq!(collect_notifications(3), [Kind::Pumpkin].into(), "the notifications of floor 3");
}

#[test]
fn swarm_spawns_only_bats() {
    for (omen, expected) in [(Kind::Swarm, true), (NO_OMEN, false)] {
        for game in iter_floors_with(omen).take(10) {
            let kinds: BTreeSet<_> = game.iter_monsters().map(|monster| monster.kind).collect();
            assert_eq!(kinds == [Kind::Bat].into(), expected, "{kinds:?} with {omen:?}");
        }
    }
}

#[test]
fn presto_sets_minimum_level_of_tempo() {
    let level = Kind::Presto.get_strength();
    let measure_position = |omen, tempo_level| {
        let mut game = iter_floors_with(omen).next().unwrap();
        game.set_effective_level(Kind::Tempo, tempo_level);
        game.run_ticks(TICKS_PER_SECOND);
        game.tracker.position
    };
    assert_eq!(
        measure_position(Kind::Presto, 0),
        measure_position(NO_OMEN, level),
        "the position under the omen"
    );
    assert_eq!(
        measure_position(Kind::Presto, level + 1),
        measure_position(NO_OMEN, level + 1),
        "the position with a faster charm"
    );
}
