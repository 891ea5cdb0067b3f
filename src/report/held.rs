//! What a report holds back about a case, since it can be laid out only once all cases are known.

use std::sync::Arc;

use super::github::Annotation;
use super::markdown::Section;
use crate::verdict::{Cause, Symptoms, group_by_cause};

pub struct HeldCase {
    pub(super) name: String,
    /// `None` unless it fails the run.
    pub(super) symptoms: Option<Arc<Symptoms>>,
    /// For the GitHub report.
    pub(super) annotations: Vec<Annotation>,
    /// For the Markdown report.
    pub(super) section: Option<Section>,
}

#[derive(Default)]
pub struct HeldCases {
    /// In the order of the report.
    pub(super) cases: Vec<HeldCase>,
    /// Of those that fail the run, the largest first.
    pub(super) causes: Vec<Cause>,
}

impl HeldCases {
    pub fn new(cases: Vec<HeldCase>) -> Self {
        let numbered = cases.iter().enumerate();
        let failed = numbered.filter_map(|(index, case)| Some((index, case.symptoms.as_deref()?)));
        Self {
            causes: group_by_cause(failed),
            cases,
        }
    }

    pub(super) fn simplest(&self, cause: &Cause) -> &HeldCase {
        &self.cases[cause.cases[0]]
    }
}
