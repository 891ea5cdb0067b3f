//! The conditions that may stand in brackets before a command.

use std::env::consts::{ARCH, OS};

use crate::case::{Condition, Fact, ScriptError, Word};

/// No Go is needed to run a script. `[go1.N]` holds up to the release whose patterns are matched.
const GO_RELEASE: u32 = 26;

/// The values of `GOOS` and `GOARCH`.
const SYSTEMS: &str = "aix android darwin dragonfly freebsd hurd illumos ios js linux nacl netbsd \
                       openbsd plan9 solaris wasip1 windows zos";
const PROCESSORS: &str = "386 amd64 amd64p32 arm armbe arm64 arm64be loong64 mips mipsle mips64 \
                          mips64le mips64p32 mips64p32le ppc ppc64 ppc64le riscv riscv64 s390 \
                          s390x sparc sparc64 wasm";

/// `None` if the word is not in brackets.
pub fn parse(word: &Word) -> Option<Result<Condition, ScriptError>> {
    let mut inner = word.between("[", "]")?;
    while let Some(trimmed) = inner.between(" ", "") {
        inner = trimmed;
    }
    let (name, negated) = match inner.between("!", "") {
        Some(name) => (name, true),
        None => (inner, false),
    };
    let fact = match name.between("exec:", "") {
        Some(program) => Some(Fact::OnPath(program)),
        None => name.constant().and_then(fixed_answer).map(Fact::Fixed),
    };
    let condition = fact.map(|fact| Condition { fact, negated });
    Some(condition.ok_or_else(|| ScriptError::UnknownCondition(name.written())))
}

fn fixed_answer(name: String) -> Option<bool> {
    let name = name.trim();
    let is_in = |list: &str| list.split(' ').any(|one| one == name);
    match name {
        // Running cases uses no network.
        "short" | "net" | "gccgo" => Some(false),
        "gc" | "link" => Some(true),
        "unix" | "symlink" => Some(cfg!(unix)),
        _ if is_in(SYSTEMS) => Some(name == this_system()),
        _ if is_in(PROCESSORS) => Some(name == this_processor()),
        _ => {
            let (major, minor) = name.strip_prefix("go")?.split_once('.')?;
            let (major, minor) = (release_number(major)?, release_number(minor)?);
            Some(major == 1 && minor <= GO_RELEASE)
        }
    }
}

fn release_number(digits: &str) -> Option<u32> {
    digits
        .parse()
        .ok()
        .filter(|_| !digits.starts_with(['0', '+']))
}

fn this_system() -> &'static str {
    match OS {
        "macos" => "darwin",
        same => same,
    }
}

fn this_processor() -> &'static str {
    match ARCH {
        "x86" => "386",
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        "loongarch64" => "loong64",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
        "powerpc64" => "ppc64",
        same => same,
    }
}
