//! Checks the tables of `docs/playing.md` against the game. `BLESS=1` rewrites them.

use crate::harness::*;
use std::fmt::Debug;
use std::fs;
use thirteen_below::audio::has_note;
use thirteen_below::sim::content::Trait;
use thirteen_below::sim::{
    BIOMES, Group, Kind, LAST_FLOOR, MAX_LEVEL, MAX_STREAK, Movement, STREAK_DAMAGE_PERCENT,
    STREAK_STEP_TICKS, TICKS_PER_SECOND,
};

/// Cargo runs a test in its package's directory.
const MANUAL_PATH: &str = "docs/playing.md";
const TABLES_MARKER: &str = "<!-- Generated from here on: see tests/game/manual.rs -->\n";

/// The description of `kind` without its name, as one lowercase line.
fn format_card(kind: Kind) -> String {
    let description = format_description(kind, kind.get_magnitude());
    let (_name, text) = description.split_once([':', '\n']).unwrap();
    text.trim().replace('\n', "; ").replace(". ", "; ").to_lowercase()
}

/// The name that the game displays for `kind`.
fn format_name(kind: Kind) -> String {
    let name = kind.get_description().as_str().split([':', '\n']).next().unwrap();
    name[..1].to_owned() + &name[1..].to_lowercase()
}

fn format_list(values: impl IntoIterator<Item = impl Debug>) -> String {
    Vec::from_iter(values.into_iter().map(|value| format!("{value:?}"))).join(", ")
}

fn format_table<const N: usize>(
    title: &str,
    headers: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let lines = rows.into_iter().map(|cells| format!("| {} |\n", cells.join(" | ")));
    let (headers, rule) = (headers.join(" | "), "---|".repeat(N));
    format!("\n### {title}\n\n| {headers} |\n|{rule}\n{}", String::from_iter(lines))
}

fn format_item_tables() -> String {
    let instruments = Group::Instrument.iter_kinds().map(|kind| {
        let count_notes =
            |level| (0..16).filter(|&step| has_note(kind.get_part(), level, step)).count();
        [
            format_name(kind),
            format_card(kind),
            kind.get_magnitude().to_string(),
            format_list((1..=MAX_LEVEL).map(count_notes)),
        ]
    });
    let evolutions = Group::Evolution.iter_kinds().map(|kind| {
        let (instrument, charm) = (get_instrument(kind), kind.get_required_charm());
        [
            format!("{kind:?}"),
            format_name(instrument),
            format_name(charm),
            format_card(kind),
            kind.get_magnitude().to_string(),
        ]
    });
    let charms = Group::Charm.iter_kinds().map(|kind| {
        let is_sold = if kind.is_upgradable() { "yes" } else { "no" };
        let is_relic = if kind.has_trait(Trait::IsRelic) { "yes" } else { "no" };
        [format_name(kind), format_card(kind), is_sold.into(), is_relic.into()]
    });
    let relics = Group::RuleRelic.iter_kinds().map(|kind| {
        let percentages = [1, 2, 3].map(|rarity| rarity * kind.get_bonus_per_level());
        [format_name(kind), format_card(kind), format_list(percentages)]
    });
    let bands = Group::Band.iter_kinds().map(|kind| {
        [format_name(kind), format_list((0..4).map(|index| kind.get_band_member(index)))]
    });
    [
        format_table(
            "Instruments",
            ["Instrument", "Card", "Damage", "Notes in a bar, by level"],
            instruments,
        ),
        format_table(
            "Evolutions",
            ["Evolution", "Instrument", "Charm", "Card", "Damage"],
            evolutions,
        ),
        format_table("Charms", ["Charm", "Each level", "At the stall", "Relic"], charms),
        format_table("Rule relics", ["Relic", "Card at rarity 1", "Percentage, by rarity"], relics),
        format_table("Ready-made bands", ["Band", "Members, in slot order"], bands),
    ]
    .concat()
}

fn format_monster_table() -> String {
    let rows = Group::Monster.iter_kinds().map(|kind| {
        let biomes = BIOMES.iter().filter(|biome| biome.monsters.contains(&kind));
        let biomes = format_list(biomes.map(|biome| biome.song));
        let biomes = if biomes.is_empty() { "any".into() } else { biomes };
        [
            format_name(kind),
            format_card(kind),
            kind.get_magnitude().to_string(),
            kind.get_speed().to_string(),
            biomes,
        ]
    });
    let speed_header =
        format!("Speed (the hero's is {})", Harness::at_camp().progress.get_hero_speed());
    format_table(
        "Monsters",
        ["Monster", "Codex page", "Base health", &speed_header, "Biomes"],
        rows,
    )
}

/// What `attack` spawns, such as "Bulbs ×3, leaving Sprout".
fn format_attack(attack: Kind) -> String {
    let text = format!("{attack:?} ×{}", attack.get_count());
    match attack.get_drop() {
        drop if attack.is_airborne() && drop != Kind::Nothing => {
            format!("{text}, leaving {drop:?}")
        }
        _ => text,
    }
}

fn format_stage_rules(script: Kind) -> String {
    let rules = [
        (script.get_lunge_speed() > 0, "lunges"),
        (script.get_movement() == Movement::Flee, "flees"),
        (script.has_trait(Trait::StealsInstrument), "steals an instrument"),
        (script.has_trait(Trait::Darkens), "darkens"),
        (script.has_trait(Trait::Hastens), "raises the tempo"),
    ];
    Vec::from_iter(rules.into_iter().filter_map(|(applies, text)| applies.then_some(text)))
        .join(", ")
}

fn format_boss_table() -> String {
    let rows = (1..=LAST_FLOOR).flat_map(|depth| {
        let progress = Harness::at_floor_start(depth, 0).progress;
        let boss = progress.run.get_biome().boss;
        (0..3).filter(move |_| progress.run.is_boss_floor()).map(move |stage_index| {
            let (script, health) =
                (boss.get_stage(stage_index), progress.get_scaled_magnitude(boss));
            let heading = format!("{}, floor {depth}, {health} health", format_name(boss));
            [
                if stage_index == 0 { heading } else { String::new() },
                (stage_index + 1).to_string(),
                script.get_attack_beats().count_ones().to_string(),
                [0, 1].map(|index| format_attack(script.get_attack(index))).join("; "),
                format_attack(script.get_attack(2)),
                format_stage_rules(script),
            ]
        })
    });
    let headers = ["Boss", "Stage", "Attacks in two bars", "Alternates", "At close range", "Also"];
    format_table("Boss stages", headers, rows)
}

fn format_depth_table() -> String {
    let rows = [1, 4, 7, 10, LAST_FLOOR, 20].map(|depth| {
        let mut game = Harness::on_cleared_floor(depth, 0);
        let dragon = Kind::Dragon;
        let health_percent =
            100 * game.progress.get_scaled_magnitude(dragon) / dragon.get_magnitude();
        let burn_ticks = game.wait_until("an empty lantern", 120 * TICKS_PER_SECOND, |game| {
            game.floor.get_fuel(100) == 0
        });
        [
            depth.to_string(),
            format!("{health_percent}%"),
            format!("{} s", burn_ticks / TICKS_PER_SECOND),
        ]
    });
    format_table("Depth", ["Floor", "Monster health", "A full lantern lasts"], rows)
}

fn format_effect_table() -> String {
    let step_seconds = f64::from(STREAK_STEP_TICKS) / f64::from(TICKS_PER_SECOND);
    let streak = format!(
        "+{STREAK_DAMAGE_PERCENT}% damage a step, up to {MAX_STREAK} steps; \
         one step is lost every {step_seconds:.1} s without a dash"
    );
    let omens = Group::Omen.iter_kinds().map(|omen| {
        let strength = omen.get_strength();
        let effect = match omen {
            Kind::Swarm => "Every pack is bats".into(),
            Kind::Presto => format!("Tempo is at level {strength} or more"),
            _ => panic!("expected a sentence for each omen, found none for {omen:?}"),
        };
        [format_name(omen), effect]
    });
    format_table(
        "Streak and omens",
        ["Name", "Effect"],
        [["Streak".into(), streak]].into_iter().chain(omens),
    )
}

#[test]
fn manual_tables_match_game() {
    let tables = [
        format_item_tables(),
        format_effect_table(),
        format_monster_table(),
        format_depth_table(),
        format_boss_table(),
    ]
    .concat();
    let manual = fs::read_to_string(MANUAL_PATH).unwrap().replace("\r\n", "\n");
    let Some((prose, written_tables)) = manual.split_once(TABLES_MARKER) else {
        panic!("expected the line {TABLES_MARKER:?} in {MANUAL_PATH}, found none");
    };
    if is_blessing() {
        fs::write(MANUAL_PATH, [prose, TABLES_MARKER, &tables].concat()).unwrap();
        return;
    }
    for (found, expected) in written_tables.lines().zip(tables.lines()) {
        assert_eq!(found, expected, "a line of {MANUAL_PATH}; BLESS=1 rewrites its tables");
    }
    assert_eq!(written_tables.len(), tables.len(), "the tables' length; BLESS=1 rewrites them");
}
