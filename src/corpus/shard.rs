//! One part of a selection, for running it on several machines.

use std::fmt;
use std::str::FromStr;

use super::CaseRef;

/// Part `index` of `total`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: u16,
    pub total: u16,
}

impl Shard {
    /// Cases are dealt in turn, so that each shard gets some of every area and takes about as long.
    pub fn take(self, cases: &[CaseRef]) -> Vec<CaseRef> {
        cases
            .iter()
            .skip(usize::from(self.index) - 1)
            .step_by(self.total.into())
            .cloned()
            .collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((index, total)) = text.split_once('/')
            && let (Ok(index), Ok(total)) = (index.parse(), total.parse())
            && (1..=total).contains(&index)
        {
            return Ok(Self { index, total });
        }
        Err("write I/N with I from 1 to N, such as 2/4")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.total)
    }
}
