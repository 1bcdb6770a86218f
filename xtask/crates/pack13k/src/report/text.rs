//! The report as text for a terminal.

use super::{Changes, Report, Row, Summary};
use crate::attribution::{CODE_PART, ItemKind, TEXT_PART};
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Result, Write};

/// More would not fit one screen. `--top` and `--json` list them all.
const MAX_MODULES: usize = 20;
const MAX_WASTE_CALLS: usize = 12;
const MAX_GROWN_ROWS: usize = 5;

/// Writes the summary with its changes since `baseline`, and the `top_count` largest items of each
/// kind.
///
/// # Errors
/// Writing to `output` fails.
pub fn write_report(
    output: &mut impl Write,
    report: &Report,
    baseline: Option<&Summary>,
    top_count: Option<usize>,
) -> Result<()> {
    let summary @ Summary { bytes, limit, parts, modules, .. } = &report.summary;
    let changes = baseline.map(|baseline| summary.compare_with(baseline));
    write_table(output, "part", parts, changes.as_ref().map(|changes| &changes.parts))?;
    if let Some(Changes { side_effects, .. }) = changes
        && side_effects != 0
    {
        writeln!(output, "{side_effects:>+25}  side effects on what was not edited")?;
    }

    // An edited module is listed however small it is.
    let module_changes = changes.as_ref().map(|changes| &changes.modules);
    let (mut listed, mut others) = (Vec::new(), Vec::new());
    for (index, module) in modules.iter().enumerate() {
        let is_edited = module_changes.is_some_and(|changes| changes.contains_key(&module.name));
        let is_listed = index < MAX_MODULES || top_count.is_some() || is_edited;
        if is_listed { &mut listed } else { &mut others }.push(module.clone());
    }
    if !others.is_empty() {
        listed.push(Row {
            name: format!("and {} smaller modules", others.len()),
            packed: others.iter().map(|row| row.packed).sum(),
            raw: others.iter().map(|row| row.raw).sum(),
            fingerprint: 0,
        });
    }
    write_table(output, "code by module", &listed, module_changes)?;
    if let Some(Changes { functions, .. }) = &changes {
        write_edited_functions(output, &summary.functions, functions)?;
    }
    if let Some(count) = top_count {
        write_largest_items(output, report, count)?;
    }
    write_waste(output, report)?;

    write!(output, "\n{bytes} bytes of {limit}: ")?;
    match limit.checked_sub(*bytes) {
        Some(remaining) => write!(output, "{remaining} left")?,
        None => write!(output, "{} OVER the limit", bytes - limit)?,
    }
    let Some((baseline, changes)) = baseline.zip(changes) else { return writeln!(output) };
    writeln!(output, ", {:+} against the baseline", *bytes as isize - baseline.bytes as isize)?;
    if bytes > limit {
        write_growth(output, &changes)?;
    }
    Ok(())
}

fn write_table(
    output: &mut impl Write,
    title: &str,
    rows: &[Row],
    changes: Option<&BTreeMap<String, isize>>,
) -> Result<()> {
    writeln!(output, "\n  packed      raw  {:>6}  {title}", changes.map_or("", |_| "change"))?;
    for Row { name, packed, raw, .. } in rows {
        let change = changes.and_then(|changes| changes.get(name)).filter(|&&change| change != 0);
        let change = change.map(|change| format!("{change:+}")).unwrap_or_default();
        writeln!(output, "{packed:>8} {raw:>8}  {change:>6}  {name}")?;
    }
    Ok(())
}

fn write_edited_functions(
    output: &mut impl Write,
    rows: &[Row],
    changes: &BTreeMap<String, isize>,
) -> Result<()> {
    let mut names: Vec<_> = changes.keys().collect();
    names.sort_by_key(|&name| -changes[name].abs());
    let find_row = |&name: &&String| {
        let removed = Row { name: name.clone(), packed: 0, raw: 0, fingerprint: 0 };
        rows.iter().find(|row| row.name == *name).cloned().unwrap_or(removed)
    };
    match Vec::from_iter(names.iter().take(MAX_MODULES).map(find_row)) {
        edited if edited.is_empty() => Ok(()),
        edited => write_table(output, "edited function", &edited, Some(changes)),
    }
}

fn write_largest_items(output: &mut impl Write, report: &Report, count: usize) -> Result<()> {
    let kinds: BTreeSet<_> = report.items.iter().map(|item| &item.kind).collect();
    for kind in kinds {
        let heading = match kind {
            ItemKind::Function => {
                "function (and its cost with all that is inlined or nested in it)"
            }
            ItemKind::Table => "table",
            ItemKind::Asset(name) => name,
            ItemKind::Other => continue,
        };
        let items = report.items.iter().filter(|item| item.kind == *kind);
        for (index, item) in items.take(count).enumerate() {
            if index == 0 {
                let column = if *kind == ItemKind::Function { "inlined" } else { "" };
                writeln!(output, "\n  packed      raw {column:7}  {heading}")?;
            }
            let inlined =
                (item.with_inlined > item.packed).then(|| format!("{:.0}", item.with_inlined));
            let note = if item.part == TEXT_PART { " (its text)" } else { "" };
            let (packed, raw, inlined) = (item.packed, item.raw, inlined.unwrap_or_default());
            writeln!(output, "{packed:>8.0} {raw:>8} {inlined:>7}  {}{note}", item.name)?;
        }
    }
    Ok(())
}

fn write_waste(output: &mut impl Write, Report { waste, .. }: &Report) -> Result<()> {
    if !waste.is_empty() {
        writeln!(output, "\nThe module contains panic or formatting code:")?;
    }
    for call in waste.iter().take(MAX_WASTE_CALLS) {
        let line = call.line.as_ref().map(|line| format!(" at {line}")).unwrap_or_default();
        writeln!(output, "  {}, from {}{line}", call.name, call.caller)?;
    }
    if waste.len() > MAX_WASTE_CALLS {
        writeln!(output, "  and {} more calls, which --json lists", waste.len() - MAX_WASTE_CALLS)?;
    }
    Ok(())
}

fn write_growth(output: &mut impl Write, changes: &Changes) -> Result<()> {
    let parts = changes.parts.iter().filter(|(name, _)| *name != CODE_PART);
    let mut grown: Vec<_> = parts.chain(&changes.modules).filter(|row| *row.1 > 0).collect();
    grown.sort_by_key(|(_, change)| -**change);
    let grown =
        grown.iter().take(MAX_GROWN_ROWS).map(|(name, change)| format!("{name} {change:+}"));
    match grown.collect::<Vec<_>>().join(", ") {
        list if list.is_empty() => Ok(()),
        list => writeln!(output, "What grew most: {list}"),
    }
}
