//! Shows source text, coloured by what it costs.

use crate::source::Source;
use html_escape::encode_text as escape;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;

const STYLE: &str = "\
h2,p,pre{margin:8px}pre{white-space:pre-wrap;overflow-wrap:anywhere;font:13px/1.4 monospace;\
tab-size:4;color:#889}mark{color:#eee;background:rgb(255 72 0/calc(var(--bits)*.1))}";
/// Text that costs this many bits for each byte, or more, has the strongest colour.
const MAX_BIT_COUNT: f32 = 8.0;

#[derive(Default)]
pub struct HeatMap(BTreeMap<(String, PathBuf), File>);

struct File {
    text: String,
    /// Whether it comes from a source map, in which a cost extends to the end of its line. Otherwise
    /// a cost is for one character or one name.
    is_original: bool,
    /// What was packed for the text from each offset, at most up to the next.
    costs: BTreeMap<usize, Cost>,
}

#[derive(Clone, Copy, Default)]
struct Cost {
    packed: f32,
    byte_count: usize,
}

impl HeatMap {
    /// Records that one byte was packed for `offset` of `source`.
    pub(super) fn add_cost(
        &mut self,
        source: &Source,
        is_original: bool,
        offset: usize,
        packed: f32,
    ) {
        let create_file =
            || File { text: source.text.clone(), is_original, costs: BTreeMap::new() };
        let file =
            self.0.entry((source.name.clone(), source.path.clone())).or_insert_with(create_file);
        let cost = file.costs.entry(file.text.floor_char_boundary(offset)).or_default();
        *cost = Cost { packed: cost.packed + packed, byte_count: cost.byte_count + 1 };
    }

    /// Returns a fragment of HTML, which is empty if there is no source.
    pub fn render_fragment(&self) -> String {
        let mut html = String::new();
        if !self.0.is_empty() {
            let legend =
                [0, 2, 4, 6, 8].map(|bits| format!("<mark style=--bits:{bits}> {bits} </mark>"));
            html = format!(
                "<style>{STYLE}</style>\n<p>Bits for each packed byte: {}</p>\n",
                legend.concat()
            );
        }
        let mut files = Vec::from_iter(&self.0);
        files.sort_by_cached_key(|(_, file)| Reverse(file.sum_costs() as usize));
        for ((name, _), file) in files {
            let (packed, text) = (file.sum_costs(), file.render_text());
            html += &format!("<h2>{}: {packed:.0} bytes</h2>\n<pre>\n{text}</pre>\n", escape(name));
        }
        html
    }
}

impl File {
    fn sum_costs(&self) -> f32 {
        self.costs.values().map(|cost| cost.packed).sum()
    }

    /// Returns the length of the start of `text` that a cost there applies to.
    fn measure_extent(&self, text: &str) -> usize {
        let is_end = |character: char| match self.is_original {
            true => character == '\n',
            false => !character.is_alphanumeric() && !"_$".contains(character),
        };
        text.ceil_char_boundary(text.find(is_end).unwrap_or(text.len()).max(1))
    }

    fn render_text(&self) -> String {
        // Each run is a range of text with one colour.
        let mut runs: Vec<(usize, usize, f32, f32)> = Vec::new();
        let ends = self.costs.keys().copied().skip(1).chain([self.text.len()]);
        for ((&start, cost), next) in self.costs.iter().zip(ends) {
            let end = start + self.measure_extent(&self.text[start..next]);
            let bit_count = (cost.packed * 8.0 / cost.byte_count as f32).round().min(MAX_BIT_COUNT);
            match runs.last_mut() {
                Some((_, run_end, run_bit_count, packed))
                    if (*run_end, *run_bit_count) == (start, bit_count) =>
                {
                    (*run_end, *packed) = (end, *packed + cost.packed);
                }
                _ => runs.push((start, end, bit_count, cost.packed)),
            }
        }
        let (mut html, mut offset) = (String::new(), 0);
        for (start, end, bit_count, packed) in runs {
            let [before, text] = [offset..start, start..end].map(|range| escape(&self.text[range]));
            write!(html, "{before}<mark style=--bits:{bit_count} title={packed:.1}>{text}</mark>")
                .expect("writing to a string succeeds");
            offset = end;
        }
        html + &escape(&self.text[offset..])
    }
}
