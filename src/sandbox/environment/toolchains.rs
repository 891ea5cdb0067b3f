//! The variables by which version managers and interpreters find what is installed.

use std::path::PathBuf;

use super::clean::XDG_FOLDERS;

/// Each with the folder in the home that is used if it is unset.
pub const FOLDERS: [(&str, &str); 12] = [
    ("RUSTUP_HOME", ".rustup"),
    ("CARGO_HOME", ".cargo"),
    ("PYENV_ROOT", ".pyenv"),
    ("PYTHONUSERBASE", ".local"),
    ("RBENV_ROOT", ".rbenv"),
    ("NODENV_ROOT", ".nodenv"),
    ("GOENV_ROOT", ".goenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("MISE_DATA_DIR", ".local/share/mise"),
    ("MISE_CONFIG_DIR", ".config/mise"),
    ("VOLTA_HOME", ".volta"),
    ("DOTNET_ROOT", ".dotnet"),
];

/// How the names of the others start.
const PREFIXES: [&str; 15] = [
    "RUSTUP_",
    "PYENV_",
    "PYTHONPATH",
    "PYTHONHOME",
    "CONDA_",
    "RBENV_",
    "GEM_",
    "NODENV_",
    "NODE_PATH",
    "GOENV_",
    "GOROOT",
    "ASDF_",
    "MISE_",
    "JAVA_HOME",
    "PERL5LIB",
];

pub fn is_toolchain_folder(name: &str) -> bool {
    FOLDERS.iter().any(|(own, _)| *own == name)
}

pub fn is_toolchain_variable(name: &str) -> bool {
    is_toolchain_folder(name) || PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

/// The folder in the user's real home that an unset variable stands for, if it exists.
pub fn default_folder(name: &str) -> Option<PathBuf> {
    let mut folders = FOLDERS.iter().chain(&XDG_FOLDERS);
    let (_, folder) = folders.find(|(own, _)| *own == name)?;
    Some(std::env::home_dir()?.join(folder)).filter(|path| path.is_dir())
}
