//! Joining, refusal, leaving, timeouts and invalid datagrams.

use super::harness::*;
use super::simulated_network::{Conditions, Datagram};
use crate::network::guest::GuestState;
use crate::network::host::HostState;
use crate::network::join_code::JoinCode;
use crate::network::link::{Connection, MAX_DATAGRAM_BYTES, MAX_DATAGRAMS_PER_TICK, TIMEOUT_TICKS};
use crate::network::messages::{CloseReason, GuestMessage, HostMessage, WaitReason};
use crate::options::Options;
use clap::Parser;
use std::collections::BTreeSet;
use std::net::SocketAddr;
use std::{fs, iter, thread, time::Duration};
use thirteen_below::sim::{Screen, TICKS_PER_SECOND};

const PAST_TIMEOUT_TICKS: i32 = TIMEOUT_TICKS as i32 + SETTLE_TICKS;

#[test]
fn host_waits_at_the_title_and_ignores_a_wrong_code() {
    let mut duet = Duet::new(create_upgraded_save());
    duet.guest = duet.environment.create_guest("wrong-code", BUILD);
    for _ in 0..PAST_TIMEOUT_TICKS + 5 * TICKS_PER_SECOND {
        duet.run_tick(CONFIRM, IDLE);
        let in_flight = &duet.environment.network.borrow().in_flight;
        assert!(in_flight.iter().all(|each| each.source != HOST_ADDRESS), "expected no reply");
    }
    assert_eq!(duet.host.driver.state, HostState::Lobby, "the host's state");
    assert_eq!(duet.host.view.screen, Screen::Title, "the host's screen");
    assert_contains(&duet.get_host_message(), "join instructions");
    assert_contains(&duet.get_guest_message(), "no answer from 127.0.0.1:1");
    duet.guest.close().expect_err("expected the guest to fail");
    duet.host.close().unwrap();
    assert_eq!(duet.read_save(), create_upgraded_save(), "the save");
}

#[test]
fn code_ignores_case_spaces_and_hyphens() {
    let mut duet = Duet::new(create_upgraded_save());
    duet.guest = duet.environment.create_guest(" TE ST-CODE", BUILD);
    duet.wait_for_session();
    assert_eq!(duet.guest.driver.state, GuestState::Playing, "the guest's state");
}

#[test]
fn generated_codes_are_distinct_and_vary_in_all_sixteen_digits() {
    let codes: BTreeSet<_> =
        (0..1_000).map(|_| JoinCode::generate().unwrap().to_string().replace('-', "")).collect();
    assert_eq!(codes.len(), 1_000, "distinct codes");
    for index in 0..16 {
        let digits: BTreeSet<_> = codes.iter().map(|code| code.as_bytes()[index]).collect();
        assert_eq!(digits, (b'0'..=b'9').collect(), "the digits at index {index}");
    }
}

#[test]
fn other_build_is_refused_with_both_names() {
    let mut duet = Duet::new(create_upgraded_save());
    duet.guest = duet.environment.create_guest(CODE, "build-b\x1b");
    duet.run_idle_ticks(SETTLE_TICKS);
    for message in [duet.get_host_message(), duet.get_guest_message()] {
        assert_contains(&message, r"the host has build-a and the guest has build-b\u{1b}");
    }
    assert_eq!(duet.host.driver.state, HostState::Lobby, "the host's state");
    duet.guest.close().expect_err("expected the guest to fail");
}

#[test]
fn second_guest_waits_and_cannot_disturb_the_first() {
    let mut duet = Duet::start(Conditions::SLOW);
    let mut second_guest = duet.environment.create_guest(CODE, BUILD);
    for _ in 0..PAST_TIMEOUT_TICKS {
        duet.run_tick(IDLE, IDLE);
        second_guest.run_tick(PAUSE);
    }
    assert_eq!(second_guest.driver.state, GuestState::Waiting(WaitReason::OtherGuest), "the state");
    second_guest.close().unwrap();
    duet.run_idle_ticks(SETTLE_TICKS);
    assert_eq!(duet.guest.driver.state, GuestState::Playing, "the first guest's state");
    duet.close_and_compare_recordings("");
}

#[test]
fn invalid_datagrams_are_dropped() {
    let mut duet = Duet::start_with_bots(Conditions::LOSSY);
    let mut random = fastrand::Rng::with_seed(1);
    let mut wrong_code_link = duet.environment.create_link("wrong-code");
    for _ in 0..5 * TICKS_PER_SECOND {
        duet.run_tick(IDLE, IDLE);
        let connection = Connection { route: HOST_ADDRESS.into(), id: random.u64(..) };
        wrong_code_link.send_message(connection, &GuestMessage::Close(CloseReason::Left));
        let in_flight = &mut duet.environment.network.borrow_mut().in_flight;
        for _ in 0..8 {
            let Some(mut copy) = random.choice(in_flight.iter()).cloned() else { continue };
            let Datagram { bytes, source, destination, .. } = &mut copy;
            let index = random.usize(..bytes.len().max(1));
            match random.u8(..6) {
                0 if !bytes.is_empty() => bytes[index] ^= 1 << random.u8(..8),
                1 => bytes.truncate(index),
                2 => bytes.resize(MAX_DATAGRAM_BYTES + random.usize(..64_000), 0),
                3 => random.fill(bytes),
                4 => (*source, *destination) = (*destination, *source),
                // A duplicate.
                _ => {}
            }
            in_flight.push(copy);
        }
    }
    assert_eq!(duet.guest.driver.state, GuestState::Playing, "the guest's state");
    duet.close_and_compare_recordings("");
}

#[test]
fn link_rejects_wrong_types_and_oversized_messages_and_bounds_each_read() {
    let mut duet = Duet::new(create_upgraded_save());
    let [mut sender, mut receiver] = [(); 2].map(|()| duet.environment.create_link(CODE));
    let connection = Connection { route: SocketAddr::new(HOST_ADDRESS.ip(), 4).into(), id: 1 };
    let create_hello = |length| GuestMessage::Hello { build: "x".repeat(length) };
    let mut receive_count = || {
        duet.environment.network.borrow_mut().tick += 1;
        receiver.receive_messages::<GuestMessage>().len()
    };
    sender.send_message(connection, &create_hello(MAX_DATAGRAM_BYTES));
    // This has the same encoding as a `Hello`.
    sender.send_message(connection, &HostMessage::OtherBuild { build: BUILD.into() });
    assert_eq!(receive_count(), 0, "the invalid messages received");
    for _ in 0..MAX_DATAGRAMS_PER_TICK + 1 {
        sender.send_message(connection, &create_hello(1));
    }
    assert_eq!([receive_count(), receive_count()], [MAX_DATAGRAMS_PER_TICK, 1], "per tick");
}

#[test]
fn companion_replaces_a_guest_that_leaves_or_times_out() {
    for (is_killed, expected_message) in [(false, "guest has left"), (true, "guest has timed out")]
    {
        let mut duet = Duet::start_with_bots(Conditions::LOSSY);
        duet.run_idle_ticks(2 * TICKS_PER_SECOND);
        if is_killed {
            duet.guest.is_running = false;
            duet.run_idle_ticks(TICKS_PER_SECOND);
            assert_contains(&duet.get_host_message(), "no data from the guest");
        } else {
            duet.guest.close().unwrap();
        }
        duet.wait_until("a disconnection", |duet| duet.host.driver.peer.session.is_none());
        assert_contains(&duet.get_host_message(), expected_message);
        let takeover_ticks = duet.wait_until("a moving companion", |duet| {
            let floor = &duet.get_game().floor;
            floor.tick_count > floor.partner_steered_until && floor.partner.velocity != IDLE.steer
        });
        assert!(
            takeover_ticks < TICKS_PER_SECOND,
            "expected a prompt takeover, got {takeover_ticks} ticks"
        );

        duet.host.close().unwrap();
        let [host, guest] = ["host.replay", "guest.replay"].map(|name| duet.read_replay(name));
        play_to_end(&host).unwrap();
        assert_eq!(guest.inputs, host.inputs[..guest.inputs.len().max(1)], "the guest's inputs");
    }
}

#[test]
fn guest_rejoins_at_the_next_floor_and_no_progress_is_lost() {
    let mut duet = Duet::start_with_bots(Conditions::SLOW);
    duet.run_idle_ticks(2 * TICKS_PER_SECOND);
    duet.guest.is_running = false;
    duet.guest = duet.environment.create_guest(CODE, BUILD);
    duet.run_idle_ticks(PAST_TIMEOUT_TICKS + SETTLE_TICKS);
    assert_eq!(
        duet.guest.driver.state,
        GuestState::Waiting(WaitReason::FloorInProgress),
        "the state"
    );
    duet.wait_until("a session", |duet| duet.host.driver.peer.session.is_some());
    duet.host.driver.peer.bot = None;
    duet.wait_for_session();
    duet.run_idle_ticks(SETTLE_TICKS);
    duet.assert_screen(Screen::Play);

    // The first recording ends on entering floor 2. One more tick gives the floor without a rejoin.
    let mut expected = play_to_end(&duet.read_replay("host.replay")).unwrap();
    expected.update(IDLE);
    assert_eq!(expected.progress.run.depth, 2, "the depth");
    let actual = &duet.guest.driver.peer.timeline.confirmed;
    assert_eq!(actual.progress.run, expected.progress.run, "the run");
    assert_eq!(actual.progress.save, expected.progress.save, "the save");
    assert_eq!(actual.floor.entities.get_count(), expected.floor.entities.get_count(), "the pool");
    assert_eq!(actual.floor.random.0, expected.floor.random.0, "the random generator");
    duet.close_and_compare_recordings("-2");
}

#[test]
fn guest_is_told_when_the_host_leaves_or_times_out() {
    let mut duet = Duet::start(Conditions::LOSSY);
    duet.close_and_compare_recordings("");
    assert_eq!(duet.get_guest_message(), "the host has left", "the guest's message");
    assert_eq!(duet.read_save().run.depth, 1, "the saved depth");

    let mut duet = Duet::start(Conditions::LOSSY);
    duet.host.is_running = false;
    duet.run_idle_ticks(PAST_TIMEOUT_TICKS);
    assert_eq!(duet.get_guest_message(), "the host has timed out", "the guest's message");
    duet.guest.close().expect_err("expected the guest to fail");
    assert!(duet.read_replay("guest.replay").finished, "expected a finished recording");
}

#[test]
fn guest_that_resumes_after_its_timeout_is_told() {
    let mut duet = Duet::start(Conditions::SLOW);
    duet.guest.is_running = false;
    duet.run_idle_ticks(PAST_TIMEOUT_TICKS);
    duet.guest.is_running = true;
    duet.run_idle_ticks(SETTLE_TICKS);
    assert_contains(&duet.get_guest_message(), "join again");
}

#[test]
fn game_resumes_after_an_outage_and_keeps_a_press_made_during_it() {
    let mut duet = Duet::start(Conditions::SLOW);
    duet.set_conditions(Conditions::OFFLINE);
    duet.run_idle_ticks(3 * TICKS_PER_SECOND);
    duet.run_tick(IDLE, PAUSE);
    duet.set_conditions(Conditions::SLOW);
    // GGRS resends the inputs of a stalled game by the wall clock, after 200 ms.
    thread::sleep(Duration::from_millis(250));
    duet.run_idle_ticks(2 * SETTLE_TICKS);
    duet.assert_screen(Screen::Pause);
    duet.close_and_compare_recordings("");
}

#[test]
fn host_returns_to_the_lobby_when_another_window_changes_the_save() {
    let mut duet = Duet::start(Conditions::SLOW);
    let mut newer_save = create_upgraded_save();
    newer_save.banked_gold = 99;
    newer_save.update_checksum();
    fs::write(duet.environment.get_path("save"), bytemuck::bytes_of(&newer_save)).unwrap();
    duet.host.save_store.as_mut().unwrap().reload(&mut duet.host.driver, &mut duet.host.view);
    duet.run_idle_ticks(SETTLE_TICKS);
    assert_eq!(duet.host.driver.state, HostState::Lobby, "the host's state");
    assert_eq!(duet.get_guest_message(), "the host has left", "the guest's message");
    duet.host.close().unwrap();
    assert_eq!(duet.read_save(), newer_save, "the save");
}

#[test]
fn options_are_validated() {
    let parse_host = |line: &str| {
        Options::try_parse_from(iter::once("game").chain(line.split_whitespace()))
            .map(|options| options.network.host.map(|address| address.to_string()))
            .map_err(|error| error.to_string())
    };
    assert_eq!(parse_host("--bot"), Ok(None), "without --host");
    assert_eq!(parse_host("--host 7777"), Ok(Some("0.0.0.0:7777".into())), "a port alone");
    assert_eq!(parse_host("--host [::1]:7777 --code abcd"), Ok(Some("[::1]:7777".into())), "IPv6");
    for (line, expected) in [
        ("--host 70000", "expected a port"),
        ("--host 1 --code abc", "4 to 32"),
        ("--host 1 --code ab$cd", "letters or digits"),
        ("--host 1 --lab", "cannot be used"),
        ("--host 1 --join 127.0.0.1:1 --code abcd", "cannot be used"),
        ("--join 127.0.0.1:1", "--code"),
        ("--join 127.0.0.1 --code abcd", "expected a host and a port"),
        ("--code abcd", "--host"),
    ] {
        assert_contains(&parse_host(line).unwrap_err(), expected);
    }
}
