//! The search over the model's settings, and their file.

use crate::harness::{Directory, assert_contains};
use fastrand::Rng;
use pack13k::tune::{Budget, Search, tune_config};
use pack13k::{CodeEstimator, Input, ModelConfig, pack};

#[test]
fn first_success_is_independent_of_worker_count() {
    let list_successes = |worker_count| {
        let mut search = Search::start("test", Budget::Trials(5000), 13);
        let run_trial =
            |(): &mut (), random: &mut Rng| Some(random.u32(..)).filter(|n| n % 50 == 0);
        Vec::from_iter(std::iter::from_fn(|| {
            search.find_success(&mut vec![(); worker_count], run_trial)
        }))
    };
    let expected = list_successes(1);
    assert!(expected.len() > 50, "expected about 100 successes, got {}", expected.len());
    for worker_count in [2, 7] {
        assert_eq!(list_successes(worker_count), expected, "successes of {worker_count} workers");
    }
}

#[test]
fn trials_and_seed_determine_smaller_settings() {
    let input = Input { script: include_str!("../../js/unpacker.js").into(), ..Input::default() };
    let tune = |seed| {
        tune_config(&input, ModelConfig::default(), Budget::Trials(100), seed, |_| Ok(())).unwrap()
    };
    let config = tune(1);
    assert_eq!(tune(1), config, "settings from the same seed");
    assert_ne!(tune(2), config, "settings from another seed");
    let [before, after] =
        [ModelConfig::default(), config].map(|c| pack(&input, &c).unwrap().zip.len());
    assert!(after < before, "expected fewer than {before} bytes, got {after}");
}

#[test]
fn settings_without_version_are_refused_with_renewal_command() {
    let settings =
        br#"{"initial_weight": 11, "script": {"rate": 75, "contexts": ["stack_second"]}}"#;
    let directory = Directory::with_files(&[("pack13k.json", settings)]);
    let error = ModelConfig::read(&directory.join("pack13k.json")).unwrap_err().to_string();
    assert_contains(&error, "pack13k.json: these settings are for another version");
    assert_contains(&error, "`pack13k pack --tune 60`");
}

#[test]
fn probe_learns_nothing_and_training_does() {
    let config = ModelConfig::default();
    let mut estimator = CodeEstimator::new(&config);
    estimator.reset(wat::parse_str("(module (func))").unwrap());
    // local.get 0, i32.const 300, i32.add, local.set 1
    let code = [0x20, 0, 0x41, 0xac, 2, 0x6a, 0x21, 1].repeat(3);
    let (first, second) = (estimator.probe(&code), estimator.probe(&code));
    assert!((first - second).abs() < 1e-3, "expected {first} bytes again, got {second}");
    estimator.train(&code);
    let trained = estimator.probe(&code);
    assert!(trained < first / 2.0, "expected under half of {first} bytes, got {trained}");
}
