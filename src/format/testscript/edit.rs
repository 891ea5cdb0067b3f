//! Giving one file of an archive another content.

use bstr::ByteSlice;

use super::archive::{Archive, marked_name};
use crate::disk::TreePath;
use crate::format::Inexpressible;

pub fn with_file(
    archive: &[u8],
    path: &TreePath,
    content: &[u8],
) -> Result<Vec<u8>, Inexpressible> {
    let ends_well = content.is_empty() || content.ends_with(b"\n");
    if !ends_well
        || content
            .split_str("\n")
            .any(|line| marked_name(line).is_some())
    {
        return Err(Inexpressible);
    }
    let entries = Archive::of(archive);
    let range = &entries.entry_for(path).ok_or(Inexpressible)?.range;
    let mut edited = archive[..range.start].to_vec();
    if !edited.ends_with(b"\n") {
        edited.push(b'\n');
    }
    edited.extend(content);
    // Readers add the line break that an archive lacks at its end, but cannot add a blank line.
    if range.end == archive.len() && !archive.ends_with(b"\n") && !edited.ends_with(b"\n\n") {
        edited.pop();
    }
    edited.extend(&archive[range.end..]);
    Ok(edited)
}
