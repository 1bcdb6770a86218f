//! The harness of the `game` and `render` tests: drives a [`Game`] and inspects its state.
//!
//! [`scene`] sets up floors, levels and crowds. Expected values come from the content tables, so
//! that tuning a number breaks no test.

use std::fmt::Debug;
use std::ops::{Deref, DerefMut, RangeBounds};
use thirteen_below::audio::{MAX_NOTES, Note, Song};
use thirteen_below::devtools::scene;
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{
    BOSS_DEATH_TICKS, Button, Entity, Game, Group, Input, Kind, MAX_DEFLECTION, MAX_LEVEL, Save,
    Screen, TICKS_PER_SECOND, TILE,
};

pub const RIGHT: Point = Point::new(MAX_DEFLECTION, 0);
pub const LEFT: Point = Point::new(-MAX_DEFLECTION, 0);
pub const DOWN: Point = Point::new(0, MAX_DEFLECTION);
/// A monster that walks straight at the hero and has no attack.
pub const DUMMY: Kind = Kind::Slime;
/// More health than any test removes.
pub const DUMMY_HEALTH: i32 = 1_000_000;
/// The level that an evolution gives its instrument.
pub const EVOLVED_LEVEL: i32 = MAX_LEVEL + 1;
/// Longer than two bars of any song.
pub const TWO_BAR_TIMEOUT: i32 = 10 * TICKS_PER_SECOND;

pub struct Harness(Box<Game>);

/// Constructors.
impl Harness {
    /// At the title, after a shell has loaded `save`.
    pub fn from_save(save: Save, seed: u32) -> Self {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        game.progress.save = save;
        game.start(seed, false);
        Self(game)
    }

    /// At the title of a first game.
    pub fn at_title(seed: u32) -> Self {
        Self::from_save(bytemuck::zeroed(), seed)
    }

    /// On a newly generated floor with a level 1 lute, before its first tick.
    pub fn at_floor_start(depth: i32, seed: u32) -> Self {
        let mut game = Self::at_title(seed);
        game.enter_floor(1);
        game.enter_floor(depth);
        game
    }

    /// As [`Self::at_floor_start`], but the floor does not wait for the player to move.
    pub fn on_floor(depth: i32, seed: u32) -> Self {
        let mut game = Self::at_floor_start(1, seed);
        scene::enter_floor(&mut game, depth, []);
        game
    }

    /// As [`Self::on_floor`], without monsters, and past any prelude.
    pub fn on_cleared_floor(depth: i32, seed: u32) -> Self {
        let mut game = Self::on_floor(depth, seed);
        game.remove_monsters();
        game.floor.is_prelude = false;
        game
    }

    pub fn at_camp() -> Self {
        let mut game = Self::at_title(0);
        scene::enter_floor(&mut game, 0, []);
        game
    }

    /// In an empty square of 25×25 tiles, without instruments. The depth is 0, so no fuel burns,
    /// nothing spawns and no statistic is scaled.
    pub fn in_open_area() -> Self {
        let mut game = Self::at_camp();
        game.floor.entities.clear();
        for index in 0..25 * 25 {
            let offset = Point::new(index % 25 - 12, index / 25 - 12) * TILE;
            let position = game.floor.hero.position + offset;
            game.floor.tiles.carve_tile(position);
        }
        game.run_ticks(1);
        game
    }

    /// A new process that has loaded this game's save and dismissed the title.
    pub fn reopen(&self) -> Self {
        let mut game = Self::from_save(self.progress.save, 0);
        game.press_button(Button::Confirm);
        game
    }
}

/// Input.
impl Harness {
    pub fn steer_hero(&mut self, steer: Point, tick_count: i32) {
        for _ in 0..tick_count {
            self.update(Input { steer, ..Input::default() });
        }
    }

    /// Runs without input.
    pub fn run_ticks(&mut self, tick_count: i32) {
        self.steer_hero(Point::ZERO, tick_count);
    }

    /// Runs one tick without input, and returns the timbres of the notes that the band and the
    /// effects emitted. The song's own tracks are excluded, because they share timbres with the band.
    pub fn run_tick_and_get_timbres(&mut self) -> Vec<i32> {
        let (mut song_only, floor) = (self.tracker, &self.floor);
        let tempo_level = self.progress.get_effective_level(Kind::Tempo);
        song_only.advance_tick(tempo_level, floor.boss_stage, floor.get_streak());
        self.run_ticks(1);
        self.get_notes_since(song_only.note_count).iter().map(|note| note.timbre).collect()
    }

    /// Runs at least one tick without input, until `is_done`, and returns the number of ticks.
    #[track_caller]
    pub fn wait_until(
        &mut self,
        expectation: &str,
        timeout_ticks: i32,
        mut is_done: impl FnMut(&mut Self) -> bool,
    ) -> i32 {
        for tick_count in 1..=timeout_ticks {
            self.run_ticks(1);
            if is_done(self) {
                return tick_count;
            }
        }
        let run = self.progress.run;
        panic!(
            "expected {expectation} within {timeout_ticks} ticks, found none \
             (screen {:?}, depth {}, health {})",
            self.screen, run.depth, run.health
        );
    }

    #[track_caller]
    pub fn wait_for_screen(&mut self, screen: Screen) {
        self.wait_until(&format!("the {screen:?} screen"), TICKS_PER_SECOND, |game| {
            game.screen == screen
        });
    }

    /// Runs until a press on the next tick is in the middle of the dash window.
    #[track_caller]
    pub fn wait_for_beat(&mut self) {
        self.wait_until("a beat", TWO_BAR_TIMEOUT, |game| {
            game.floor.rhythm.get_starting_beat().is_some()
        });
    }

    pub fn press_button(&mut self, button: Button) {
        self.update(Input { button, ..Input::default() });
    }

    pub fn press_dash(&mut self) {
        self.update(Input { action_mask: Input::HERO_DASH_BIT, ..Input::default() });
    }

    #[track_caller]
    pub fn dash_on_beat(&mut self) {
        self.wait_for_beat();
        self.press_dash();
    }

    /// Waits out the input guard, and confirms the highlighted row or dismisses an ending.
    pub fn confirm_screen(&mut self) {
        self.run_ticks(TICKS_PER_SECOND);
        self.press_button(Button::Confirm);
    }

    #[track_caller]
    pub fn highlight_row(&mut self, kind: Kind) {
        let rows = self.get_rows();
        let Some(row_index) = rows.iter().position(|&row| row == kind) else {
            panic!("expected the row {kind:?} on {:?}, found {rows:?}", self.screen);
        };
        self.menu.cursor = row_index as i32;
    }

    #[track_caller]
    pub fn select_row(&mut self, kind: Kind) {
        self.highlight_row(kind);
        self.confirm_screen();
    }
}

/// Changes to the state.
impl Harness {
    /// Spawns a single entity at rest, (`x`, `y`) pixels from the hero.
    pub fn spawn_entity(&mut self, kind: Kind, x: i32, y: i32) -> &mut Entity {
        let (position, first_index) = (self.get_position(x, y), self.floor.entities.get_count());
        self.spawn_at(kind, position).velocity = Point::ZERO;
        let entities = &mut self.floor.entities;
        for index in first_index + 1..entities.get_count() {
            entities[index].remaining_ticks = 0;
        }
        entities.remove_dead();
        let last_index = entities.get_count() - 1;
        &mut entities[last_index]
    }

    /// Spawns a [`DUMMY`] with [`DUMMY_HEALTH`], and makes the hero invulnerable.
    pub fn spawn_dummy(&mut self, x: i32, y: i32) -> &mut Entity {
        self.make_invulnerable();
        let dummy = self.spawn_entity(DUMMY, x, y);
        dummy.health = DUMMY_HEALTH;
        dummy
    }

    /// Returns every monster to its spawn position, at rest.
    pub fn reset_monster_positions(&mut self) {
        self.update_monsters(|monster| {
            (monster.position, monster.velocity) = (monster.origin, Point::ZERO);
        });
    }

    /// Removes every monster without its drops, and cancels the pending packs.
    pub fn remove_monsters(&mut self) {
        self.update_monsters(|monster| monster.remaining_ticks = 0);
        self.floor.entities.remove_dead();
        self.floor.pending_packs = 0;
    }

    fn update_monsters(&mut self, update: impl Fn(&mut Entity)) {
        for index in 0..self.floor.entities.get_count() {
            if self.floor.entities[index].is_living_monster() {
                update(&mut self.floor.entities[index]);
            }
        }
    }

    /// Kills the oldest living `kind` with a strike, and runs until its drops have spawned.
    #[track_caller]
    pub fn kill_monster(&mut self, kind: Kind) {
        let expected_count = self.find_all(kind).len().saturating_sub(1);
        let monster = self.find_first_mut(kind);
        monster.health = 1;
        let position = monster.position;
        self.spawn_from(Kind::Bell, position, Point::ZERO);
        self.wait_until(
            &format!("the death of {kind:?}"),
            BOSS_DEATH_TICKS + TICKS_PER_SECOND,
            |game| game.find_all(kind).len() == expected_count && !game.floor.is_celebrating,
        );
    }

    /// Runs one tick in which a projectile touches the hero, without invulnerability.
    pub fn hit_hero(&mut self) {
        (self.floor.invulnerable_until, self.floor.is_prelude) = (0, false);
        self.spawn_entity(Kind::Spore, 0, 0);
        self.run_ticks(1);
        self.find_first_mut(Kind::Spore).remaining_ticks = 0;
    }

    #[track_caller]
    pub fn kill_hero(&mut self) {
        self.progress.run.health = 1;
        self.hit_hero();
        assert_eq!(self.screen, Screen::Dead, "the screen after a hit at 1 health");
    }

    /// Starts `song` exactly on its first beat.
    pub fn restart_song(&mut self, song: Song) {
        self.tracker.position = 0;
        self.tracker.start_song(song);
    }

    pub fn make_invulnerable(&mut self) {
        self.floor.invulnerable_until = i32::MAX;
    }

    pub fn set_effective_level(&mut self, item: Kind, level: i32) {
        scene::set_effective_level(self, item, level);
    }

    /// Stops the notes of `instrument`. Its strikes keep the shape and the size of its level.
    pub fn mute_instrument(&mut self, instrument: Kind) {
        let level = self.progress.run.levels.get(instrument);
        self.progress.save.upgrades.set(instrument, -level);
    }

    /// Teleports the hero onto the oldest `kind`.
    #[track_caller]
    pub fn move_hero_to(&mut self, kind: Kind) {
        self.floor.hero.position = self.find_first(kind).position;
        self.floor.hero.dwell_ticks = 0;
    }

    /// Clears the floor, opens its exits, and stands on `exit` until it is taken.
    #[track_caller]
    pub fn take_exit(&mut self, exit: Kind) {
        let depth = self.progress.run.depth;
        self.remove_monsters();
        self.floor.remaining_objectives = 0;
        // A new floor waits for a move after its first tick.
        self.steer_hero(RIGHT, 2);
        self.move_hero_to(exit);
        self.wait_until(&format!("{exit:?} to be taken"), exit.get_dwell_ticks(), |game| {
            game.progress.run.depth != depth || game.screen == Screen::Won
        });
    }

    #[track_caller]
    pub fn trigger_level_up(&mut self) {
        self.progress.run.experience = self.progress.run.get_required_experience();
        self.wait_for_screen(Screen::Cards);
    }

    /// Spawns a chest under the hero, and runs until its offers are shown.
    #[track_caller]
    pub fn open_chest(&mut self) {
        self.spawn_entity(Kind::Chest, 0, 0);
        self.wait_for_screen(Screen::Cards);
    }
}

/// Queries.
impl Harness {
    /// The world position (`x`, `y`) pixels from the hero.
    pub fn get_position(&self, x: i32, y: i32) -> Point {
        self.floor.hero.position + Point::new(x, y) * PIXEL
    }

    /// The distance from the hero to `position`, in pixels.
    pub fn get_distance(&self, position: Point) -> i32 {
        (position - self.floor.hero.position).get_length() / PIXEL
    }

    pub fn get_rows(&self) -> Vec<Kind> {
        (0..self.menu.row_count).map(|row_index| self.menu.get_row(row_index)).collect()
    }

    /// The instruments that the hero has.
    pub fn get_band(&self) -> Vec<Kind> {
        Group::Instrument
            .iter_kinds()
            .filter(|&kind| self.progress.get_effective_level(kind) > 0)
            .collect()
    }

    /// The notes that the tracker has emitted since its count was `start_count`.
    pub fn get_notes_since(&self, start_count: u32) -> Vec<Note> {
        let indices = start_count as usize..self.tracker.note_count as usize;
        assert_in_range("the number of notes to read", indices.len(), ..=MAX_NOTES);
        indices.map(|index| self.tracker.notes[index % MAX_NOTES]).collect()
    }

    /// Whether a note of `instrument` began on the last tick.
    pub fn is_note_start(&self, instrument: Kind) -> bool {
        self.floor.rhythm.is_step_start && self.floor.rhythm.note_mask & instrument.get_bit() != 0
    }

    /// The live entities of `kind`, oldest first.
    pub fn find_all(&self, kind: Kind) -> Vec<Entity> {
        self.floor.entities.iter().filter(|entity| is_live(entity, kind)).copied().collect()
    }

    pub fn has_entity(&self, kind: Kind) -> bool {
        self.floor.entities.iter().any(|entity| is_live(entity, kind))
    }

    #[track_caller]
    pub fn find_first(&self, kind: Kind) -> Entity {
        self.floor.entities[self.find_index(kind)]
    }

    #[track_caller]
    pub fn find_first_mut(&mut self, kind: Kind) -> &mut Entity {
        let index = self.find_index(kind);
        &mut self.floor.entities[index]
    }

    #[track_caller]
    fn find_index(&self, kind: Kind) -> usize {
        let Some(index) = self.floor.entities.iter().position(|entity| is_live(entity, kind))
        else {
            panic!("expected an entity of kind {kind:?}, found none");
        };
        index
    }

    pub fn iter_monsters(&self) -> impl Iterator<Item = &Entity> {
        self.floor.entities.iter().filter(|entity| entity.is_living_monster())
    }
}

impl Deref for Harness {
    type Target = Game;
    fn deref(&self) -> &Game {
        &self.0
    }
}

impl DerefMut for Harness {
    fn deref_mut(&mut self) -> &mut Game {
        &mut self.0
    }
}

fn is_live(entity: &Entity, kind: Kind) -> bool {
    entity.kind == kind && entity.remaining_ticks != 0
}

#[track_caller]
pub fn assert_in_range<T: Debug + PartialOrd>(
    label: &str,
    found: T,
    expected: impl RangeBounds<T> + Debug,
) {
    assert!(expected.contains(&found), "expected {label} in {expected:?}, found {found:?}");
}

/// The instrument that `strike` is, or that it evolves from.
pub fn get_instrument(strike: Kind) -> Kind {
    let mut instruments = Group::Instrument.iter_kinds();
    let instrument = instruments.find(|kind| kind.get_save_slot() == strike.get_save_slot());
    instrument.unwrap_or_else(|| panic!("expected an instrument or an evolution, found {strike:?}"))
}

/// The description of `kind` as it is displayed, with `number` for its `#`.
pub fn format_description(kind: Kind, number: i32) -> String {
    kind.get_description().as_str().replace('#', &number.to_string())
}

/// Whether `BLESS` is 1, which makes a test rewrite its reference file.
pub fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some_and(|value| value == "1")
}
