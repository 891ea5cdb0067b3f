//! Where in a text the words of a reading must stand.

use regex_syntax::hir::Look;

use super::part::Part;
use crate::pattern::syntax::Item;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Whole,
    /// The pattern covers the whole text, but the words leave out what may come first.
    LooselyWhole,
    Start,
    End,
    /// From the start of a line to the end of one.
    Lines,
    Anywhere,
}

impl Extent {
    /// `parts` are those of `root`. An anchor at the start counts only if the words follow it.
    pub(super) fn of(root: &Item, parts: &[Part]) -> Self {
        let items = root.sequence();
        let first = items.first().and_then(Item::look);
        let last = items.last().and_then(Item::look);
        let lead = parts.iter().find(|part| **part != Part::LineEdge);
        let is_free = matches!(lead, Some(Part::Gap { limit: None }));
        let is_skipped = matches!(lead, Some(Part::Gap { .. } | Part::OptionalLines(_)));
        match (first, last) {
            (Some(Look::Start), Some(Look::End)) if !is_skipped => Self::Whole,
            (Some(Look::Start), Some(Look::End)) if !is_free => Self::LooselyWhole,
            (Some(Look::Start), _) if !is_skipped => Self::Start,
            (_, Some(Look::End)) => Self::End,
            (Some(Look::StartLF), Some(Look::EndLF)) if !is_skipped => Self::Lines,
            _ => Self::Anywhere,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Extent;
    use crate::pattern::Reading;

    #[test]
    fn an_extent_claims_no_more_than_the_pattern() {
        for (source, extent) in [
            (r"\Aa\n\z", Extent::Whole),
            (r"^a$", Extent::Whole),
            (r"\A(?:#.*\n)*a\z", Extent::LooselyWhole),
            (r"(?s)\A.*a\z", Extent::End),
            (r"\Aa", Extent::Start),
            (r"\A.*a", Extent::Anywhere),
            (r"(?m)^a$", Extent::Lines),
            (r"(?m)^.*a$", Extent::Anywhere),
            (r"(?m)^a", Extent::Anywhere),
            (r"\Aa|b\z", Extent::Anywhere),
        ] {
            assert_eq!(Reading::of(source).extent, extent, "{source}");
        }
    }
}
