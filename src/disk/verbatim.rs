//! Making Windows take file names as they are written.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::{Component, Path, Prefix};

/// The same folder, in the form that starts with `\\?\` on Windows. Without that, `nul` below it
/// would be a device, and `out.` would be the file `out`. Other systems get the path unchanged.
///
/// Many programs cannot read this form, so it is not for a child process or for the user.
pub fn verbatim(folder: &Path) -> Cow<'_, Path> {
    if cfg!(windows)
        && let Ok(absolute) = std::path::absolute(folder)
        && let Some(prefix) = verbatim_prefix(&absolute)
    {
        let rest = absolute.components().skip(1);
        return Cow::Owned(Path::new(&prefix).components().chain(rest).collect());
    }
    Cow::Borrowed(folder)
}

fn verbatim_prefix(absolute: &Path) -> Option<OsString> {
    let Component::Prefix(prefix) = absolute.components().next()? else {
        return None;
    };
    let parts = match prefix.kind() {
        Prefix::Disk(_) => vec![r"\\?".as_ref(), prefix.as_os_str()],
        Prefix::UNC(server, share) => vec![r"\\?\UNC".as_ref(), server, share],
        _ => return None,
    };
    Some(parts.join(r"\".as_ref()))
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_get_the_prefix_once() {
        for (folder, expected) in [
            (r"C:\a/b\..\c", r"\\?\C:\a\c"),
            (r"C:\", r"\\?\C:\"),
            (r"\\server\share\a", r"\\?\UNC\server\share\a"),
            (r"\\?\C:\a.", r"\\?\C:\a."),
        ] {
            assert_eq!(verbatim(Path::new(folder)).as_os_str(), expected);
        }
    }
}
