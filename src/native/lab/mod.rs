//! The lab: a driver with panels that change the game while it runs.

mod effect_editor;
mod effect_fields;
mod effect_preview;
mod options;
mod panel;
mod scene_panel;
#[cfg(test)]
mod tests;
#[cfg(feature = "watch")]
mod watch;

pub use options::LabOptions;
#[cfg(feature = "watch")]
pub use watch::print_content_tables;

use crate::driver::Driver;
use crate::inspector::Inspector;
use crate::overlay::Overlay;
use crate::player::Player;
use anyhow::Result;
use effect_editor::EffectEditor;
use miniquad::KeyCode;
use scene_panel::ScenePanel;
use std::mem;
use thirteen_below::input::Input;
use thirteen_below::sim::Game;

/// Takes a started `game` to the scene that `options` describe.
pub fn create_driver(
    options: &LabOptions,
    player: Player,
    game: &mut Game,
) -> Result<Box<dyn Driver>> {
    let lab = Lab::new(options, player, game);
    if !options.watch {
        return Ok(Box::new(lab));
    }
    cfg_select! {
        feature = "watch" => { Ok(Box::new(watch::WatchedLab::start(lab)?)) }
        _ => { anyhow::bail!("this build has no file watcher; run `cargo xtask lab --watch`") }
    }
}

struct Lab {
    player: Player,
    scene_panel: ScenePanel,
    effect_editor: EffectEditor,
    is_panel_visible: bool,
}

impl Lab {
    fn new(options: &LabOptions, player: Player, game: &mut Game) -> Self {
        let (scene_panel, effect_editor) = (ScenePanel::new(options, game), EffectEditor::new());
        Self { player, scene_panel, effect_editor, is_panel_visible: true }
    }
}

impl Driver for Lab {
    fn run_tick(&mut self, game: &mut Game, input: Input, inspector: &mut Inspector) {
        self.effect_editor.prepare_tick(game);
        if !self.scene_panel.is_safe_mode && !self.effect_editor.is_open() {
            return self.player.run_tick(game, input, inspector);
        }
        // A heap of embers can give a whole level within one tick, so zero would not be enough.
        let experience = mem::replace(&mut game.progress.run.experience, i32::MIN);
        (game.progress.run.health, game.floor.fuel_burned) = (game.progress.get_max_health(), 0);
        self.player.run_tick(game, input, inspector);
        game.progress.run.experience = experience;
    }

    fn draw_overlay(&self, game: &Game, overlay: &mut Overlay) {
        match (self.is_panel_visible, self.effect_editor.is_open()) {
            (true, true) => self.effect_editor.draw_panel(overlay),
            (true, false) => self.scene_panel.draw_panel(game, overlay),
            (false, _) => {}
        }
    }

    fn handle_key(&mut self, game: &mut Game, key: KeyCode, is_repeat: bool) -> bool {
        let (panel, editor) = (&mut self.scene_panel, &mut self.effect_editor);
        let step = if matches!(key, KeyCode::Up | KeyCode::Left) { -1 } else { 1 };
        match key {
            KeyCode::Tab => self.is_panel_visible ^= !is_repeat,
            _ if !self.is_panel_visible => return false,
            KeyCode::Up | KeyCode::Down if editor.is_open() => editor.rows.move_by(step),
            KeyCode::Up | KeyCode::Down => panel.rows.move_by(step),
            KeyCode::Left | KeyCode::Right if editor.is_open() => editor.adjust_row(step),
            KeyCode::Left | KeyCode::Right => panel.adjust_row(game, step),
            KeyCode::Enter | KeyCode::KpEnter if editor.is_open() => editor.activate_row(game),
            KeyCode::Enter | KeyCode::KpEnter => panel.activate_row(game, editor),
            _ => return false,
        }
        true
    }

    fn close(&mut self, _: &Game) -> Result<()> {
        self.effect_editor.flush_edits();
        Ok(())
    }
}
