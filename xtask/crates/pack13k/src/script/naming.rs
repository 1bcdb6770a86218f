//! Chooses names for a script's variables that pack well.
//!
//! Names consist of capitals, so the model tells a variable from a keyword or a property by its
//! first bits. Each variable first takes the first free name, from the outermost scope inwards. Then
//! each in turn takes the letter under which the tokens around its uses are most common, so that
//! variables with the same role come to share a name.

use super::variables::Variables;
use std::ops::RangeInclusive;

const LETTER_COUNT: usize = 26;
const PASS_COUNT: usize = 6;
/// The lengths of the sequences of tokens that are counted.
const NGRAM_LENGTHS: RangeInclusive<usize> = 2..=5;
/// An n-gram that occurs `count` times elsewhere scores `ln(1 + count / COUNT_PRIOR)`.
const COUNT_PRIOR: f32 = 0.1;
const TABLE_BITS: u32 = 20;
const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// An n-gram around a variable. Its hash is `base + factor * hash_text(name)`.
#[derive(Default)]
struct Ngram {
    base: u64,
    factor: u64,
}

struct Naming<'a> {
    variables: &'a Variables,
    /// For each variable, the number that [`format_name`] turns into its name, if there is one.
    numbers: Vec<Option<usize>>,
    reserved_numbers: Vec<usize>,
}

struct NgramCounter {
    token_hashes: Vec<u64>,
    /// The number of n-grams with each hash.
    counts: Vec<u16>,
    /// The score for each count.
    scores: Vec<f32>,
}

/// Renames the variables in `texts`, which holds the text of each token.
pub fn rename_tokens(texts: &mut [String], variables: &Variables, keeps_function_names: bool) {
    let list = &variables.list;
    let is_fixed =
        |index: usize| list[index].is_fixed || list[index].names_function && keeps_function_names;
    let numbers =
        (0..list.len()).map(|index| parse_name(&list[index].name).filter(|_| is_fixed(index)));
    let reserved_numbers = variables.reserved_names.iter().filter_map(|name| parse_name(name));
    let mut naming = Naming {
        variables,
        numbers: numbers.collect(),
        reserved_numbers: reserved_numbers.collect(),
    };

    let mut order: Vec<_> = (0..list.len()).filter(|&index| !is_fixed(index)).collect();
    let mut outermost_first = order.clone();
    outermost_first.sort_by_key(|&index| list[index].depth);
    for index in outermost_first {
        let number = naming.find_free_numbers(index).next().expect("names outnumber variables");
        naming.set_name(index, number, texts);
    }

    let mut counter = NgramCounter::new(texts);
    order.retain(|&index| naming.numbers[index] < Some(LETTER_COUNT));
    for &index in order.iter().cycle().take(PASS_COUNT * order.len()) {
        let letters = naming.find_free_numbers(index).take_while(|&number| number < LETTER_COUNT);
        let number = counter.choose_name(&list[index].token_indices, letters);
        naming.set_name(index, number, texts);
    }
}

/// Returns the name at `number` in the sequence A to Z, AA to ZZ, and so on.
fn format_name(number: usize) -> String {
    let mut name = (number / LETTER_COUNT).checked_sub(1).map(format_name).unwrap_or_default();
    name.push(char::from(b'A' + (number % LETTER_COUNT) as u8));
    name
}

/// The inverse of [`format_name`].
fn parse_name(name: &str) -> Option<usize> {
    let add_letter = |sum: usize, letter: u8| {
        let digit = letter.is_ascii_uppercase().then(|| usize::from(letter - b'A') + 1)?;
        sum.checked_mul(LETTER_COUNT)?.checked_add(digit)
    };
    name.bytes().try_fold(0, add_letter)?.checked_sub(1)
}

fn hash_text(text: &str) -> u64 {
    u64::from(crc32fast::hash(text.as_bytes())).wrapping_mul(HASH_MULTIPLIER)
}

impl Naming<'_> {
    /// Returns the numbers of the names that the variable at `index` may have, in order.
    fn find_free_numbers(&self, index: usize) -> impl Iterator<Item = usize> + use<> {
        let mut is_free =
            vec![true; LETTER_COUNT + self.numbers.len() + self.reserved_numbers.len()];
        let taken = self.variables.get_conflicts(index).filter_map(|other| self.numbers[other]);
        for number in taken.chain(self.reserved_numbers.iter().copied()) {
            if let Some(is_free) = is_free.get_mut(number) {
                *is_free = false;
            }
        }
        (0..is_free.len()).filter(move |&number| is_free[number])
    }

    fn set_name(&mut self, index: usize, number: usize, texts: &mut [String]) {
        if self.numbers[index].replace(number) != Some(number) {
            for &token_index in &self.variables.list[index].token_indices {
                texts[token_index] = format_name(number);
            }
        }
    }
}

impl Ngram {
    fn get_table_index(&self, name_hash: u64) -> usize {
        let hash = self.base.wrapping_add(self.factor.wrapping_mul(name_hash));
        (hash >> (u64::BITS - TABLE_BITS)) as usize
    }
}

impl NgramCounter {
    fn new(texts: &[String]) -> Self {
        // `libm` gives the same names on every platform.
        let scores = (0..=u16::MAX).map(|count| libm::log1pf(f32::from(count) / COUNT_PRIOR));
        let mut counter = Self {
            token_hashes: texts.iter().map(|text| hash_text(text)).collect(),
            counts: vec![0; 1 << TABLE_BITS],
            scores: scores.collect(),
        };
        let ngrams = counter.find_ngrams(&Vec::from_iter(0..texts.len()), &[]);
        counter.count_ngrams(&ngrams, 0, 1);
        counter
    }

    /// Returns the n-grams that contain any of `token_indices`, as functions of the name at
    /// `name_indices`. Both are sorted.
    fn find_ngrams(&self, token_indices: &[usize], name_indices: &[usize]) -> Vec<Ngram> {
        let add_token = |Ngram { base, factor }, index: usize| {
            let is_name = name_indices.binary_search(&index).is_ok();
            let hash = if is_name { 0 } else { self.token_hashes[index] };
            Ngram {
                base: base.wrapping_add(hash).wrapping_mul(HASH_MULTIPLIER),
                factor: factor.wrapping_add(is_name.into()).wrapping_mul(HASH_MULTIPLIER),
            }
        };
        let mut ngrams = Vec::new();
        for length in NGRAM_LENGTHS {
            let mut next_end = length;
            for &index in token_indices {
                let ends = next_end.max(index + 1)..=self.token_hashes.len().min(index + length);
                ngrams
                    .extend(ends.map(|end| (end - length..end).fold(Ngram::default(), add_token)));
                next_end = index + length + 1;
            }
        }
        ngrams
    }

    fn count_ngrams(&mut self, ngrams: &[Ngram], name_hash: u64, change: i16) {
        for ngram in ngrams {
            let count = &mut self.counts[ngram.get_table_index(name_hash)];
            *count = count.wrapping_add_signed(change);
        }
    }

    /// Puts the best of `numbers` at `token_indices`, and returns it. The first wins a tie.
    fn choose_name(
        &mut self,
        token_indices: &[usize],
        numbers: impl Iterator<Item = usize>,
    ) -> usize {
        let ngrams = self.find_ngrams(token_indices, token_indices);
        self.count_ngrams(&ngrams, self.token_hashes[token_indices[0]], -1);
        let candidates = numbers.map(|number| {
            let hash = hash_text(&format_name(number));
            let counts = ngrams.iter().map(|ngram| self.counts[ngram.get_table_index(hash)]);
            (number, hash, counts.map(|count| self.scores[usize::from(count)]).sum::<f32>())
        });
        let best = candidates.min_by(|left, right| right.2.total_cmp(&left.2));
        let (number, hash, _) = best.expect("the current name is free");
        self.count_ngrams(&ngrams, hash, 1);
        token_indices.iter().for_each(|&index| self.token_hashes[index] = hash);
        number
    }
}
