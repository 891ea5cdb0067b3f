//! Making the folders, the files and the variables that a case starts with.

use std::borrow::Cow;
use std::fs;
use std::path::Path;

use super::environment::{CaseEnv, RunnerEnv, follow_home};
use super::stand_in::{prepend, stand_in};
use super::workspace::{Workspace, initial_date};
use super::{Settings, Variation, fixture};
use crate::case::{Case, FormatId, Tokens};
use crate::disk::{Node, Tree};
use crate::observation::Halt;
use crate::text::is_binary;

/// In the working directory, where testscript has it.
pub const SCRIPT_TEMP_FOLDER: &str = ".tmp";

pub struct Prepared {
    pub workspace: Workspace,
    pub tokens: Tokens,
    pub env: CaseEnv,
}

pub fn prepare(
    case: &Case,
    settings: Settings<'_>,
    variation: &Variation,
) -> Result<Prepared, Halt> {
    let mut workspace = settings.context.workspaces.create()?;
    if let Some(name) = variation.root_name {
        workspace.root_name = name.into();
    }
    let runner = lay_out(case, &mut workspace, settings)?;
    let tokens = write_initial_tree(case, &workspace, settings)?;
    let environments = &settings.context.environments;
    let mut env = environments.for_case(&case.env, &runner, &workspace, &tokens, variation)?;
    if let FormatId::Cram { .. } = case.format {
        follow_home(&mut env.process, &workspace)?;
    }
    if !case.format.needs_binary()
        && let Some(binary) = variation.program.as_deref().or(settings.program)
    {
        let name = settings.program_name;
        let folder = stand_in(binary, settings.wrapper, name, workspace.path())?;
        let path = prepend(&folder, env.process.get("PATH").unwrap_or_default())?;
        env.process.set("PATH", path);
    }
    Ok(Prepared {
        workspace,
        tokens,
        env,
    })
}

/// Arranges the folders as the format's own runner does, and gives the variables that it sets.
fn lay_out(
    case: &Case,
    workspace: &mut Workspace,
    settings: Settings<'_>,
) -> Result<RunnerEnv, Halt> {
    match case.format {
        FormatId::Protocol2 => Ok(RunnerEnv::default()),
        FormatId::Cram { .. } => {
            let mut file = settings.corpus_folder.to_owned();
            file.extend(case.name.split('/'));
            let shared = format!("cramtests-{}", workspace.root_name.display());
            workspace.root_name = Path::new(&shared).join(file.file_name().unwrap_or_default());
            let root = workspace.root();
            let temp = root.with_file_name("tmp");
            fs::create_dir_all(&temp)?;
            Ok(RunnerEnv::of_cram(
                &file,
                &settings.shell.program,
                &root,
                &temp,
            ))
        }
        FormatId::Testscript => {
            let root = workspace.root();
            let temp = root.join(SCRIPT_TEMP_FOLDER);
            fs::create_dir_all(&temp)?;
            Ok(RunnerEnv::of_testscript(&root, &temp))
        }
    }
}

/// Writes the case's files and its fixture into the workspace, with their tokens filled in.
fn write_initial_tree(
    case: &Case,
    workspace: &Workspace,
    settings: Settings<'_>,
) -> Result<Tokens, Halt> {
    let root = &workspace.root();
    let mut tree = case.initial_tree.clone();
    settings.context.environments.adjust_modes(&mut tree);
    let mut tokens = Tokens {
        root: root.to_string_lossy().into_owned(),
        corpus_root: settings.corpus_root.to_string_lossy().into_owned(),
        ..Tokens::default()
    };
    let repositories = match &case.fixture {
        Some(fixture) => Some(
            settings
                .context
                .repositories(fixture, &tree, settings.cancel)?,
        ),
        None => None,
    };
    if let Some(repositories) = &repositories {
        repositories.add_to(&mut tree, root);
        tokens.git_url = Some(fixture::url(root));
        tokens.git_commit = Some(repositories.commit.clone());
    }
    if case.format.has_tokens() {
        fill_tokens(&mut tree, &tokens);
    }
    let date = repositories.map_or_else(initial_date, |repositories| repositories.date);
    workspace.write_root(&tree, date)?;
    Ok(tokens)
}

fn fill_tokens(tree: &mut Tree, tokens: &Tokens) {
    for (_, node) in tree.iter_mut() {
        if let Node::File { content, .. } = node
            && !is_binary(content)
            && let Cow::Owned(filled) = tokens.fill(content)
        {
            *content = filled.into();
        }
    }
}
