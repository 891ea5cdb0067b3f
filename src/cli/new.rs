//! `casebook new`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::args::NewArgs;
use super::{Exit, console, settings};
use crate::author::{Issue, Sketch, free_name, lint};
use crate::case::{Corpus, Rule, read_manifest};
use crate::disk::read_bounded;
use crate::run::KnownPolicy;
use crate::sandbox::CancelToken;
use crate::text::{Bytes, count, visible};

pub fn new(args: NewArgs, cancel: &CancelToken) -> Result<Exit> {
    let folder = args
        .corpus
        .folder
        .clone()
        .or_else(Corpus::nearest)
        .unwrap_or_else(|| PathBuf::from("cases"));
    let is_fresh = !folder.exists();
    // Read first, in case `--from` is the folder in which `cases` is about to appear.
    let manifest = args
        .from
        .as_deref()
        .map(|from| {
            read_manifest(from)
                .map_err(|fault| anyhow!("{} {}; {}", from.display(), fault.cause(), fault.fix()))
        })
        .transpose()?;
    fs::create_dir_all(&folder).map_err(|error| {
        anyhow!(
            "cannot create {}: {error}; pass --cases a writable folder",
            folder.display()
        )
    })?;
    let written = write_case(args, manifest.unwrap_or_default(), &folder, cancel);
    if written.is_err() && is_fresh {
        // It refuses if anything has been put there since.
        let _ = fs::remove_dir(&folder);
    }
    written
}

fn write_case(
    args: NewArgs,
    manifest: crate::disk::Tree,
    folder: &Path,
    cancel: &CancelToken,
) -> Result<Exit> {
    let corpus = Arc::new(Corpus::at(folder)?);
    let commands: Vec<Vec<String>> = args
        .arguments
        .split(|argument| argument == "--then")
        .map(<[String]>::to_vec)
        .collect();
    ensure!(
        commands.iter().all(|step| !step.is_empty()),
        "each step needs an argument; put --then only between steps"
    );
    let name = free_name(&args.name, &corpus.folder, &corpus.cases()?)?;
    let sketch = Sketch {
        description: args
            .description
            .unwrap_or_else(|| name.split('-').skip(1).collect::<Vec<_>>().join(" ")),
        fixture: args.fixture.as_deref().map(read_fixture).transpose()?,
        name,
        commands,
        manifest,
        env: args.env,
        tags: args.tags,
    };
    let target = settings::target(&args.binary, &KnownPolicy::Off, &corpus, cancel)?;
    let plan = settings::plan(
        Arc::clone(&corpus),
        Vec::new(),
        vec![target],
        args.sandbox.options(),
    )?;
    let draft = sketch.record(&plan, cancel)?;
    let written = draft.write(corpus.relative_folder())?;
    draft.left_out.iter().for_each(console::note);
    if let Some(Rule::ExitCode { code }) = draft
        .case
        .expectations
        .first()
        .map(|first| &first.rule)
        .filter(|rule| **rule != Rule::ExitCode { code: 0 })
    {
        console::note(format!(
            "the binary exited {code}, and the case expects that; if it is a mistake, delete the case"
        ));
    }
    for finding in lint(&draft.case)
        .iter()
        .filter(|finding| finding.issue != Issue::UpstreamNeedsManifest)
    {
        console::note(format!(
            "{}: {}; {}",
            finding.at,
            finding.issue.message(),
            finding.issue.fix()
        ));
    }
    let mut summary = format!(
        "wrote {}, with {}:\n",
        visible(written.as_os_str().as_encoded_bytes()),
        count(draft.case.expectations.len(), "expectation")
    );
    for expectation in draft.case.expectations.iter().take(20) {
        summary += &format!(
            "    {}\n",
            crate::text::clip(&expectation.rule.to_string(), 110)
        );
    }
    summary += if draft.case.expectations.len() > 20 {
        "    …\n"
    } else {
        ""
    };
    summary += &format!(
        "run it with: {}\n",
        settings::command_line(&["run", &draft.case.name], &args.binary, &args.corpus)
    );
    console::print(&crate::report::inert(&summary)).map(|()| Exit::AsExpected)
}

fn read_fixture(path: &Path) -> Result<Bytes> {
    let unusable = |cause: String| {
        anyhow!(
            "cannot read the fixture {}: {cause}; pass --fixture a JSON file",
            path.display()
        )
    };
    let node = read_bounded(path, crate::case::LARGEST_CONTROL_FILE)
        .map_err(|error| unusable(error.to_string()))?;
    node.content()
        .cloned()
        .ok_or_else(|| unusable(format!("it is {node}")))
}
