use proptest::prelude::*;

use super::*;

const RECORD: &[u8] = include_bytes!("../../tests/data/version-1.record");

#[test]
fn a_record_cut_anywhere_is_refused() {
    assert!(Record::read(RECORD).is_ok());
    for length in (20..RECORD.len() - 1).step_by(97) {
        assert!(
            Record::read(&RECORD[..length])
                .unwrap_err()
                .to_string()
                .contains("cut short"),
            "{length}"
        );
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn a_damaged_record_is_refused_or_can_be_reported(edits in prop::collection::vec((any::<prop::sample::Index>(), b'0'..=b'9'), 1..20), noise: Option<(prop::sample::Index, u8)>) {
        // Changed digits keep it JSON, and so reach the code that trusts offsets and counts.
        let digits: Vec<usize> = (30..RECORD.len() - 10).filter(|at| RECORD[*at].is_ascii_digit() && RECORD[at - 1] == b':').collect();
        let mut bytes = RECORD.to_vec();
        edits.iter().for_each(|(place, digit)| bytes[*place.get(&digits)] = *digit);
        noise.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        for result in Record::read(&bytes[..]).map(|record| record.results).unwrap_or_default() {
            prop_assert!(crate::report::details(&result).iter().all(|line| !line.contains(char::is_control)));
        }
    }
}
