//! Play over a slow network: speed, checksums, views, dashes, sound and the save.

use super::harness::*;
use super::simulated_network::Conditions;
use crate::network::guest::GuestState;
use crate::network::host::HostState;
use crate::network::session::MAX_PREDICTION_TICKS;
use std::assert_matches;
use std::collections::BTreeMap;
use thirteen_below::audio::{Effect, MAX_NOTES, PART_COUNT, Tracker};
use thirteen_below::input::Input;
use thirteen_below::render::Canvas;
use thirteen_below::sim::{DASH_TICKS, DASH_WINDOW_TICKS, Game, Save, Screen, TICKS_PER_SECOND};

/// The number of notes of each timbre.
type NoteCounts = BTreeMap<i32, usize>;

struct NoteCounter {
    read_count: u32,
    counts: NoteCounts,
}

impl NoteCounter {
    fn new(tracker: &Tracker) -> Self {
        Self { read_count: tracker.note_count, counts: NoteCounts::new() }
    }

    fn read_notes(&mut self, tracker: &Tracker) {
        assert!(tracker.note_count >= self.read_count, "expected an append-only ring buffer");
        for index in self.read_count..tracker.note_count {
            *self.counts.entry(tracker.notes[index as usize % MAX_NOTES].timbre).or_default() += 1;
        }
        self.read_count = tracker.note_count;
    }
}

#[test]
fn bots_play_three_floors_and_a_boss_at_full_speed_on_a_lossy_network() {
    let mut duet = Duet::start_with_bots(Conditions::LOSSY);
    let start_tick = duet.get_tick_counts()[0];
    let count_notes =
        |duet: &Duet| [duet.get_game(), &duet.host.view].map(|game| game.tracker.note_count as f64);
    let start_counts = count_notes(&duet);
    let mut has_met_boss = false;
    let elapsed_ticks = duet.wait_until("floor 4", |duet| {
        has_met_boss |= duet.get_game().floor.boss_stage > 0;
        duet.get_game().progress.run.depth == 4
    });
    assert!(has_met_boss, "expected a boss before floor 4");
    let played_ticks = duet.get_tick_counts()[0] - start_tick;
    let speed = f64::from(played_ticks) / f64::from(elapsed_ticks);
    assert!(speed > 0.995, "expected full speed, got {played_ticks} of {elapsed_ticks} ticks");

    // The surplus is the effects of mispredicted events.
    let end_counts = count_notes(&duet);
    let note_ratio = (end_counts[1] - start_counts[1]) / (end_counts[0] - start_counts[0]);
    println!(
        "{played_ticks} of {elapsed_ticks} ticks played, {note_ratio:.4} notes heard per note"
    );
    assert!((0.999..1.05).contains(&note_ratio), "expected each note once, got {note_ratio} times");

    duet.close_and_compare_recordings("");
    assert_eq!(duet.read_save().run.depth, 4, "the saved depth");
}

#[test]
fn each_player_moves_without_delay_and_is_the_hero_of_their_view() {
    let mut duet = Duet::start(Conditions::SLOW);
    let start = duet.guest.view.floor.hero.position;
    // Arrows and a gamepad arrive as the partner's steering.
    let arrow_down = Input { partner_steer: DOWN.steer, ..IDLE };
    duet.run_tick(RIGHT, arrow_down);
    assert!(duet.host.view.floor.hero.position.x() > start.x(), "expected the host to move");
    assert!(duet.guest.view.floor.hero.position.y() > start.y(), "expected the guest to move");

    duet.run_ticks(20, RIGHT, arrow_down);
    duet.run_idle_ticks(SETTLE_TICKS);
    let get_positions = |game: &Game| (game.floor.hero.position, game.floor.partner.position);
    let (host_position, guest_position) = get_positions(duet.get_game());
    assert_eq!(((host_position - start).y(), (guest_position - start).x()), (0, 0), "drift");
    assert_eq!(get_positions(&duet.host.view), (host_position, guest_position), "the host's view");
    assert_eq!(
        get_positions(&duet.guest.view),
        (guest_position, host_position),
        "the guest's view"
    );
    // The path markers end at the view's hero, or else this does not return.
    bytemuck::zeroed_box::<Canvas>().draw_frame(&duet.guest.view);
}

/// The host has no audio latency and the guest 200 ms. Returns whether each hero dashes, if the
/// selected players press on the tick when the guest hears `guest_offset` ticks from the beat.
fn press_dash(guest_offset: i32, presses: [bool; 2]) -> [bool; 2] {
    let mut duet = Duet::start(Conditions::SLOW);
    let (host_input, guest_input) = (RIGHT, Input { latency_ticks: 12, ..RIGHT });
    duet.run_ticks(2, host_input, guest_input);
    while duet.guest.view.floor.rhythm.beat_offset != guest_offset - 1 {
        duet.run_tick(host_input, guest_input);
    }
    duet.run_tick(
        Input { action_mask: presses[0].into(), ..host_input },
        Input { action_mask: presses[1].into(), ..guest_input },
    );
    let mut has_dashed = [false; 2];
    for _ in 0..SETTLE_TICKS {
        duet.run_tick(host_input, guest_input);
        let floor = &duet.get_game().floor;
        has_dashed[0] |= floor.hero.dash_ticks > DASH_TICKS / 2;
        has_dashed[1] |= floor.partner.dash_ticks > DASH_TICKS / 2;
    }
    has_dashed
}

#[test]
fn each_player_dashes_on_the_beat_as_they_hear_it() {
    let last_offset = DASH_WINDOW_TICKS - 1;
    for host_presses in [false, true] {
        assert_eq!(press_dash(last_offset, [host_presses, true]), [false, true], "in time");
        assert_eq!(press_dash(last_offset + 1, [host_presses, true]), [false, false], "too late");
        assert_eq!(
            press_dash(-12, [host_presses, true]),
            [host_presses, false],
            "on the host's beat"
        );
    }
}

/// Plays `get_inputs(tick, host_view)` for four seconds and then pauses. Returns the note counts by timbre of
/// the confirmed game, of the host's output and of the guest's.
fn count_notes(get_inputs: impl Fn(i32, &Game) -> [Input; 2]) -> [NoteCounts; 3] {
    fn list_trackers(duet: &Duet) -> [&Tracker; 3] {
        [duet.get_game(), &duet.host.view, &duet.guest.view].map(|game| &game.tracker)
    }
    // At camp no monster causes an effect that a rollback could revoke.
    let mut save = Save { best_depth: 1, ..bytemuck::zeroed() };
    save.update_checksum();
    let mut duet = Duet::start_from(save, Conditions::LOSSY);
    // Both ends are in a pause, where every side is at the same point of the song.
    duet.run_tick(PAUSE, IDLE);
    duet.run_idle_ticks(SETTLE_TICKS);
    let mut counters = list_trackers(&duet).map(NoteCounter::new);
    const END_TICK: i32 = 4 * TICKS_PER_SECOND;
    for tick in 0..END_TICK + SETTLE_TICKS {
        let [host, guest] = match tick {
            0 | END_TICK => [PAUSE, IDLE],
            ..END_TICK => get_inputs(tick, &duet.host.view),
            _ => [IDLE; 2],
        };
        duet.run_tick(host, guest);
        for (counter, tracker) in counters.iter_mut().zip(list_trackers(&duet)) {
            counter.read_notes(tracker);
        }
    }
    duet.assert_screen(Screen::Pause);
    counters.map(|counter| counter.counts)
}

#[test]
fn every_note_and_effect_sounds_once_despite_rollbacks() {
    // Each change of direction and each press causes a rollback on the other side.
    // Every press misses the beat, because a mispredicted streak would add a track to the song.
    let get_input = |tick: i32, view: &Game| {
        let steer = RIGHT.steer * (tick / 2 % 2 * 2 - 1);
        let is_off_beat = view.floor.rhythm.beat_offset.abs() > DASH_WINDOW_TICKS + 4;
        Input { steer, action_mask: (is_off_beat && tick % 16 == 0).into(), ..IDLE }
    };
    let [expected, host, guest] =
        count_notes(|tick, view| [get_input(tick, view), get_input(tick + 8, view)]);
    let has_miss = expected.contains_key(&(PART_COUNT + Effect::Miss as i32));
    assert!(has_miss && expected.len() > 2, "expected misses and a song, got {expected:?}");
    assert_eq!(host, expected, "the host's notes by timbre");
    // The guest plays on until it learns of the last pause, and may sound each track's next note.
    for (timbre, expected) in expected {
        let actual = guest[&timbre];
        assert!(
            (expected..=expected + 1).contains(&actual),
            "expected {expected} notes of timbre {timbre}, got {actual}"
        );
    }
}

#[test]
fn notes_before_a_remote_pause_do_not_repeat_after_it() {
    let [expected, host, _] =
        count_notes(|tick, _| [IDLE, if tick % 23 == 22 { PAUSE } else { IDLE }]);
    assert_eq!(host, expected, "the host's notes by timbre");
}

#[test]
fn predicted_progress_is_not_saved() {
    let mut duet = Duet::new(create_upgraded_save());
    duet.wait_for_session();
    duet.set_conditions(Conditions::OFFLINE);
    duet.run_idle_ticks(5);
    duet.run_tick(CONFIRM, IDLE);
    duet.run_idle_ticks(SETTLE_TICKS);
    assert_eq!(duet.host.view.progress.save.run.depth, 1, "the predicted depth");
    duet.host.save_store.as_mut().unwrap().synchronize(&mut duet.host.driver, &mut duet.host.view);
    duet.host.close().unwrap();
    assert_eq!(duet.read_save(), create_upgraded_save(), "the save");
}

#[test]
fn leading_side_slows_down_until_both_predict_equally() {
    let mut duet = Duet::start(Conditions::PERFECT);
    duet.guest.is_running = false;
    duet.run_idle_ticks(MAX_PREDICTION_TICKS as i32 - 4);
    duet.guest.is_running = true;
    duet.run_idle_ticks(5 * TICKS_PER_SECOND);
    let [host_tick, guest_tick] = duet.get_tick_counts();
    assert!(
        host_tick.abs_diff(guest_tick) <= 2,
        "expected equal ticks, got {host_tick} and {guest_tick}"
    );
}

#[test]
fn inspector_shows_round_trip_and_rollback_depth() {
    let mut duet = Duet::start(Conditions::SLOW);
    assert_eq!(duet.host.inspector.network_lines[1], "rolled back 0/s, max 0", "idle");
    duet.run_ticks(SETTLE_TICKS, IDLE, RIGHT);
    assert_contains(&duet.host.inspector.network_lines[0], "round trip");
    assert_eq!(duet.host.inspector.network_lines[1], "rolled back 5/s, max 5", "steering");
}

#[test]
fn desync_stops_both_sides_with_its_tick_and_a_replay_each() {
    for corrupts_host in [false, true] {
        let mut duet = Duet::start_with_bots(Conditions::LOSSY);
        duet.run_idle_ticks(2 * TICKS_PER_SECOND);
        let peer =
            if corrupts_host { &mut duet.host.driver.peer } else { &mut duet.guest.driver.peer };
        peer.timeline.confirmed.progress.run.gold += 1;
        let tick = peer.timeline.get_confirmed_tick_count() + 1;
        duet.run_idle_ticks(SETTLE_TICKS);

        assert_matches!(duet.host.driver.state, HostState::Stopped(_), "the host's state");
        assert_matches!(duet.guest.driver.state, GuestState::Ended { .. }, "the guest's state");
        for (role, message) in
            [("host", duet.get_host_message()), ("guest", duet.get_guest_message())]
        {
            let file_name = format!("desync-{tick}-{role}.replay");
            assert_contains(&message, &format!("desync at tick {tick}."));
            assert_contains(&message, &file_name);
            let is_correct = play_to_end(&duet.read_replay(&file_name)).is_ok();
            assert_eq!(is_correct, corrupts_host != (role == "host"), "for {file_name}");
        }
        let checksum = duet.host.view.get_checksum();
        duet.run_idle_ticks(SETTLE_TICKS);
        assert_eq!(duet.host.view.get_checksum(), checksum, "the stopped game's checksum");
        duet.host.close().expect_err("expected the host to fail");
        duet.guest.close().expect_err("expected the guest to fail");
    }
}
