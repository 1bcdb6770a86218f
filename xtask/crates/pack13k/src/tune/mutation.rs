//! Random changes to a [`ModelConfig`].

use crate::model::{
    Context, MAX_CONTEXTS, MAX_DISTANCE, MAX_RATE, ModelConfig, SELECTOR_COUNTS, SectionConfig,
    SectionKind, Term,
};
use fastrand::Rng;

/// Returns a number below `count`. `Rng::usize` would differ between 32-bit and 64-bit platforms.
pub fn choose_index(count: usize, random: &mut Rng) -> usize {
    random.u32(..count as u32) as usize
}

/// Changes a setting that all sections share.
pub fn mutate_parameter(config: &mut ModelConfig, random: &mut Rng) {
    let (parameter, step) = match random.u8(..5) {
        0 => (&mut config.initial_weight, 1),
        1 => (&mut config.count_prior, 5),
        2 => (&mut config.count_step, 10),
        3 => (&mut config.shared_rate_divisor, 2),
        _ => {
            let (old_count, step) = (config.selector_count, choose_index(2, random) * 2);
            let count =
                (old_count + step - 1).clamp(*SELECTOR_COUNTS.start(), *SELECTOR_COUNTS.end());
            if SectionKind::ALL.iter().all(|&kind| config[kind].contexts.len() >= count) {
                config.selector_count = count;
            }
            return;
        }
    };
    *parameter = parameter.saturating_add_signed(step * random.i8(-2..=2)).max(1);
}

/// Changes the rate or the contexts of the sections of `kind`.
pub fn mutate_section(config: &mut ModelConfig, kind: SectionKind, random: &mut Rng) {
    let (selector_count, new_term) = (config.selector_count, choose_term(config, kind, random));
    let SectionConfig { rate, contexts } = &mut config[kind];
    let index = choose_index(contexts.len(), random);
    let Context(mut terms) = contexts[index].clone();
    let term_index = choose_index(terms.len().max(1), random);
    let old_feature = terms.get(term_index).map(|term| term.feature);
    match random.u8(..6) {
        0..=2 if !terms.is_empty() => terms[term_index] = new_term,
        3 if !terms.is_empty() => drop(terms.remove(term_index)),
        _ => terms.push(new_term),
    }

    let has_room = contexts.len() < MAX_CONTEXTS;
    match random.u8(..40) {
        0 => *rate = (*rate * random.u32(75..=133) / 100).clamp(10, MAX_RATE),
        1..=3 => contexts.swap(index, choose_index(selector_count, random)),
        4 | 5 if index >= selector_count => drop(contexts.remove(index)),
        // The page omits the code of a feature only once no term uses it.
        6 => (contexts.iter_mut())
            .for_each(|Context(terms)| terms.retain(|term| Some(term.feature) != old_feature)),
        7 | 8 if has_room => contexts.push(Context(vec![new_term])),
        9..=15 if has_room => contexts.push(Context(terms)),
        16..=18 => {
            let other_index = choose_index(contexts.len(), random);
            contexts[other_index] = Context(terms);
        }
        _ => contexts[index] = Context(terms),
    }
    for Context(terms) in contexts {
        terms.sort_unstable();
        terms.dedup();
    }
}

/// Chooses a term. Recent records, and terms that are already in use, are the most likely.
fn choose_term(config: &ModelConfig, kind: SectionKind, random: &mut Rng) -> Term {
    let used_terms: Vec<_> = config[kind].contexts.iter().flat_map(|context| &context.0).collect();
    if !used_terms.is_empty() && random.u8(..4) == 0 {
        return *used_terms[choose_index(used_terms.len(), random)];
    }
    let features = kind.get_features();
    if random.u8(..3) > 0 && features.len() > 8 || random.u8(..3) == 0 {
        let distance = u8::from(random.u8(..5) == 0);
        return Term { distance, feature: features[choose_index(features.len(), random)] };
    }
    let row_length = config.row_length.clamp(3, MAX_DISTANCE / 2);
    let distances = match (kind, random.u8(..6)) {
        (SectionKind::Pixels, 0..=2) => row_length - 3..=row_length + 1,
        (SectionKind::Pixels, 3) => 2 * row_length - 3..=2 * row_length,
        (SectionKind::Data, 0) => 0..=MAX_DISTANCE,
        (SectionKind::Data, 1) => 3..=16,
        (_, 4) => 1..=6,
        _ => 1..=3,
    };
    let feature_count = 1 + choose_index(4, random);
    Term { distance: random.u8(distances), feature: features[choose_index(feature_count, random)] }
}
