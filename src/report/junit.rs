//! JUnit XML. A known failure is a skipped test, and a case that was halted is an error.

use std::collections::BTreeMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::inert::replace_brackets;
use super::{Footer, details};
use crate::run::{CaseResult, RunInfo, Status};
use crate::text::visible;

const SUITE: &str = "conformance";

#[derive(Default)]
pub struct Junit(BTreeMap<usize, TestCase>);

impl Junit {
    pub fn add(&mut self, index: usize, result: &CaseResult) {
        let mut status = match result.status {
            Status::Pass => TestCaseStatus::success(),
            Status::Xfail | Status::Skipped | Status::NotRun => TestCaseStatus::skipped(),
            _ if result.observation.halt.is_some() => {
                TestCaseStatus::non_success(NonSuccessKind::Error)
            }
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        if let Some(reason) = result.reason() {
            status
                .set_type(result.status.word())
                .set_message(reason)
                .set_description(details(result).join("\n"));
        }
        let mut test = TestCase::new(visible(&result.case.name), status);
        test.set_classname(SUITE)
            .set_time(Duration::from_millis(result.millis.min(u32::MAX.into())));
        if result.status == Status::Pass
            && let Some(steps) = result.steps_never_ran()
        {
            test.set_system_out(steps.to_string());
        }
        self.0.insert(index, test);
    }

    pub fn finish(
        self,
        info: &RunInfo,
        footer: &Footer,
    ) -> Result<String, quick_junit::SerializeError> {
        let time = self.0.values().filter_map(|test| test.time).sum();
        let gaps = footer.gaps.iter().map(|gap| {
            TestCase::new(
                visible(gap),
                TestCaseStatus::non_success(NonSuccessKind::Error),
            )
        });
        let mut suite = TestSuite::new(SUITE);
        suite
            .set_time(time)
            .add_property(("binary".to_owned(), info.binary.describe()))
            .add_test_cases(self.0.into_values().chain(gaps));
        let mut report = Report::new("casebook");
        report.set_time(time).add_test_suite(suite);
        let skipped = report.skipped;
        // Jenkins' schema allows this count on the suite, but not on the root, which comes first.
        let xml = report
            .to_string()?
            .replacen(&format!(r#" skipped="{skipped}""#), "", 1);
        Ok(replace_brackets(&xml, "&#91;"))
    }
}
