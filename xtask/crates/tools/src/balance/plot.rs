//! Draws survival by floor.

use super::cohort::Cohort;
use super::summary::{Metric, Summaries};
use anyhow::{Result, anyhow, ensure};
use plotters::coord::Shift;
use plotters::prelude::*;
use std::path::{Path, PathBuf};
use thirteen_below::sim::LAST_FLOOR;

const SIZE: (u32, u32) = (900, 540);
const FONT: (&str, u32) = ("sans-serif", 22);
/// The last point of each line stands for a win.
const WIN_DEPTH: i32 = LAST_FLOOR + 1;
/// The width of the legend to the right of the lines, in floors.
const LEGEND_WIDTH: i32 = 5;

pub fn parse_path(text: &str) -> Result<PathBuf> {
    let path = PathBuf::from(text);
    let is_supported = has_extension(&path, "png") || has_extension(&path, "svg");
    ensure!(is_supported, "expected a .png or .svg file");
    Ok(path)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|actual| actual.eq_ignore_ascii_case(extension))
}

pub fn write_plot(summaries: &Summaries, path: &Path) -> Result<()> {
    plotters::style::register_font(FONT.0, FontStyle::Normal, thirteen_below_glyphs::MICRO_5)
        .map_err(|_| anyhow!("cannot load the plot's font"))?;
    if has_extension(path, "svg") {
        draw_chart(summaries, &SVGBackend::new(path, SIZE).into_drawing_area())
    } else {
        draw_chart(summaries, &BitMapBackend::new(path, SIZE).into_drawing_area())
    }
}

fn draw_chart<Backend: DrawingBackend<ErrorType: 'static>>(
    summaries: &Summaries,
    area: &DrawingArea<Backend, Shift>,
) -> Result<()> {
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(area)
        .margin(24)
        .x_label_area_size(56)
        .y_label_area_size(72)
        .build_cartesian_2d(1..WIN_DEPTH + LEGEND_WIDTH, 0.0..100.0)?;
    chart
        .configure_mesh()
        .label_style(FONT)
        .light_line_style(TRANSPARENT)
        .x_labels((WIN_DEPTH + LEGEND_WIDTH) as usize)
        .x_label_formatter(&|&floor| match floor {
            ..WIN_DEPTH => floor.to_string(),
            WIN_DEPTH => "won".into(),
            _ => String::new(),
        })
        .y_label_formatter(&|percent| format!("{percent}%"))
        .x_desc("floor")
        .y_desc("runs that reach it")
        .draw()?;
    let is_plotted =
        |cohort: Cohort| cohort != Cohort::Endless && cohort.get_forced_group().is_none();
    for (cohort, summary) in summaries.iter().filter(|(cohort, _)| is_plotted(**cohort)) {
        let style = Palette99::pick(*cohort as usize).stroke_width(3);
        let rates = summary.floors.iter().map(|floor| floor.metrics.get(Metric::Reached));
        let rates = rates.chain([summary.metrics.get(Metric::Wins)]).filter_map(|rate| rate.value);
        chart
            .draw_series(LineSeries::new((1..).zip(rates.map(|rate| 100.0 * rate)), style))?
            .label(cohort.to_string())
            .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
    }
    chart.configure_series_labels().label_font(FONT).background_style(WHITE).draw()?;
    Ok(area.present()?)
}
