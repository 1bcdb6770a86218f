//! `replay`, on the entry's wasm as built from this source.

use crate::ledger::query_count;
use crate::{assert_fails_with, parse_report, run_tool};
use bytemuck::Zeroable;
use fastrand::Rng;
use serde_json::Value;
use std::fs;
use std::path::Path;
use std::process::Output;
use std::sync::Mutex;
use thirteen_below::console::Console;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::{InitialState, Recorder};
use thirteen_below::input::{Button, Input};
use thirteen_below::input::{PointerEvent, PointerPhase};
use thirteen_below::point::Point;
use thirteen_below::sim::{Game, Kind, Save, Screen, TICKS_PER_SECOND};

fn run_replay(directory: &Path) -> Output {
    // Each run builds the entry in the same directory.
    static BUILD_LOCK: Mutex<()> = Mutex::new(());
    let _guard = BUILD_LOCK.lock();
    run_tool(directory, "replay game.replay --json --ledger")
}

/// Records until `get_input` gives no more input, and returns the command's success and report.
fn record_and_replay(
    save: Save,
    mut get_input: impl FnMut(&mut Game) -> Option<Input>,
) -> (bool, Value) {
    let directory = tempfile::tempdir().unwrap();
    let (file, initial_state) =
        (directory.path().join("game.replay"), InitialState { seed: 13, save });
    let mut recorder = Recorder::create(&file, &initial_state).unwrap();
    let mut game: Box<Game> = bytemuck::zeroed_box();
    initial_state.apply_to(&mut game);
    while let Some(input) = get_input(&mut game) {
        game.update(input);
        recorder.record_tick(input, &game).unwrap();
    }
    recorder.finish(&game).unwrap();
    let output = run_replay(directory.path());
    let (succeeded, report) = (output.status.success(), parse_report(&output));
    let count_runs =
        |filter| query_count(directory.path(), &format!("SELECT count(*) FROM runs {filter}"));
    assert_eq!(count_runs("") > 0, succeeded, "whether the ledger has runs, for {report}");
    let win_count = count_runs("WHERE (replay, outcome, depth) = ('game.replay', 'won', 13)");
    assert_eq!(win_count, i64::from(report["screen"] == "Won"), "wins in the ledger, for {report}");
    (succeeded, report)
}

#[test]
fn winning_run_matches_natively_and_in_the_entry() {
    // More than the shop sells, so that the bot wins whatever the balance is.
    let mut save = Save::zeroed();
    save.upgrades.set(Kind::Heart, 60);
    save.upgrades.set(Kind::Power, 30);
    save.update_checksum();
    let mut bot = Bot::default();
    let (succeeded, report) =
        record_and_replay(save, |game| (game.screen != Screen::Won).then(|| bot.next_input(game)));
    assert!(succeeded, "expected matching checksums, got {report}");
    assert_eq!(
        (&report["screen"], &report["depth"]),
        (&"Won".into(), &13.into()),
        "expected a win on floor 13, got {report}"
    );
}

#[test]
fn random_device_input_matches_solo_and_in_a_duet() {
    for duet_enabled in [0, 1] {
        let mut save = Save { duet_enabled, ..Save::zeroed() };
        save.update_checksum();
        assert_random_input_matches(save);
    }
}

fn assert_random_input_matches(save: Save) {
    let mut console: Box<Console> = bytemuck::zeroed_box();
    let (controls, mut random, mut ticks) =
        (&mut console.controls, Rng::with_seed(1), 0..120 * TICKS_PER_SECOND);
    let mut pressed = Vec::new();
    let (succeeded, report) = record_and_replay(save, |game| {
        let position = Point::new(random.i32(-400..400), random.i32(-400..400));
        match random.usize(..100) {
            0..10 => controls.set_buttons(1 << random.u32(..12), 0),
            10..14 => controls.set_buttons(0, 1 << random.u32(..12)),
            14..22 => {
                let phases = [PointerPhase::Down, PointerPhase::Move, PointerPhase::Up];
                let (phase, is_mouse) = (phases[random.usize(..3)], random.bool());
                controls
                    .handle_pointer_event(PointerEvent { id: 0, position, phase, is_mouse }, game);
            }
            23 => {
                for phase in [PointerPhase::Down, PointerPhase::Up] {
                    let event = PointerEvent { id: 0, position, phase, is_mouse: false };
                    controls.handle_pointer_event(event, game);
                }
            }
            30 => controls.pending_input.latency_ticks = random.i32(0..20),
            22 => controls.release_inputs(),
            24..30 => controls.stick = position.scale_by(1, 8),
            _ => {}
        }
        ticks.next().map(|_| controls.take_input(game)).inspect(|input| pressed.push(input.button))
    });
    assert!(succeeded, "expected matching checksums, got {report}");
    for button in [Button::Confirm, Button::Tap, Button::Pause, Button::Suspend] {
        assert!(pressed.contains(&button), "expected the random input to include {button:?}");
    }
}

#[test]
fn departure_of_a_network_guest_matches() {
    let mut save = Save { duet_enabled: 1, ..Save::zeroed() };
    save.update_checksum();
    let steering = Input { partner_steer: Point::new(20, 0), ..Input::default() };
    let release = Input { action_mask: Input::RELEASE_PARTNER_BIT, ..Input::default() };
    let mut inputs = [[steering; 60], [release; 60]].into_iter().flatten();
    let (succeeded, report) = record_and_replay(save, |_| inputs.next());
    assert!(succeeded, "expected matching checksums, got {report}");
}

#[test]
fn both_targets_report_the_first_mismatching_checksum() {
    let (mut bot, mut ticks) = (Bot::default(), 0..10 * TICKS_PER_SECOND);
    let (succeeded, report) = record_and_replay(Save::zeroed(), |game| {
        let tick = ticks.next()?;
        // A change that no input accounts for.
        game.progress.run.gold += i32::from(tick == 250);
        Some(bot.next_input(game))
    });
    assert!(!succeeded, "expected a mismatch, got {report}");
    assert_eq!(
        report["native_mismatch"]["tick"], 300,
        "expected a mismatch at tick 300, got {report}"
    );
    assert_eq!(
        report["wasm_mismatch"], report["native_mismatch"],
        "expected equal mismatches, got {report}"
    );
}

#[test]
fn truncated_file_fails_with_its_name_line_and_cause() {
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("game.replay");
    fs::write(&file, "thirteen-below replay\nticks 60\nbui").unwrap();
    let expected = "game.replay: line 3: the replay is truncated";
    assert_fails_with(&run_replay(directory.path()), expected);
}
