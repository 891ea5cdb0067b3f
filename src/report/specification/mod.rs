//! Cases laid out to be read, for `casebook show`.

mod expected;
mod files;
mod json;
mod markdown;
mod outline;
mod scripted;
mod text;

use crate::case::Case;

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum SpecificationFormat {
    #[default]
    Text,
    Oneline,
    Markdown,
    Json,
}

/// A header, one entry for each case in order, and a footer.
pub struct Specification {
    pub format: SpecificationFormat,
    /// Whether each pattern is also given as it is written.
    pub shows_patterns: bool,
    pub is_coloured: bool,
    /// The width of the longest name, in columns.
    pub name_width: usize,
}

impl Specification {
    pub fn header(&self) -> String {
        match self.format {
            SpecificationFormat::Json => json::header(),
            _ => String::new(),
        }
    }

    pub fn entry(&self, index: usize, case: &Case) -> String {
        let sections = || outline::sections(case, self.shows_patterns);
        let gap = if index == 0 { "" } else { "\n" }.to_owned();
        match self.format {
            SpecificationFormat::Json => json::entry(index, case),
            SpecificationFormat::Text => gap + &text::entry(case, &sections(), self.is_coloured),
            SpecificationFormat::Oneline => text::one_line(case, self.name_width),
            SpecificationFormat::Markdown => gap + &markdown::entry(case, &sections()),
        }
    }

    pub fn footer(&self) -> &'static str {
        match self.format {
            SpecificationFormat::Json => json::FOOTER,
            _ => "",
        }
    }
}
