//! The offer, the strike and the timbre of each evolution.

use crate::harness::*;
use crate::instruments::{create_targets, play_one_note};
use std::collections::BTreeSet;
use thirteen_below::sim::{Group, Kind, MAX_LEVEL, Relic, Screen};

/// Every evolution that 30 level-ups offer.
fn collect_offers(game: &mut Harness) -> Vec<Kind> {
    let mut offers = BTreeSet::new();
    for _ in 0..30 {
        game.screen = Screen::Play;
        game.trigger_level_up();
        offers.extend(game.get_rows().into_iter().filter(|row| row.is_in(Group::Evolution)));
    }
    offers.into_iter().collect()
}

fn collect_timbres(instrument: Kind, level: i32) -> BTreeSet<i32> {
    let mut game = Harness::in_open_area();
    game.set_effective_level(instrument, level);
    (0..TWO_BAR_TIMEOUT).flat_map(|_| game.run_tick_and_get_timbres()).collect()
}

#[test]
fn every_paired_instrument_has_one_evolution_and_its_card_says_how() {
    let mut instruments: Vec<_> = Group::Evolution.iter_kinds().map(get_instrument).collect();
    instruments.sort();
    let is_paired = |&instrument: &Kind| format_description(instrument, 0).contains("EVOLVES AT");
    let expected: Vec<_> = Group::Instrument.iter_kinds().filter(is_paired).collect();
    assert_eq!(instruments, expected, "the instruments that have an evolution");
    for evolution in Group::Evolution.iter_kinds() {
        let instrument = get_instrument(evolution);
        let charm = format!("{:?}", evolution.get_required_charm()).to_uppercase();
        let (text, expected) =
            (format_description(instrument, 0), format!("LEVEL {MAX_LEVEL} WITH {charm}"));
        assert!(text.ends_with(&expected), "expected {expected} on {instrument:?}, found {text:?}");
    }
}

#[test]
fn evolution_is_offered_only_at_maximum_level_with_paired_charm() {
    for evolution in Group::Evolution.iter_kinds() {
        let (instrument, paired_charm) =
            (get_instrument(evolution), evolution.get_required_charm());
        for (level, has_charm) in
            [(MAX_LEVEL - 1, true), (MAX_LEVEL, false), (MAX_LEVEL, true), (EVOLVED_LEVEL, true)]
        {
            let mut game = Harness::in_open_area();
            game.set_effective_level(instrument, level);
            for charm in Group::Charm.iter_kinds() {
                game.set_effective_level(charm, ((charm == paired_charm) == has_charm).into());
            }
            let expected = if level == MAX_LEVEL && has_charm { vec![evolution] } else { vec![] };
            let context = format!("{instrument:?} at level {level}, has_charm {has_charm}");
            assert_eq!(collect_offers(&mut game), expected, "{context}");
        }
    }
}

#[test]
fn paired_charm_may_come_from_stall_or_relic() {
    let mut evolutions = Group::Evolution.iter_kinds();
    let evolution = evolutions.find(|kind| kind.get_required_charm().is_upgradable()).unwrap();
    for is_relic in [false, true] {
        let mut game = Harness::in_open_area();
        game.set_effective_level(get_instrument(evolution), MAX_LEVEL);
        if is_relic {
            game.progress.run.relic = Relic::new(evolution.get_required_charm(), 1);
        } else {
            game.progress.save.upgrades.set(evolution.get_required_charm(), 1);
        }
        assert_eq!(collect_offers(&mut game), [evolution], "is_relic {is_relic}");
    }
}

#[test]
fn evolution_replaces_strike_of_its_instrument_and_uses_no_slot() {
    for evolution in Group::Evolution.iter_kinds() {
        let (mut game, instrument) = (Harness::in_open_area(), get_instrument(evolution));
        game.set_effective_level(instrument, MAX_LEVEL);
        game.set_effective_level(evolution.get_required_charm(), 1);
        game.wait_until(&format!("an offer of {evolution:?}"), 100, |game| {
            game.screen = Screen::Play;
            game.trigger_level_up();
            game.get_rows().contains(&evolution)
        });
        game.select_row(evolution);
        game.wait_until("a note", TWO_BAR_TIMEOUT, |game| {
            let is_note_start = game.is_note_start(instrument);
            if !is_note_start {
                game.floor.entities.clear();
            }
            is_note_start
        });
        let counts = [instrument, evolution].map(|kind| game.find_all(kind).len() as i32);
        assert_eq!(counts, [0, evolution.get_count()], "strikes of {instrument:?}, {evolution:?}");
        assert_eq!(game.get_band(), [instrument], "the band after an evolution");
    }
}

#[test]
fn evolution_has_own_shape_and_outdamages_its_instrument_in_crowd() {
    let grid = (0..81).map(|index| (index % 9 * 14 - 50, index / 9 * 14 - 53));
    let offsets: Vec<_> = grid.collect();
    let get_shape = |kind: Kind| {
        let is_moving = kind.get_speed() > 0;
        (kind.get_movement(), kind.get_count(), kind.get_spread(), is_moving, kind.get_style())
    };
    let strikes =
        Vec::from_iter(Group::Instrument.iter_kinds().chain(Group::Evolution.iter_kinds()));
    for evolution in Group::Evolution.iter_kinds() {
        let same_shape = strikes.iter().filter(|&&kind| get_shape(kind) == get_shape(evolution));
        assert_eq!(Vec::from_iter(same_shape), [&evolution], "strikes with the same shape");
        let [base_damage, evolved_damage] = [MAX_LEVEL, EVOLVED_LEVEL].map(|level| {
            let mut game = create_targets(&offsets);
            play_one_note(&mut game, get_instrument(evolution), level).iter().sum::<i32>()
        });
        assert_in_range(&format!("the damage of {evolution:?}"), evolved_damage, base_damage + 1..);
    }
}

#[test]
fn every_instrument_and_evolution_has_own_timbre() {
    let mut used_timbres = BTreeSet::new();
    for instrument in Group::Instrument.iter_kinds() {
        for level in [MAX_LEVEL, EVOLVED_LEVEL] {
            let timbres = collect_timbres(instrument, level);
            assert!(
                timbres.len() == 1 && timbres.is_disjoint(&used_timbres),
                "expected one new timbre for {instrument:?} at level {level}, found {timbres:?}"
            );
            used_timbres.extend(timbres);
        }
    }
}
