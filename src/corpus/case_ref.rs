//! A case that has been found but not read.

use std::fs::DirEntry;
use std::path::PathBuf;

use crate::case::{Case, CaseError, FormatId, Location};
use crate::format;
use crate::text::visible;

#[derive(Clone, Debug, PartialEq)]
pub struct CaseRef {
    pub name: String,
    pub folder: PathBuf,
    pub format: FormatId,
}

impl CaseRef {
    /// `None` if this entry of a corpus folder is not a case.
    pub(super) fn from_entry(entry: &DirEntry) -> Option<Self> {
        let format = format::recognize(entry)?;
        let name = entry.file_name().into_string();
        Some(Self {
            name: name.unwrap_or_else(|raw| visible(raw.as_encoded_bytes())),
            folder: entry.path(),
            format,
        })
    }

    /// A case that cannot be read comes back broken, so that it fails and hides no other.
    pub fn load(&self) -> Case {
        let format = format::get(self.format);
        match format.read(&self.folder) {
            Ok(files) => format.parse(self.name.clone(), files),
            Err(kind) => Case {
                name: self.name.clone(),
                format: self.format,
                errors: vec![CaseError {
                    at: Location::whole_case(),
                    kind,
                }],
                ..Case::default()
            },
        }
    }

    pub fn needs_git(&self) -> bool {
        format::get(self.format).needs_git(&self.folder)
    }
}
