//! Makes templates from the texts of several runs.

use std::fmt;

use bstr::ByteSlice;

use super::align::{Aligner, Alignment};
use super::clock::Present;
use super::pieces::Scanned;
use super::places::{Place, places};
use super::{LONGEST_PATTERN, Template};
use crate::author::samples::Samples;
use crate::case::{Case, Location, Step, Stream};
use crate::disk::TreePath;
use crate::text::Bytes;

/// The rest of a longer text is not looked at. No pattern for the whole text gets near this.
const LONGEST_TEXT: usize = 2 * LONGEST_PATTERN;

/// What a text is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The roots have been replaced in it already, and its patterns take no tokens.
    Stream(Stream),
    File(TreePath),
    /// All that the command at this place of a transcript printed.
    Printed(Location),
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stream(stream) => stream.fmt(f),
            Self::File(path) => path.fmt(f),
            Self::Printed(at) => write!(f, "the output of {at}"),
        }
    }
}

pub struct Generalizer {
    /// The places of each run, as they are spelled there.
    in_streams: Vec<Vec<Place>>,
    in_files: Vec<Vec<Place>>,
    present: Present,
    pub inputs: Inputs,
}

impl Generalizer {
    pub fn new(samples: &Samples) -> Self {
        let case = &samples.first().result.case;
        let inputs = Inputs::of(case);
        let places_by_run = |in_files: bool| {
            let runs = samples.iter().map(|sample| &sample.result.observation);
            runs.map(|run| places(&run.tokens, samples, &inputs, in_files))
                .collect()
        };
        Self {
            in_streams: places_by_run(false),
            in_files: places_by_run(true),
            present: Present::during(samples),
            inputs,
        }
    }

    /// `texts` has the text of each run, in the order of the samples.
    pub fn template(&self, subject: Subject, texts: &[Bytes]) -> Template {
        let places_by_run = match subject {
            Subject::Stream(_) | Subject::Printed(_) => &self.in_streams,
            Subject::File(_) => &self.in_files,
        };
        let runs = places_by_run.iter().zip(texts);
        let scanned: Vec<Scanned<'_>> = runs
            .map(|(places, text)| Scanned::new(&text[..text.len().min(LONGEST_TEXT)], places))
            .collect();
        let Alignment {
            holes,
            floating_lines,
        } = Aligner::new(&scanned, &self.present, &self.inputs).align();
        Template {
            subject,
            text: scanned[0].text.into(),
            holes,
            floating_lines,
        }
    }
}

/// All the text that a case hands to the binary. It is the same in every run on every machine,
/// whatever it looks like.
pub struct Inputs(Vec<Bytes>);

impl Inputs {
    fn of(case: &Case) -> Self {
        let fixture_files = case.fixture.iter().flat_map(|fixture| fixture.files.iter());
        let files = case.initial_tree.iter().chain(fixture_files);
        let mut texts = Vec::new();
        for (path, node) in files {
            texts.push(path.as_bytes().into());
            texts.extend(node.content().cloned());
        }
        texts.extend(case.steps.iter().filter_map(Step::source).map(Bytes::from));
        let arguments = case.steps.iter().flat_map(|step| step.arguments());
        let values = case.env.iter().map(|variable| &variable.value);
        texts.extend(arguments.chain(values).map(|text| text.as_str().into()));
        Self(texts)
    }

    pub fn contain(&self, text: impl AsRef<[u8]>) -> bool {
        self.0.iter().any(|input| input.contains_str(&text))
    }
}
