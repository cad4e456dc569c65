//! Seeded mutation of sample texts, for the tests of each crate that reads text.
//!
//! `QPROVER_MUTANTS` sets how many mutants each test tries.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};

const QUICK: u64 = 10_000;

/// What no sample has. A `|` parts them.
const STRANGERS: &str = "\0|\r|\n|\\|\"|'|\u{feff}|é|“|\u{10ffff}|/*|//|#|0|99999999999999999999999|1e999|-";

/// Calls `read` with mutants of `samples`. It must not panic, and must accept some and refuse some.
pub(crate) fn for_mutants(samples: &[&str], read: impl Fn(&[u8]) -> bool) {
    samples.iter().for_each(|sample| assert!(read(sample.as_bytes()), "{sample}"));
    let count = std::env::var("QPROVER_MUTANTS").map_or(QUICK, |count| count.parse().unwrap());
    let samples: Vec<Vec<&[u8]>> = samples.iter().map(|sample| pieces(sample)).collect();
    let mut accepted = 0;
    for seed in 0..count {
        let mutant = mutant(&samples, &mut SmallRng::seed_from_u64(seed));
        let verdict = catch_unwind(AssertUnwindSafe(|| read(&mutant)));
        accepted += u64::from(verdict.unwrap_or_else(|_| panic!("seed {seed}: {}", mutant.escape_ascii())));
    }
    assert!((count / 100..count).contains(&accepted), "{accepted} of {count} were accepted");
}

/// Words, and the bytes between them.
fn pieces(sample: &str) -> Vec<&[u8]> {
    let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    sample.as_bytes().chunk_by(|a, b| in_word(a) && in_word(b)).collect()
}

fn mutant(samples: &[Vec<&[u8]>], rng: &mut SmallRng) -> Vec<u8> {
    let strangers: Vec<&[u8]> = STRANGERS.split('|').map(str::as_bytes).collect();
    let mut text = samples.choose(rng).unwrap().clone();
    for _ in 0..rng.random_range(1..4) {
        let donor = if rng.random_bool(0.15) { &strangers } else { samples.choose(rng).unwrap() };
        let [old, new] = [text.len(), donor.len()].map(|len| {
            let start = rng.random_range(0..=len);
            start..len.min(start + [0, 0, 1, 1, 1, 1, 2, 3, 5, 9, 1000].choose(rng).unwrap())
        });
        text.splice(old, donor[new].iter().copied());
    }
    text.concat()
}
