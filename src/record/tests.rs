use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::run::CaseResult;
use crate::testing::{case, result, step};

const RECORD: &[u8] = include_bytes!("../../tests/data/version-1.record");

#[test]
fn a_record_cut_anywhere_is_refused() {
    assert!(Record::read(RECORD, &ResultStore::new(None)).is_ok());
    for length in (20..RECORD.len() - 1).step_by(97) {
        assert!(
            Record::read(&RECORD[..length], &ResultStore::new(None))
                .unwrap_err()
                .to_string()
                .contains("cut short"),
            "{length}"
        );
    }
}

#[test]
fn a_stored_outcome_is_tied_to_its_expectation_by_place() {
    let patterns = r#"{"f": ["one", "two", "three"]}"#;
    let case = case(&[("expected/file-patterns.json", patterns)]);
    let mut run = result(case, vec![step(0, "", "")], &[("f", "one three")]);
    // A release that read the case differently would have stored other outcomes.
    run.outcomes.remove(0);

    let loaded = CaseResult::from(v1::CaseResult::from(&run));
    let holds = loaded.case.expectations.iter().map(|expectation| {
        let explanation = loaded.evidence().at(&expectation.place)?;
        Some(explanation.outcome.holds)
    });
    assert_eq!(
        holds.collect::<Vec<_>>(),
        [None, Some(true), Some(false), Some(true)]
    );
}

/// Changed digits keep the record JSON, and so reach the code that trusts offsets and counts.
fn damaged(digits: &[(Index, u8)], noise: Option<(Index, u8)>) -> Vec<u8> {
    let starts_number = |at: &usize| RECORD[*at].is_ascii_digit() && RECORD[at - 1] == b':';
    let numbers: Vec<usize> = (30..RECORD.len() - 10).filter(starts_number).collect();
    let mut bytes = RECORD.to_vec();
    for (number, digit) in digits {
        bytes[*number.get(&numbers)] = *digit;
    }
    if let Some((at, byte)) = noise {
        *at.get_mut(&mut bytes) = byte;
    }
    bytes
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_damaged_record_is_refused_or_can_be_reported(
        digits in prop::collection::vec((any::<Index>(), b'0'..=b'9'), 1..20),
        noise: Option<(Index, u8)>,
    ) {
        let record = Record::read(&damaged(&digits, noise)[..], &ResultStore::new(None));
        for stored in record.map(|record| record.results).unwrap_or_default() {
            for line in crate::report::details(&stored.load().unwrap()) {
                prop_assert!(!line.contains(char::is_control));
            }
        }
    }
}
