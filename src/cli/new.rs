//! `casebook new`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::args::NewArgs;
use super::{Exit, console, settings};
use crate::author::{NewCase, free_name, lint};
use crate::case::{Case, Rule, Step};
use crate::corpus::Corpus;
use crate::disk::{Tree, read_bounded};
use crate::format::{CaseSpec, Finding, FindingKind, LARGEST_CONTROL_FILE, read_initial_tree};
use crate::report::inert;
use crate::run::{KnownPolicy, Plan};
use crate::sandbox::CancelToken;
use crate::text::{Bytes, clip, count, visible};

const MOST_LISTED: usize = 20;
const LONGEST_LISTED: usize = 110;

pub fn new(args: &NewArgs, cancel: &CancelToken) -> Result<Exit> {
    let folder = args.corpus.folder.clone().or_else(Corpus::nearest);
    let folder = folder.unwrap_or_else(|| PathBuf::from("cases"));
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
    let written = write_case(args, initial_tree, &folder, cancel);
    if written.is_err() && is_new_folder {
        // This fails, as it should, if anything has been put there since.
        let _ = fs::remove_dir(&folder);
    }
    written
}

fn write_case(
    args: &NewArgs,
    initial_tree: Tree,
    folder: &Path,
    cancel: &CancelToken,
) -> Result<Exit> {
    let corpus = Arc::new(Corpus::at(folder)?);
    let spec = spec(args, initial_tree, &corpus)?;
    let target = settings::target(&args.binary, &KnownPolicy::Off, &corpus, cancel)?;
    let plan = Plan::new(corpus, Vec::new(), target, args.sandbox.options());
    settings::announce(&plan)?;
    let new_case = NewCase::record(&spec, &plan, cancel)?;
    let written = new_case.write(plan.corpus.relative_folder())?;
    print_notes(&new_case);
    console::print(&inert(&summary(args, &new_case.case, &written)))?;
    Ok(Exit::AsExpected)
}

fn spec(args: &NewArgs, initial_tree: Tree, corpus: &Corpus) -> Result<CaseSpec> {
    let mut steps = Vec::new();
    for arguments in args.arguments.split(|argument| argument == "--then") {
        ensure!(
            !arguments.is_empty(),
            "each step needs an argument; put --then only between steps"
        );
        let arguments = arguments.to_vec();
        steps.push(Step { arguments });
    }
    let name = free_name(&args.name, &corpus.folder, &corpus.cases()?)?;
    let name_in_words = name.split('-').skip(1).collect::<Vec<_>>().join(" ");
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

fn print_notes(new_case: &NewCase) {
    for omission in &new_case.left_out {
        console::note(omission);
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
    for Finding { at, kind } in lint(&new_case.case) {
        if kind != FindingKind::UpstreamNeedsManifest {
            console::note(format!("{at}: {}; {}", kind.message(), kind.fix()));
        }
    }
}

fn summary(args: &NewArgs, case: &Case, folder: &Path) -> String {
    let folder = visible(folder.as_os_str().as_encoded_bytes());
    let expectations = count(case.expectations.len(), "expectation");
    let mut summary = format!("wrote {folder}, with {expectations}:\n");
    for rule in case.rules().take(MOST_LISTED) {
        summary += &format!("    {}\n", clip(&rule.to_string(), LONGEST_LISTED));
    }
    if case.expectations.len() > MOST_LISTED {
        summary += "    …\n";
    }
    let command = settings::command_line(&["run", &case.name], &args.binary, &args.corpus);
    summary + &format!("run it with: {command}\n")
}
