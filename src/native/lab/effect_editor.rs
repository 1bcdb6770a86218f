//! The panel that edits a strike or a projectile in the content tables, and prints its definition.

use super::effect_fields::{FIELDS, Field, format_definition};
use super::effect_preview::EffectPreview;
use super::panel::Selector;
use crate::overlay::Overlay;
use crate::print_event;
use thirteen_below::glyphs::Color;
use thirteen_below::sim::{Game, Kind};

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Effect,
    Field(&'static Field),
    Print,
    Close,
}

pub struct EffectEditor {
    pub rows: Selector<Row>,
    pub effects: Selector<Kind>,
    edited_fields: Vec<(Kind, &'static Field)>,
    /// Set while the editor is open.
    preview: Option<EffectPreview>,
    /// Whether the definition was printed, and nothing has changed since.
    is_printed: bool,
}

impl EffectEditor {
    pub fn new() -> Self {
        let effects = Selector::new(Kind::iter_all().filter(|kind| kind.is_airborne()));
        let rows = list_rows(effects.get_selected());
        Self { rows, effects, edited_fields: Vec::new(), preview: None, is_printed: false }
    }

    pub fn is_open(&self) -> bool {
        self.preview.is_some()
    }

    /// Replaces `game` with the preview's scene, and selects `effect` if that is editable.
    pub fn open(&mut self, game: &mut Game, effect: Kind) {
        let index = self.effects.options.iter().position(|&kind| kind == effect);
        self.effects.index = index.unwrap_or(self.effects.index);
        self.rows = list_rows(self.effects.get_selected());
        (self.preview, self.is_printed) = (Some(EffectPreview::enter(game)), false);
    }

    /// Restores the lab's scene, if the editor is open. The edits stay in effect.
    pub fn close(&mut self, game: &mut Game) {
        if let Some(preview) = self.preview.take() {
            preview.leave(game);
        }
    }

    pub fn prepare_tick(&mut self, game: &mut Game) {
        if let Some(preview) = &mut self.preview {
            preview.prepare_tick(game, self.effects.get_selected());
        }
    }

    /// Prints each edited definition, and forgets the edits. Call it before they are discarded.
    pub fn flush_edits(&mut self) {
        if !self.edited_fields.is_empty() {
            eprintln!("the effect editor's edits end here. To keep them, paste into kinds.rs:");
        }
        for &effect in &self.effects.options {
            if self.edited_fields.iter().any(|&(kind, _)| kind == effect) {
                print_event(&self.format_edited_definition(effect));
            }
        }
        self.edited_fields.clear();
    }

    pub fn format_edited_definition(&self, effect: Kind) -> String {
        let is_edited = |field: &&'static Field| self.edited_fields.contains(&(effect, field));
        format_definition(effect, FIELDS.iter().filter(is_edited))
    }

    pub fn adjust_row(&mut self, step: i32) {
        let effect = self.effects.get_selected();
        match self.rows.get_selected() {
            Row::Effect => {
                self.effects.move_by(step);
                self.rows = list_rows(self.effects.get_selected());
            }
            Row::Field(field) if field.adjust_value(effect, step) => {
                self.edited_fields.push((effect, field));
            }
            _ => return,
        }
        self.is_printed = false;
        if let Some(preview) = &mut self.preview {
            preview.shorten_delay();
        }
    }

    pub fn activate_row(&mut self, game: &mut Game) {
        if self.rows.get_selected() == Row::Close {
            return self.close(game);
        }
        print_event(&self.format_edited_definition(self.effects.get_selected()));
        self.is_printed = true;
    }

    pub fn draw_panel(&self, overlay: &mut Overlay) {
        let effect = self.effects.get_selected();
        self.rows.draw_panel(overlay, |row| match row {
            Row::Effect => format!("edit {effect:?}"),
            Row::Field(field) => field.format_label(effect),
            Row::Print => "print".into(),
            Row::Close => "back".into(),
        });
        if self.is_printed {
            overlay.draw_message(Color::GREEN, "printed to the terminal, for kinds.rs");
        }
    }
}

fn list_rows(effect: Kind) -> Selector<Row> {
    let fields = FIELDS.iter().filter(|field| field.applies_to(effect)).map(Row::Field);
    Selector::new([Row::Effect].into_iter().chain(fields).chain([Row::Print, Row::Close]))
}
