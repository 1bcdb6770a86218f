//! The lab's main panel: the floor, the band, and spawning.

use super::effect_editor::EffectEditor;
use super::options::{
    LabOptions, MAX_DEPTH, MAX_SPAWN_COUNT, get_max_effective_level, list_items, list_monsters,
};
use super::panel::Selector;
use crate::overlay::Overlay;
use thirteen_below::audio::Effect;
use thirteen_below::devtools::scene::{self, CrowdShape};
use thirteen_below::point::{PIXEL, Point};
use thirteen_below::sim::{Game, Group, Kind, Movement, Random, Role};

const SPAWN_COUNTS: [i32; 8] = [1, 10, 30, 100, 300, 1_000, 3_000, MAX_SPAWN_COUNT];
/// The distance from the hero at which an effect spawns, unless the hero fires it.
const EFFECT_DISTANCE: i32 = 40 * PIXEL;

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Floor,
    Monster,
    Count,
    Shape,
    Effect,
    Edit,
    Sound,
    Safe,
    Clear,
    Item(Kind),
}

pub struct ScenePanel {
    pub rows: Selector<Row>,
    monsters: Selector<Kind>,
    counts: Selector<i32>,
    shapes: Selector<CrowdShape>,
    pub effects: Selector<Kind>,
    sounds: Selector<Effect>,
    /// Whether health and fuel stay full, and experience offers no cards.
    pub is_safe_mode: bool,
    random: Random,
    /// Each kind and count spawned since the floor was entered or cleared.
    spawned: Vec<(Kind, i32)>,
}

impl ScenePanel {
    /// Takes a started `game` to the scene that `options` describe.
    pub fn new(options: &LabOptions, game: &mut Game) -> Self {
        use Row::*;
        let fixed_rows = [Floor, Monster, Count, Shape, Effect, Edit, Sound, Safe, Clear];
        let effects =
            Kind::iter_all().filter(|kind| kind.is_airborne() || kind.get_role() == Role::Pickup);
        let mut panel = Self {
            rows: Selector::new(fixed_rows.into_iter().chain(list_items().into_iter().map(Item))),
            monsters: Selector::new(list_monsters()),
            counts: Selector::new(SPAWN_COUNTS),
            shapes: Selector::new([CrowdShape::Packed, CrowdShape::Spread, CrowdShape::Heap]),
            effects: Selector::new(effects),
            sounds: Selector::new(thirteen_below::audio::Effect::ALL),
            is_safe_mode: true,
            random: game.floor.random,
            spawned: Vec::new(),
        };
        let default_band = [(Kind::Lute, options.band.is_empty().into())];
        scene::enter_floor(game, options.floor, default_band.iter().chain(&options.band).copied());
        for &(kind, count) in &options.spawn {
            panel.spawn_monsters(game, kind, count);
        }
        panel
    }

    /// Returns the command-line arguments that recreate the scene, as it was when last changed.
    #[cfg(any(test, feature = "watch"))]
    pub fn format_arguments(&self, game: &Game) -> Vec<String> {
        let (seed, depth) =
            (game.progress.save.seed as u32, game.progress.run.depth.min(MAX_DEPTH));
        let band = list_effective_levels(game).into_iter().map(|(item, effective_level)| {
            format!("--band={item:?}:{}", effective_level.clamp(0, get_max_effective_level(item)))
        });
        let crowds = self.spawned.iter().map(|(kind, count)| format!("--spawn={kind:?}:{count}"));
        let scene = [format!("--seed={seed}"), format!("--floor={depth}")];
        let flags = ["--lab", "--watch"].map(String::from);
        flags.into_iter().chain(scene).chain(band).chain(crowds).collect()
    }

    fn spawn_monsters(&mut self, game: &mut Game, kind: Kind, count: i32) {
        let shape = self.shapes.get_selected();
        scene::spawn_crowd(game, &[kind], count as usize, shape, &mut self.random);
        self.spawned.push((kind, count));
    }

    /// Enters the floor at `depth` with the current band.
    fn enter_floor(&mut self, game: &mut Game, depth: i32) {
        self.spawned.clear();
        scene::enter_floor(game, depth, list_effective_levels(game));
    }

    pub fn adjust_row(&mut self, game: &mut Game, step: i32) {
        match self.rows.get_selected() {
            Row::Floor => {
                self.enter_floor(game, (game.progress.run.depth + step).clamp(0, MAX_DEPTH))
            }
            Row::Monster => self.monsters.move_by(step),
            Row::Count => self.counts.move_by(step),
            Row::Shape => self.shapes.move_by(step),
            Row::Effect => self.effects.move_by(step),
            Row::Sound => self.sounds.move_by(step),
            Row::Safe => self.is_safe_mode ^= true,
            Row::Edit | Row::Clear => {}
            Row::Item(item) => {
                let effective_level = (game.progress.get_effective_level(item) + step)
                    .clamp(0, get_max_effective_level(item));
                scene::set_effective_level(game, item, effective_level);
            }
        }
    }

    pub fn activate_row(&mut self, game: &mut Game, editor: &mut EffectEditor) {
        match self.rows.get_selected() {
            Row::Floor => {
                game.progress.save.seed = game.floor.random.0;
                self.enter_floor(game, game.progress.run.depth);
            }
            Row::Monster | Row::Count | Row::Shape => {
                self.spawn_monsters(game, self.monsters.get_selected(), self.counts.get_selected());
            }
            Row::Effect => spawn_effect(game, self.effects.get_selected()),
            Row::Edit => editor.open(game, self.effects.get_selected()),
            Row::Sound => game.tracker.play_effect(self.sounds.get_selected()),
            Row::Clear => {
                self.spawned.clear();
                clear_floor(game);
            }
            Row::Safe | Row::Item(_) => self.adjust_row(game, 1),
        }
    }

    pub fn draw_panel(&self, game: &Game, overlay: &mut Overlay) {
        self.rows.draw_panel(overlay, |row| match row {
            Row::Floor => format!("floor {}", game.progress.run.depth),
            Row::Monster => format!("spawn {:?}", self.monsters.get_selected()),
            Row::Count => format!("count {}", self.counts.get_selected()),
            Row::Shape => format!("shape {:?}", self.shapes.get_selected()),
            Row::Effect => format!("effect {:?}", self.effects.get_selected()),
            Row::Edit => "edit effects".into(),
            Row::Sound => format!("sound {:?}", self.sounds.get_selected()),
            Row::Safe => format!("safe {}", if self.is_safe_mode { "on" } else { "off" }),
            Row::Clear => "clear".into(),
            Row::Item(item) => format!("{item:?} {}", game.progress.get_effective_level(item)),
        });
    }
}

fn list_effective_levels(game: &Game) -> Vec<(Kind, i32)> {
    list_items().into_iter().map(|item| (item, game.progress.get_effective_level(item))).collect()
}

/// A strike starts at the hero. Anything else starts ahead of the hero, and faces the hero.
fn spawn_effect(game: &mut Game, kind: Kind) {
    let hero = game.floor.hero;
    let offset = (hero.facing + Point::new(1, 0)).with_length(EFFECT_DISTANCE);
    if kind.get_role() == Role::Strike && kind.get_movement() != Movement::Drop {
        game.spawn_from(kind, hero.position, offset);
    } else {
        game.spawn_from(kind, hero.position + offset, offset * -1);
    }
}

/// Removes all that moves, without drops. Bosses die on the next tick, so that their stairs open.
fn clear_floor(game: &mut Game) {
    game.floor.pending_packs = 0;
    for index in 0..game.floor.entities.get_count() {
        let entity = &mut game.floor.entities[index];
        if entity.kind.get_role() == Role::Monster || entity.kind.get_speed() > 0 {
            entity.remaining_ticks = entity.kind.is_in(Group::Boss).into();
        }
    }
    game.floor.entities.remove_dead();
}
