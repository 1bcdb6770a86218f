//! Searches the order and the addresses of the tables and the state.

use super::Evaluator;
use crate::entry::compile::compile_game;
use crate::entry::tuning::{Tuning, write_tuning};
use crate::entry::{RelocatedGame, get_sprite_kind};
use anyhow::Result;
use pack13k::tune::Search;

pub fn tune_memory(evaluator: &Evaluator, tuning: &Tuning, search: &mut Search) -> Result<()> {
    let Evaluator { workspace, shell, .. } = evaluator;
    let game = compile_game(workspace, &tuning.flags, &tuning.inlining)?;
    let memory = game.parse_memory()?;
    let probe = RelocatedGame::with_addresses(&game, &memory.get_probe_addresses())?;
    let code = probe.optimize(workspace, shell, &tuning.flags.wasm_opt)?.code;
    let sprites = game.assets.iter().find(|table| table.item_kind == Some(get_sprite_kind()));
    let sprites = sprites.map_or(&[][..], |table| &table.bytes);
    let save = |layout: &_| write_tuning(workspace, "memory", layout);
    memory.tune_layout(code, sprites, (&tuning.memory, &tuning.model), search, save)
}
