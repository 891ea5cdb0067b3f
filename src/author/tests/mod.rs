mod bless;
mod expect;
mod lint;
mod lint_files;
mod property;
mod transcript;

use std::path::Path;

use super::samples::Samples;
use crate::case::Case;
use crate::disk::Node;
use crate::run::CaseResult;

fn samples(runs: impl IntoIterator<Item = CaseResult>) -> Samples {
    let mut runs = runs.into_iter();
    let mut samples = Samples::of(runs.next().unwrap(), Path::new("/build/debug/tool"));
    for run in runs {
        samples.add(run).unwrap();
    }
    samples
}

fn text_of(case: &Case, file: &str) -> String {
    let content = case.files.at(file).and_then(Node::content).unwrap();
    String::from_utf8(content.to_vec()).unwrap()
}
