//! The lab's command-line options.

use clap::{Args, value_parser};
use thirteen_below::audio::EVOLVED_LEVEL;
use thirteen_below::devtools::names::find_name_index;
use thirteen_below::sim::{Group, Kind, MAX_LEVEL, Role};

pub const MAX_SPAWN_COUNT: i32 = 10_000;
pub const MAX_DEPTH: i32 = 9_999;

#[derive(Args)]
#[group(skip)]
#[command(next_help_heading = "The lab")]
pub struct LabOptions {
    /// Open the lab: any floor, band, monster and effect. Tab toggles its panel
    #[arg(long, conflicts_with_all = ["record", "replay"])]
    pub lab: bool,
    /// Apply each saved change of the checkout, under `cargo xtask lab`
    #[arg(long, requires = "lab")]
    pub watch: bool,
    /// Print the content tables as JSON, for a running `--watch`
    #[cfg(feature = "watch")]
    #[arg(long, hide = true, exclusive = true)]
    pub print_tables: bool,
    /// Start on this floor, or at camp for 0
    #[arg(long, requires = "lab", default_value_t = 1)]
    #[arg(value_parser = value_parser!(i32).range(0..=i64::from(MAX_DEPTH)))]
    pub floor: i32,
    /// Instruments, charms and rule relics with their levels, such as bell:5,power:2 [default: lute:1]
    #[arg(long, requires = "lab", value_name = "NAME:LEVEL", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| parse_kind_count(text, "item", &list_items(), get_max_effective_level))]
    pub band: Vec<(Kind, i32)>,
    /// Monsters to spawn at the start, such as bat:10000,dragon:1
    #[arg(long, requires = "lab", value_name = "NAME:COUNT", value_delimiter = ',')]
    #[arg(value_parser = |text: &str| parse_kind_count(text, "monster", &list_monsters(), |_| MAX_SPAWN_COUNT))]
    pub spawn: Vec<(Kind, i32)>,
}

/// Instruments, then charms, then rule relics.
pub fn list_items() -> Vec<Kind> {
    Kind::iter_items().chain(Group::RuleRelic.iter_kinds()).collect()
}

/// An instrument that shares its save slot with an evolution has one more level, which evolves it.
pub fn get_max_effective_level(item: Kind) -> i32 {
    let mut evolutions = Group::Evolution.iter_kinds();
    let can_evolve = evolutions.any(|evolution| evolution.get_save_slot() == item.get_save_slot());
    if can_evolve { EVOLVED_LEVEL } else { MAX_LEVEL }
}

pub fn list_monsters() -> Vec<Kind> {
    Kind::iter_all().filter(|kind| kind.get_role() == Role::Monster).collect()
}

/// Parses `NAME:NUMBER`, or `NAME` for the number 1.
fn parse_kind_count(
    text: &str,
    category: &str,
    kinds: &[Kind],
    get_max: fn(Kind) -> i32,
) -> Result<(Kind, i32), String> {
    let (name, number) = text.split_once(':').unwrap_or((text, "1"));
    let names = kinds.iter().map(|kind| format!("{kind:?}").to_lowercase());
    let index = find_name_index(category, name, names).map_err(|error| error.to_string())?;
    let max = get_max(kinds[index]);
    let number = number.trim().parse().ok().filter(|number| (0..=max).contains(number));
    Ok((kinds[index], number.ok_or_else(|| format!("expected a number from 0 to {max}"))?))
}
