//! `casebook new`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use anyhow::{Result, anyhow, ensure};

use super::args::NewArgs;
use super::{ExitStatus, console, settings};
use crate::author::{
    Linter, NewCase, NewCaseError, SilentSuccess, free_name, links_in, listed, without_number,
};
use crate::binary::BinaryRequest;
use crate::case::{Case, Rule, Step};
use crate::corpus::{CaseRef, Corpus};
use crate::disk::{Tree, read_bounded};
use crate::format::{CaseSpec, Finding, FindingKind, LARGEST_CONTROL_FILE, read_initial_tree};
use crate::observation::EnvMode;
use crate::project::{Project, StarterFile};
use crate::run::{KnownPolicy, Plan};
use crate::sandbox::CancelToken;
use crate::text::{Bytes, clip, count, visible};

const MOST_LISTED: usize = 20;
const LONGEST_LISTED: usize = 110;

pub fn new(args: &NewArgs, cancel: &CancelToken) -> Result<ExitStatus> {
    let project = args.corpus.project()?;
    let folder = corpus_folder(args, &project)?;
    let is_new_folder = !folder.exists();
    // Read first, in case `--from` is the folder in which `cases` is about to appear.
    let initial_tree = match &args.from {
        Some(from) => {
            read_initial_tree(from).map_err(|error| anyhow!("{} {error}", from.display()))?
        }
        None => Tree::default(),
    };
    fs::create_dir_all(&folder).map_err(|error| {
        let folder = folder.display();
        anyhow!("cannot create {folder}: {error}; pass --cases a writable folder")
    })?;
    let written = write_case(args, &project, initial_tree, &folder, cancel);
    if written.is_err() && is_new_folder {
        // This fails, as it should, if anything has been put there since.
        let _ = fs::remove_dir(&folder);
    }
    written
}

/// It need not exist yet.
fn corpus_folder(args: &NewArgs, project: &Project) -> Result<PathBuf> {
    if let Some(folder) = &args.corpus.folder {
        return Ok(folder.clone());
    }
    if let Some(cases) = &project.cases {
        return Ok(project.path(cases));
    }
    let usual = || project.folder().unwrap_or(Path::new("")).join("cases");
    Ok(Corpus::nearest(project)?.unwrap_or_else(usual))
}

fn write_case(
    args: &NewArgs,
    project: &Project,
    initial_tree: Tree,
    folder: &Path,
    cancel: &CancelToken,
) -> Result<ExitStatus> {
    let corpus = Arc::new(Corpus::at(folder, project)?);
    let spec = spec(args, initial_tree, &corpus)?;
    let mut options = args.sandbox.options(project, &[])?;
    let starts_corpus = options.env.mode != EnvMode::Inherit && corpus.cases()?.is_empty();
    let starts_project = starts_corpus && project.file.is_none();
    if starts_project {
        options.env.mode = EnvMode::Clean;
    } else if starts_corpus && options.env.mode != EnvMode::Clean {
        console::note(
            "cases get your real home folder here, and can change your settings; \
             to give each a private one, put clean = true below [env] in casebook.toml",
        );
    }
    let named = args.binary.named(project)?;
    let target = named.target(&KnownPolicy::Off, &corpus, &options.env, cancel)?;
    let plan = Plan::new(corpus, Vec::new(), target, options);
    settings::announce(&plan)?;
    // Said first, as it may be the reason why no case can be written.
    if has_piped_stdin() {
        console::note(
            "stdin is not recorded, because a case always gives the binary an empty one; \
             put the input in a file, copy it into the case with --from, and pass its name",
        );
    }
    let silent_success = if args.allow_silent {
        SilentSuccess::Allow
    } else {
        SilentSuccess::Refuse
    };
    let new_case = NewCase::record(&spec, silent_success, &plan, cancel);
    // The file comes first, so that the case is never there without it. The advice about a missing
    // variable needs it too.
    if starts_project && matches!(new_case, Ok(_) | Err(NewCaseError::Missing(_))) {
        write_project_file(&named.request, &plan)?;
    }
    let new_case = new_case?;
    let written = new_case.write(&args.name, &plan.corpus)?;
    print_notes(args, &new_case);
    print_findings(&new_case.case, &written, &plan.corpus, cancel);
    let folder = plan.corpus.relative_folder();
    console::print(&summary(args, &new_case.case, folder, &written.name))?;
    Ok(ExitStatus::AsExpected)
}

fn write_project_file(request: &BinaryRequest, plan: &Plan) -> Result<()> {
    let binary = &plan.first_target().binary;
    let mut file = StarterFile::for_corpus(&plan.corpus.folder)?;
    file.bin = match request {
        BinaryRequest::Default => None,
        BinaryRequest::Release(_) => Some(request.to_string()),
        BinaryRequest::File(_) => Some(program_name(&binary.path, &file)),
    };
    if let Some(wrapper) = &binary.wrapper {
        let mut words = wrapper.words().into_iter();
        let program = words.next().map(|one| program_name(one.as_ref(), &file));
        let arguments = words.map(|one| file.argument(&one));
        file.wrapper = program.into_iter().chain(arguments).collect();
    }
    let label = file.label();
    let is_written = file
        .write()
        .map_err(|error| anyhow!("no case was written: cannot create {label}: {error}"))?;
    if is_written {
        console::note(format!(
            "wrote {label}, which gives each case a private home and a clean environment"
        ));
    }
    Ok(())
}

/// Its bare name if `PATH` leads to it, since another machine may have it in another place.
fn program_name(path: &Path, file: &StarterFile) -> String {
    let name = path.file_name().unwrap_or_default();
    let is_on_path = which::which(name).is_ok_and(|found| found == path);
    if is_on_path && !file.path().with_file_name(name).exists() {
        return name.to_string_lossy().into_owned();
    }
    let folder = path.parent().and_then(|own| dunce::canonicalize(own).ok());
    let spelled = file.spelling(&folder.map_or(path.to_owned(), |folder| folder.join(name)));
    // Until the program is built, a bare name would stand for an installed one.
    if spelled.contains('/') {
        spelled
    } else {
        format!("./{spelled}")
    }
}

/// Whether stdin is a pipe, or a file with something in it. Nothing is read from it.
#[cfg(unix)]
fn has_piped_stdin() -> bool {
    use rustix::fs::{FileType, fstat};

    fstat(io::stdin()).is_ok_and(|stdin| match FileType::from_raw_mode(stdin.st_mode) {
        FileType::Fifo | FileType::Socket => true,
        FileType::RegularFile => stdin.st_size > 0,
        _ => false,
    })
}

#[cfg(windows)]
fn has_piped_stdin() -> bool {
    use winapi_util::file::{information, typ};

    let has_content = || information(io::stdin()).is_ok_and(|file| file.file_size() > 0);
    typ(io::stdin()).is_ok_and(|kind| kind.is_pipe() || (kind.is_disk() && has_content()))
}

fn spec(args: &NewArgs, initial_tree: Tree, corpus: &Corpus) -> Result<CaseSpec> {
    let mut steps = Vec::new();
    for arguments in args.arguments.split(|argument| argument == "--then") {
        ensure!(
            !arguments.is_empty(),
            "each step needs an argument; put --then only between steps"
        );
        let arguments = arguments.to_vec();
        steps.push(Step::of_binary(arguments));
    }
    let name = free_name(&args.name, corpus)?;
    let name_in_words = without_number(&name).replace('-', " ");
    Ok(CaseSpec {
        name,
        description: args.description.clone().unwrap_or(name_in_words),
        tags: args.tags.clone(),
        initial_tree,
        fixture: args.fixture.as_deref().map(read_fixture).transpose()?,
        env: args.env.clone(),
        steps,
    })
}

fn read_fixture(path: &Path) -> Result<Bytes> {
    let cause = match read_bounded(path, LARGEST_CONTROL_FILE) {
        Ok(node) => match node.content() {
            Some(content) => return Ok(content.clone()),
            None => format!("it is {node}"),
        },
        Err(error) => error.to_string(),
    };
    let path = path.display();
    Err(anyhow!(
        "cannot read the fixture {path}: {cause}; pass --fixture a JSON file"
    ))
}

fn print_notes(args: &NewArgs, new_case: &NewCase) {
    if let Some(from) = &args.from {
        let links = links_in(&new_case.case.initial_tree, from);
        if !links.is_empty() {
            console::note(format!(
                "a case cannot hold a symbolic link, so these became executable copies: {}",
                listed(&links)
            ));
        }
    }
    for caveat in &new_case.caveats {
        console::note(caveat);
    }
    for rule in new_case.case.rules() {
        if let Rule::ExitCode { code } = rule
            && *code != 0
        {
            console::note(format!(
                "the binary exited {code}, and the case expects that; \
                 if it is a mistake, delete the case"
            ));
        }
    }
    if let Some(missing) = &new_case.missing {
        console::note(missing);
    }
}

fn print_findings(case: &Case, written: &CaseRef, corpus: &Corpus, cancel: &CancelToken) {
    for Finding { at, kind } in Linter::of(corpus, cancel).findings(written, case) {
        if kind != FindingKind::UpstreamNeedsManifest {
            console::note(format!("{at}: {}; {}", kind.message(), kind.fix()));
        }
    }
}

fn summary(args: &NewArgs, case: &Case, corpus: &Path, name: &str) -> String {
    let folder = visible(corpus.join(name).as_os_str().as_encoded_bytes());
    let expectations = count(case.expectations.len(), "expectation");
    let mut summary = format!("wrote {folder}, with {expectations}:\n");
    for rule in case.rules().take(MOST_LISTED) {
        summary += &format!("    {}\n", clip(&rule.to_string(), LONGEST_LISTED));
    }
    if case.expectations.len() > MOST_LISTED {
        summary += "    …\n";
    }
    summary += "the case checks no other files\n";
    let flags = args.sandbox.verdict_flags();
    let mut words = vec!["run", name];
    words.extend(flags.iter().map(String::as_str));
    let command = settings::command_line(&words, &args.binary, &args.corpus, &args.sandbox);
    summary + &format!("run it with: {command}\n")
}
