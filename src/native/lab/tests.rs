use super::effect_preview::DUMMY_COUNT;
use super::options::{MAX_DEPTH, list_monsters};
use super::scene_panel::Row;
use super::*;
use crate::options::Options;
use clap::Parser;
use thirteen_below::audio::Effect;
use thirteen_below::render::Canvas;
use thirteen_below::sim::{Group, Kind, LAST_FLOOR, MAX_LEVEL, Screen, TICKS_PER_SECOND};

struct Harness {
    lab: Lab,
    game: Box<Game>,
}

impl Harness {
    fn open(arguments: &str) -> Result<Self, clap::Error> {
        let words = ["thirteen-below", "--lab"].into_iter().chain(arguments.split_whitespace());
        let options = Options::try_parse_from(words)?;
        let mut game: Box<Game> = bytemuck::zeroed_box();
        game.start(options.seed.unwrap_or(1), false);
        Ok(Self { lab: Lab::new(&options.lab, Player::default(), &mut game), game })
    }

    fn press_key(&mut self, key: KeyCode) -> bool {
        self.lab.handle_key(&mut self.game, key, false)
    }

    fn press_on_row(&mut self, row: Row, key: KeyCode) {
        while self.lab.scene_panel.rows.get_selected() != row {
            self.press_key(KeyCode::Down);
        }
        assert!(self.press_key(key), "expected the panel to handle {key:?}");
    }

    /// Also renders a frame, so that a scene that the renderer panics on fails the test.
    fn run_ticks(&mut self, tick_count: i32) {
        for _ in 0..tick_count {
            self.lab.run_tick(&mut self.game, Input::default(), &mut Inspector::default());
        }
        bytemuck::zeroed_box::<Canvas>().draw_frame(&self.game);
    }

    fn count_entities(&self, kind: Kind) -> usize {
        self.game.floor.entities.iter().filter(|entity| entity.kind == kind).count()
    }
}

#[test]
fn options_set_floor_band_and_crowd() {
    let mut harness =
        Harness::open("--floor 7 --band Bell:5,power:2 --spawn skull:10000,dragon").unwrap();
    let counts = [Kind::Skull, Kind::Dragon].map(|kind| harness.count_entities(kind));
    assert_eq!(counts, [10_000, 1], "skulls and dragons");
    harness.run_ticks(TICKS_PER_SECOND);
    let game = harness.game;
    assert_eq!((game.screen, game.progress.run.depth), (Screen::Play, 7), "the scene");
    let levels =
        [Kind::Lute, Kind::Bell, Kind::Power].map(|item| game.progress.get_effective_level(item));
    assert_eq!(levels, [0, 5, 2], "the levels");
}

#[test]
fn invalid_option_is_rejected_with_valid_values() {
    for (arguments, expected) in [
        ("--band kazoo:1", "no item is called `kazoo`; choose from lute, drum"),
        ("--band power:99", &format!("from 0 to {MAX_LEVEL}")),
        ("--spawn lute:1", "bat, "),
        ("--spawn bat:10001", "from 0 to 10000"),
        ("--floor 10000", "0..=9999"),
        ("--record lab.replay", "cannot be used with"),
    ] {
        let message = Harness::open(arguments).err().unwrap().to_string();
        assert!(message.contains(expected), "expected {expected:?} in {message:?}");
    }
}

#[test]
fn band_is_kept_on_every_floor_and_past_the_last() {
    let mut harness = Harness::open("--floor 0 --band horn:2").unwrap();
    harness.press_on_row(Row::Item(Kind::Horn), KeyCode::Right);
    for depth in 1..=LAST_FLOOR + 1 {
        harness.press_on_row(Row::Floor, KeyCode::Right);
        harness.run_ticks(2);
        let game = &harness.game;
        assert_eq!((game.screen, game.progress.run.depth), (Screen::Play, depth), "the scene");
        let levels = [Kind::Lute, Kind::Horn].map(|item| game.progress.get_effective_level(item));
        assert_eq!(levels, [0, 3], "the levels on floor {depth}");
    }
}

#[test]
fn every_monster_can_be_spawned_fought_in_safe_mode_and_cleared() {
    for (index, monster) in list_monsters().into_iter().enumerate() {
        let mut harness = Harness::open("--band drum:5").unwrap();
        harness.press_on_row(Row::Clear, KeyCode::Enter);
        (0..index).for_each(|_| harness.press_on_row(Row::Monster, KeyCode::Right));
        (0..3).for_each(|_| harness.press_on_row(Row::Count, KeyCode::Left));
        harness.press_on_row(Row::Count, KeyCode::Enter);
        assert_eq!(harness.count_entities(monster), 1_000, "{monster:?}");
        harness.run_ticks(3 * TICKS_PER_SECOND);
        assert_eq!(harness.game.screen, Screen::Play, "{monster:?}");
        harness.press_on_row(Row::Clear, KeyCode::Enter);
        harness.run_ticks(2);
        assert_eq!(harness.count_entities(monster), 0, "{monster:?}");
    }
}

#[test]
fn game_runs_with_full_entity_pool() {
    let mut harness = Harness::open("--spawn bat:10000,kraken:10000,eye:10000").unwrap();
    assert!(harness.game.floor.entities.is_full(), "expected a full entity pool");
    harness.run_ticks(2 * TICKS_PER_SECOND);
    assert_eq!(harness.game.screen, Screen::Play, "the screen");
}

#[test]
fn every_effect_spawns_on_demand() {
    let mut harness = Harness::open("--floor 0").unwrap();
    for effect in harness.lab.scene_panel.effects.options.clone() {
        let before = harness.count_entities(effect);
        harness.press_on_row(Row::Effect, KeyCode::Enter);
        let after = harness.count_entities(effect);
        assert!(after > before, "expected more than {before} of {effect:?}, got {after}");
        harness.press_on_row(Row::Effect, KeyCode::Right);
        harness.run_ticks(TICKS_PER_SECOND);
    }
}

#[test]
fn every_sound_plays_on_demand() {
    let mut harness = Harness::open("--floor 0").unwrap();
    for sound in Effect::ALL {
        harness.run_ticks(TICKS_PER_SECOND);
        let before = harness.game.tracker.note_count;
        harness.press_on_row(Row::Sound, KeyCode::Enter);
        let after = harness.game.tracker.note_count;
        assert!(after > before, "expected more than {before} notes after {sound:?}, got {after}");
        harness.press_on_row(Row::Sound, KeyCode::Right);
    }
}

#[test]
fn hidden_panel_passes_arrow_keys_to_game() {
    let mut harness = Harness::open("").unwrap();
    assert!(!harness.press_key(KeyCode::W), "expected the visible panel to pass W on");
    harness.press_key(KeyCode::Tab);
    assert!(!harness.press_key(KeyCode::Right), "expected the hidden panel to pass Right on");
    assert_eq!(harness.game.progress.run.depth, 1, "the depth");
}

#[test]
fn relaunch_arguments_recreate_floor_band_and_crowd() {
    let mut harness = Harness::open("--floor 2 --band horn:3").unwrap();
    harness.press_on_row(Row::Floor, KeyCode::Right);
    harness.press_on_row(Row::Floor, KeyCode::Enter);
    harness.press_on_row(Row::Item(Kind::Power), KeyCode::Right);
    harness.press_on_row(Row::Count, KeyCode::Right);
    harness.press_on_row(Row::Count, KeyCode::Enter);
    let arguments = harness.lab.scene_panel.format_arguments(&harness.game);
    let relaunched = Harness::open(&arguments[2..].join(" ")).unwrap();
    let summarize_scene = |Harness { game, .. }: &Harness| {
        let kinds: Vec<_> = game.floor.entities.iter().map(|entity| entity.kind).collect();
        let effective_levels = [Kind::Lute, Kind::Horn, Kind::Power]
            .map(|item| game.progress.get_effective_level(item));
        (game.progress.run.depth, game.floor.hero.position, effective_levels, kinds)
    };
    assert_eq!(summarize_scene(&relaunched), summarize_scene(&harness), "the scene");
}

#[test]
fn editor_loops_every_effect_on_dummies_and_restores_the_scene() {
    let mut harness = Harness::open("--floor 5 --spawn crab:30").unwrap();
    let checksum = harness.game.get_checksum();
    harness.press_on_row(Row::Edit, KeyCode::Enter);
    for _ in 0..harness.lab.effect_editor.effects.options.len() {
        let effect = harness.lab.effect_editor.effects.get_selected();
        let mut spawn_count = 0;
        for _ in 0..3 * TICKS_PER_SECOND {
            let before = harness.count_entities(effect);
            harness.lab.run_tick(&mut harness.game, Input::default(), &mut Inspector::default());
            spawn_count += usize::from(harness.count_entities(effect) > before);
        }
        assert!(spawn_count >= 2, "expected {effect:?} to spawn twice, got {spawn_count}");
        assert_eq!(harness.count_entities(Kind::Skull), DUMMY_COUNT, "{effect:?}");
        assert_eq!(harness.game.screen, Screen::Play, "{effect:?}");
        let definition = harness.lab.effect_editor.format_edited_definition(effect);
        let expected = format!("{effect:?}: ");
        assert!(definition.starts_with(&expected), "expected {expected:?} to start {definition:?}");
        harness.press_key(KeyCode::Right);
    }
    harness.press_key(KeyCode::Up);
    harness.press_key(KeyCode::Enter);
    assert_eq!(harness.game.get_checksum(), checksum, "the restored scene's checksum");
}

#[test]
fn deep_floors_run_with_a_second_boss() {
    for depth in [15, 247, 1_000, MAX_DEPTH] {
        let mut harness = Harness::open(&format!("--floor {depth} --spawn dragon:2")).unwrap();
        harness.run_ticks(3 * TICKS_PER_SECOND);
        let game = &harness.game;
        assert_eq!((game.screen, game.progress.run.depth), (Screen::Play, depth), "the scene");
        harness.press_on_row(Row::Clear, KeyCode::Enter);
        harness.run_ticks(2);
        assert_eq!(harness.count_entities(Kind::Dragon), 0, "floor {depth}");
    }
}

#[test]
fn band_option_gives_evolutions_and_rule_relics() {
    let (evolution, relic) = (Group::Evolution.get_kind(0), Group::RuleRelic.get_kind(0));
    let mut harness = Harness::open(&format!("--band lute:6,{relic:?}:2")).unwrap();
    assert_eq!(harness.game.progress.get_effective_level(relic), 2, "the level of {relic:?}");
    let has_struck = (0..2 * TICKS_PER_SECOND).any(|_| {
        harness.run_ticks(1);
        harness.count_entities(evolution) > 0
    });
    assert!(has_struck, "expected a strike of {evolution:?} within two seconds, got none");
}
