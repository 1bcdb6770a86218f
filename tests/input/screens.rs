use crate::driver::{DEVICES, Device, InputDriver};
use thirteen_below::point::Point;
use thirteen_below::sim::{Entity, Game, Kind, LAST_FLOOR, Screen, TILE};

/// Lists the screens, and matches on them without a wildcard, so that a new screen needs an entry.
macro_rules! define_routes {
    ($driver:ident: $($screen:ident => $route:expr,)*) => {
        const SCREENS: &[Screen] = &[$(Screen::$screen),*];

        pub fn reach_screen(device: Device, screen: Screen) -> InputDriver {
            let mut $driver = InputDriver::new(device);
            match screen {
                $(Screen::$screen => $route,)*
            }
            assert_eq!($driver.console.game.screen, screen, "with {device:?}");
            $driver
        }
    };
}

define_routes! {
    driver:
    Title => {},
    Play => driver.select_row(0),
    Pause => {
        driver.select_row(0);
        driver.press_pause();
    },
    Cards => walk_into(&mut driver, 1, Kind::Chest, |_| {}),
    Shop => walk_into(&mut driver, 0, Kind::Shop, |_| {}),
    Codex => walk_into(&mut driver, 0, Kind::Codex, |_| {}),
    Bands => walk_into(&mut driver, 0, Kind::Stair, |stair| stair.destination_depth = 4),
    Dead => walk_into(&mut driver, 1, Kind::Slime, |slime| slime.health = 1 << 20),
    Won => walk_into(&mut driver, LAST_FLOOR, Kind::Stair, |stair| stair.destination_depth = 0),
}

/// Enters an empty floor with one heart, spawns `kind` to the right, and walks into it.
fn walk_into(driver: &mut InputDriver, depth: i32, kind: Kind, configure: impl Fn(&mut Entity)) {
    let game = &mut driver.console.game;
    game.progress.save.discovered.0.fill(1);
    game.enter_floor(depth.min(1));
    game.enter_floor(depth);
    game.floor.entities.clear();
    game.floor.is_prelude = false;
    (game.progress.run.health, game.floor.remaining_objectives) = (1, 0);
    let path = [0, 1, 2].map(|index| game.floor.hero.position + Point::new(index * TILE, 0));
    for position in path {
        game.floor.tiles.carve_tile(position);
    }
    configure(game.spawn_at(kind, path[2]));
    let has_left_play = |game: &Game| game.screen != Screen::Play;
    driver.steer_until(1, 0, |game| {
        has_left_play(game) || game.floor.hero.position.x() >= path[2].x() - TILE / 2
    });
    driver.run_until(has_left_play);
}

#[test]
fn each_device_alone_reaches_and_leaves_every_screen() {
    for &screen in SCREENS {
        for device in DEVICES {
            let mut driver = reach_screen(device, screen);
            if screen == Screen::Play {
                driver.press_pause();
            } else {
                driver.select_row(0);
            }
            assert_ne!(driver.console.game.screen, screen, "with {device:?}");
        }
    }
}

#[test]
fn each_device_alone_selects_every_row_of_the_pause_menu_and_the_shop() {
    for screen in [Screen::Pause, Screen::Shop] {
        for device in DEVICES {
            let mut driver = reach_screen(device, screen);
            let row_count = driver.console.game.menu.row_count;
            assert!(row_count > 1, "expected several rows in {screen:?}, got {row_count}");
            // The last row of the stall closes it.
            for row_index in 1..row_count - i32::from(screen == Screen::Shop) {
                driver.select_row(row_index);
                assert_eq!(driver.console.game.menu.cursor, row_index, "{screen:?}, {device:?}");
            }
            driver.run_ticks(60);
            if screen == Screen::Pause || matches!(device, Device::Keyboard | Device::Gamepad) {
                driver.press_pause();
            } else {
                driver.select_row(0);
            }
            assert_eq!(driver.console.game.screen, Screen::Play, "{screen:?}, {device:?}");
        }
    }
}

#[test]
fn each_device_alone_scrolls_to_the_end_of_the_codex_and_closes_it_there() {
    for device in DEVICES {
        let mut driver = reach_screen(device, Screen::Codex);
        let last_index = driver.console.game.menu.row_count - 1;
        for row_index in 1..=last_index {
            driver.move_cursor_down();
            assert_eq!(driver.console.game.menu.cursor, row_index, "with {device:?}");
        }
        driver.select_row(last_index);
        assert_eq!(driver.console.game.screen, Screen::Play, "with {device:?}");
    }
}

#[test]
fn band_menu_starts_the_floor_or_returns_to_camp() {
    for device in DEVICES {
        for (row_index, expected_depth) in [(0, 0), (1, 4)] {
            let mut driver = reach_screen(device, Screen::Bands);
            driver.select_row(row_index);
            let game = &driver.console.game;
            let actual = (game.screen, game.progress.save.run.depth);
            assert_eq!(actual, (Screen::Play, expected_depth), "row {row_index} with {device:?}");
        }
    }
}

#[test]
fn paused_game_sleeps_and_each_device_wakes_it() {
    for duet_enabled in [0, 1] {
        for device in DEVICES {
            let mut driver = reach_screen(device, Screen::Pause);
            driver.console.game.progress.save.duet_enabled = duet_enabled;
            driver.run_ticks(600);
            let console = &driver.console;
            assert_eq!(
                (console.is_awake(), console.is_audible()),
                (false, false),
                "the awake and audible flags"
            );
            driver.select_row(3);
            assert!(driver.console.is_awake(), "expected {device:?} to wake the game");
        }
    }
}
