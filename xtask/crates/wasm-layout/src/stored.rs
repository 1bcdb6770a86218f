//! An [`Arrangement`] keyed by names, so that most of it survives an edit of the source.

use super::function::Choices;
use super::{Arrangement, Code};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Any layout is valid for any module. Choices that no longer fit are ignored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Layout {
    /// The names of the wasm functions, in order.
    order: Vec<String>,
    /// The choices for the instructions of each source function, wherever they were inlined.
    sources: BTreeMap<String, SourceChoices>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct SourceChoices {
    /// The local of each web that starts here.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    locals: Vec<usize>,
    /// A `1` or a `0` for each instruction that has another form.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    flips: String,
}

/// The webs and the flip sites of one source function, each as a function and an index within it.
#[derive(Default)]
struct Sites {
    webs: Vec<(usize, usize)>,
    flips: Vec<(usize, usize)>,
}

impl Code {
    fn group_sites(&self) -> BTreeMap<&str, Sites> {
        let mut groups = BTreeMap::<&str, Sites>::new();
        for (index, (function, sources)) in self.functions.iter().zip(&self.sources).enumerate() {
            for (web_index, web) in function.webs.iter().enumerate() {
                let sites = groups.entry(&sources[web.instructions[0]]).or_default();
                sites.webs.push((index, web_index));
            }
            for (site_index, site) in function.flip_sites.iter().enumerate() {
                groups.entry(&sources[*site.end()]).or_default().flips.push((index, site_index));
            }
        }
        groups
    }

    /// Returns the choices of `layout` for this code, and the names in it that no longer fit.
    pub fn load_layout(&self, layout: &Layout) -> (Arrangement, Vec<String>) {
        let functions = self.functions.iter();
        let mut locals: Vec<_> = functions.clone().map(|f| vec![None; f.webs.len()]).collect();
        let mut flips: Vec<_> =
            functions.clone().map(|f| vec![false; f.flip_sites.len()]).collect();
        let (groups, no_sites) = (self.group_sites(), Sites::default());
        let mut stale_names = Vec::new();
        for (name, choices) in &layout.sources {
            let sites = groups.get(name.as_str()).unwrap_or(&no_sites);
            let locals_fit = sites.webs.len() == choices.locals.len();
            let flips_fit = sites.flips.len() == choices.flips.len();
            if locals_fit {
                for (&(function, web), &local) in sites.webs.iter().zip(&choices.locals) {
                    locals[function][web] = Some(local);
                }
            }
            if flips_fit {
                for (&(function, site), flag) in sites.flips.iter().zip(choices.flips.chars()) {
                    flips[function][site] = flag == '1';
                }
            }
            if !(locals_fit && flips_fit) {
                stale_names.push(name.clone());
            }
        }
        let choices = (functions.clone().zip(locals).zip(flips))
            .map(|((function, locals), flips)| Choices {
                locals: function.assign_locals(&locals),
                flips,
            })
            .collect();

        let names: Vec<_> = functions.map(|function| function.name.as_str()).collect();
        let (order, unmatched_names) = sort_by_names(&names, &layout.order);
        stale_names.extend(unmatched_names);
        stale_names.sort();
        stale_names.dedup();
        (Arrangement { order, choices }, stale_names)
    }

    pub fn store_layout(&self, arrangement: &Arrangement) -> Layout {
        let Arrangement { order, choices } = arrangement;
        let sources = self.group_sites().into_iter().map(|(name, Sites { webs, flips })| {
            let locals = webs.iter().map(|&(function, web)| choices[function].locals[web]);
            let flips = flips.iter().map(|&(function, site)| choices[function].flips[site]);
            let flips = flips.map(|is_flipped| if is_flipped { '1' } else { '0' });
            (name.into(), SourceChoices { locals: locals.collect(), flips: flips.collect() })
        });
        let order = order.iter().map(|&index| self.functions[index].name.clone());
        Layout { order: order.collect(), sources: sources.collect() }
    }
}

/// Returns the indices of `names` in the given `order`, and the entries of `order` that match no
/// name. A name that `order` lacks follows its predecessor in `names`.
pub fn sort_by_names(names: &[&str], order: &[String]) -> (Vec<usize>, Vec<String>) {
    let mut unmatched: Vec<_> = order.iter().map(Some).collect();
    let mut rank = None;
    let mut ranks = Vec::new();
    for (index, name) in names.iter().enumerate() {
        let position = unmatched.iter().position(|entry| entry.is_some_and(|entry| entry == name));
        if let Some(position) = position {
            (unmatched[position], rank) = (None, Some(position));
        }
        ranks.push((rank, index));
    }
    ranks.sort_unstable();
    let indices = ranks.into_iter().map(|(_, index)| index).collect();
    (indices, unmatched.into_iter().flatten().cloned().collect())
}
