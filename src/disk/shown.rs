//! Paths as the user knows them.

use std::path::Path;

use crate::text::visible;

/// The path as seen from the current folder, if it lies below that.
pub fn relative_path(path: &Path) -> &Path {
    if let Ok(here) = std::env::current_dir()
        && let Ok(relative) = path.strip_prefix(here)
        && !relative.as_os_str().is_empty()
    {
        return relative;
    }
    path
}

/// The same for a message, such as `./cases`.
pub fn path_label(path: &Path) -> String {
    let shown = Path::new(".").join(relative_path(path));
    visible(shown.as_os_str().as_encoded_bytes())
}
