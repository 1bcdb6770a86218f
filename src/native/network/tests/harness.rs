//! Runs both drivers as their windows would.

use super::simulated_network::{Conditions, SimulatedNetwork, SimulatedSocket};
use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::network::guest::Guest;
use crate::network::host::Host;
use crate::network::link::Link;
use crate::network::peer::Peer;
use crate::network::replays::Replays;
use crate::network::session::Role;
use crate::save::{self, SaveStore};
use std::cell::RefCell;
use std::fs;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::rc::Rc;
use tempfile::TempDir;
use thirteen_below::devtools::bot::{Bot, Strategy};
use thirteen_below::devtools::replay::{Mismatch, Playback, Replay};
use thirteen_below::input::{Button, Input, MAX_DEFLECTION};
use thirteen_below::point::Point;
use thirteen_below::sim::{Game, Kind, Save, Screen, TICKS_PER_SECOND};

pub const CODE: &str = "test-code";
pub const BUILD: &str = "build-a";
pub const HOST_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);
pub const IDLE: Input = bytemuck::zeroed();
pub const RIGHT: Input = Input { steer: Point::new(MAX_DEFLECTION, 0), ..IDLE };
pub const DOWN: Input = Input { steer: Point::new(0, MAX_DEFLECTION), ..IDLE };
pub const CONFIRM: Input =
    Input { button: Button::Confirm, action_mask: Input::HERO_DASH_BIT, ..IDLE };
pub const PAUSE: Input = Input { button: Button::Pause, ..IDLE };
/// Longer than any delay and rollback.
pub const SETTLE_TICKS: i32 = 30;
/// This only prevents a hang.
const MAX_WAIT_TICKS: i32 = 600 * TICKS_PER_SECOND;

/// One window.
pub struct Side<D> {
    pub driver: D,
    pub view: Box<Game>,
    pub inspector: Inspector,
    pub save_store: Option<SaveStore>,
    /// False simulates a process that was killed or stopped.
    pub is_running: bool,
}

impl<D: Driver> Side<D> {
    fn new(driver: D) -> Self {
        let (view, inspector) = (bytemuck::zeroed_box(), Inspector::default());
        Self { driver, view, inspector, save_store: None, is_running: true }
    }

    pub fn run_tick(&mut self, input: Input) {
        if self.is_running {
            self.driver.run_tick(&mut self.view, input, &mut self.inspector);
        }
    }

    pub fn close(&mut self) -> anyhow::Result<()> {
        self.is_running = false;
        let (result, save) = (self.driver.close(&self.view), self.driver.get_save(&self.view));
        self.save_store.take().map_or(Ok(()), |store| store.close(&save)).and(result)
    }
}

pub struct Duet {
    pub host: Side<Host>,
    pub guest: Side<Guest>,
    pub environment: Environment,
}

pub struct Environment {
    pub network: Rc<RefCell<SimulatedNetwork>>,
    directory: TempDir,
    last_port: u16,
}

impl Environment {
    pub fn get_path(&self, file_name: &str) -> PathBuf {
        self.directory.path().join(file_name)
    }

    /// The first link has the host's address.
    pub fn create_link(&mut self, code: &str) -> Link {
        self.last_port += 1;
        let address = SocketAddr::new(HOST_ADDRESS.ip(), self.last_port);
        Link::new(SimulatedSocket { network: self.network.clone(), address }, code.parse().unwrap())
    }

    fn create_peer(&self, role: Role, build: &str) -> Peer {
        let recording = Some(self.get_path(&format!("{role:?}.replay").to_lowercase()));
        Peer::new(role, build.into(), None, Replays::new(recording, self.get_path("")))
    }

    pub fn create_guest(&mut self, code: &str, build: &str) -> Side<Guest> {
        let link = self.create_link(code);
        Side::new(Guest::new(self.create_peer(Role::Guest, build), link, HOST_ADDRESS))
    }
}

/// A save with more upgrades than the stall sells, so that the bots survive whatever the balance is.
pub fn create_upgraded_save() -> Save {
    let mut save: Save = bytemuck::zeroed();
    save.upgrades.set(Kind::Heart, 60);
    save.upgrades.set(Kind::Power, 6);
    save.update_checksum();
    save
}

impl Duet {
    /// Neither side has run yet. The host's save file holds `save`.
    pub fn new(save: Save) -> Self {
        let network =
            SimulatedNetwork { tick: 0, conditions: Conditions::PERFECT, in_flight: vec![] };
        let directory = TempDir::new().unwrap();
        let mut environment =
            Environment { network: Rc::new(network.into()), directory, last_port: 0 };
        fs::write(environment.get_path("save"), bytemuck::bytes_of(&save)).unwrap();
        let mut save_store = SaveStore::open(environment.get_path("save"), 1);
        let (link, peer) =
            (environment.create_link(CODE), environment.create_peer(Role::Host, BUILD));
        let initial_state = save_store.get_initial_state();
        let mut host = Side::new(Host::new(peer, link, "join instructions".into(), initial_state));
        save_store.mark_clean(host.driver.get_save(&host.view));
        host.save_store = Some(save_store);
        Self { host, guest: environment.create_guest(CODE, BUILD), environment }
    }

    /// Both sides are on floor 1, which waits for a hero to move.
    pub fn start(conditions: Conditions) -> Self {
        Self::start_from(create_upgraded_save(), conditions)
    }

    /// Both sides have left the title of `save`, and are on the same tick.
    pub fn start_from(save: Save, conditions: Conditions) -> Self {
        let mut duet = Self::new(save);
        duet.wait_for_session();
        duet.set_conditions(conditions);
        duet.run_tick(IDLE, CONFIRM);
        duet.run_idle_ticks(2 * TICKS_PER_SECOND);
        duet.align_ticks();
        duet.assert_screen(Screen::Play);
        duet
    }

    pub fn start_with_bots(conditions: Conditions) -> Self {
        let mut duet = Self::start(conditions);
        duet.host.driver.peer.bot = Some(Bot::new(Strategy::Ordinary, 0));
        duet.guest.driver.peer.bot = Some(Bot::new(Strategy::Ordinary, 1));
        duet
    }

    /// The predicted tick counts of the host and the guest.
    pub fn get_tick_counts(&self) -> [u32; 2] {
        [&self.host.driver.peer, &self.guest.driver.peer]
            .map(|peer| peer.timeline.get_predicted_tick_count())
    }

    /// Stops the leading side until the other has caught up. Pacing tolerates a small lead.
    fn align_ticks(&mut self) {
        self.wait_until("equal tick counts", |duet| {
            let [host_tick, guest_tick] = duet.get_tick_counts();
            duet.host.is_running = host_tick <= guest_tick;
            duet.guest.is_running = guest_tick <= host_tick;
            host_tick == guest_tick
        });
    }

    pub fn set_conditions(&mut self, conditions: Conditions) {
        self.environment.network.borrow_mut().conditions = conditions;
    }

    pub fn run_tick(&mut self, host_input: Input, guest_input: Input) {
        self.environment.network.borrow_mut().tick += 1;
        self.host.run_tick(host_input);
        self.guest.run_tick(guest_input);
    }

    pub fn run_ticks(&mut self, tick_count: i32, host_input: Input, guest_input: Input) {
        (0..tick_count).for_each(|_| self.run_tick(host_input, guest_input));
    }

    pub fn run_idle_ticks(&mut self, tick_count: i32) {
        self.run_ticks(tick_count, IDLE, IDLE);
    }

    /// Runs idle ticks until `condition` holds, and returns their count.
    #[track_caller]
    pub fn wait_until(
        &mut self,
        description: &str,
        mut condition: impl FnMut(&mut Self) -> bool,
    ) -> i32 {
        for tick_count in 0..MAX_WAIT_TICKS {
            if condition(self) {
                return tick_count;
            }
            self.run_tick(IDLE, IDLE);
        }
        let (host, guest) = (&self.host.driver.state, &self.guest.driver.state);
        panic!("expected {description} within {MAX_WAIT_TICKS} ticks, got {host:?} and {guest:?}");
    }

    /// GGRS repeats a lost handshake by the wall clock, so this needs a network without loss.
    pub fn wait_for_session(&mut self) {
        self.wait_until("a confirmed tick", |duet| {
            let peer = &duet.guest.driver.peer;
            peer.session.is_some() && peer.timeline.get_confirmed_tick_count() > 0
        });
    }

    #[track_caller]
    pub fn assert_screen(&self, expected: Screen) {
        assert_eq!([self.host.view.screen, self.guest.view.screen], [expected; 2], "both screens");
    }

    /// The host's confirmed game.
    pub fn get_game(&self) -> &Game {
        &self.host.driver.peer.timeline.confirmed
    }

    pub fn get_host_message(&self) -> String {
        self.host.driver.get_status().map(|(_, message)| message).unwrap_or_default()
    }

    pub fn get_guest_message(&self) -> String {
        self.guest.driver.get_status().map(|(_, message)| message).unwrap_or_default()
    }

    pub fn read_save(&self) -> Save {
        save::peek_save(&self.environment.get_path("save")).expect("a valid save")
    }

    pub fn read_replay(&self, file_name: &str) -> Replay {
        Replay::open(&self.environment.get_path(file_name)).unwrap()
    }

    /// Closes the host and then the guest, and checks that their recordings are equal and correct.
    #[track_caller]
    pub fn close_and_compare_recordings(&mut self, name_suffix: &str) -> Replay {
        self.set_conditions(Conditions::SLOW);
        self.run_idle_ticks(SETTLE_TICKS);
        self.host.close().unwrap();
        self.run_idle_ticks(SETTLE_TICKS);
        self.guest.close().unwrap();
        let [host, guest] =
            ["host", "guest"].map(|role| self.read_replay(&format!("{role}{name_suffix}.replay")));
        assert_eq!(guest.inputs.len(), host.inputs.len(), "the guest's recorded ticks");
        assert!(guest == host, "expected equal recordings, got different ones");
        play_to_end(&host).unwrap();
        host
    }
}

/// Plays `replay` without a network, and returns the final game or the first wrong checksum.
pub fn play_to_end(replay: &Replay) -> Result<Box<Game>, Mismatch> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    Playback::new(replay.clone(), &mut game).seek_to(&mut game, usize::MAX)?;
    Ok(game)
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "expected {expected:?} in {text:?}");
}
