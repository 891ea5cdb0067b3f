use std::fs;
#[cfg(unix)]
use std::fs::File;
#[cfg(unix)]
use std::time::{Duration, SystemTime};

use super::evict::MOST_MEMORIES;
use super::*;
use crate::run::RunInfo;
use crate::testing::{named_case, result, step};

const NEWER: &str = r#"{"version": 2, "cases": ["another shape"]}"#;
#[cfg(unix)]
const DAY: Duration = Duration::from_secs(24 * 3600);

/// One run, in which each of these cases prints `size` bytes.
fn remember(memory: &Memory, names: &[&str], size: usize) {
    let mut writer = MemoryWriter::begin_in(memory.clone(), &RunInfo::default());
    for name in names {
        let steps = vec![step(0, "x".repeat(size), "")];
        writer.add(&result(named_case(name, &[]), steps, &[]));
    }
    writer.commit();
}

fn with_details(memory: &Memory) -> Vec<String> {
    memory.details(&memory.statuses()).into_keys().collect()
}

fn count_records(memory: &Memory) -> usize {
    let paths = fs::read_dir(&memory.folder)
        .unwrap()
        .map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension() == Some("record".as_ref()))
        .count()
}

#[cfg(unix)]
fn backdate(path: &Path, age: Duration) {
    let file = File::open(path).unwrap();
    file.set_modified(SystemTime::now() - age).unwrap();
}

#[test]
fn a_record_goes_once_no_case_has_its_latest_result_in_it() {
    let state = tempfile::tempdir().unwrap();
    let memory = Memory::within(state.path(), Path::new("/corpus"), None);
    remember(&memory, &["001-a", "002-b"], 1);
    remember(&memory, &["001-a"], 1);
    assert_eq!(count_records(&memory), 2);

    remember(&memory, &["002-b"], 1);
    assert_eq!(count_records(&memory), 2);
    assert_eq!(with_details(&memory), ["001-a", "002-b"]);
}

#[test]
fn when_room_runs_out_the_oldest_details_go_and_every_status_stays() {
    let state = tempfile::tempdir().unwrap();
    let memory = Memory {
        most_bytes: 250_000,
        ..Memory::within(state.path(), Path::new("/corpus"), None)
    };
    for name in ["001-a", "002-b", "003-c", "004-d"] {
        remember(&memory, &[name], 100_000);
    }
    assert_eq!(with_details(&memory), ["003-c", "004-d"]);
    assert_eq!(count_records(&memory), 2);
    assert_eq!(memory.statuses().len(), 4);
}

#[test]
#[cfg(unix)]
fn only_an_old_draft_is_taken_for_abandoned() {
    let state = tempfile::tempdir().unwrap();
    let memory = Memory::within(state.path(), Path::new("/corpus"), None);
    remember(&memory, &["001-a"], 1);
    let [old, recent, other] = [".old", ".recent", "notes"].map(|name| memory.folder.join(name));
    for path in [&old, &recent, &other] {
        fs::write(path, "").unwrap();
    }
    backdate(&old, DAY * 2);
    backdate(&other, DAY * 2);

    remember(&memory, &["001-a"], 1);
    assert!(!old.exists());
    assert!(recent.exists() && other.exists());
}

#[test]
#[cfg(unix)]
fn a_new_corpus_evicts_one_that_is_gone_or_else_the_one_run_longest_ago() {
    let (state, corpora) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let corpus = |number: usize| corpora.path().join(number.to_string());
    let memory = |number: usize| Memory::within(state.path(), &corpus(number), None);
    let run = |number: usize| {
        fs::create_dir(corpus(number)).unwrap();
        remember(&memory(number), &["001-a"], 1);
        backdate(&memory(number).folder, DAY * (100 - number as u32));
    };
    let forgotten_below = |end: usize| -> Vec<usize> {
        (0..end)
            .filter(|number| memory(*number).statuses().is_empty())
            .collect()
    };
    (0..MOST_MEMORIES).for_each(run);
    assert_eq!(forgotten_below(MOST_MEMORIES), [0; 0]);

    fs::remove_dir(corpus(5)).unwrap();
    run(MOST_MEMORIES);
    assert_eq!(forgotten_below(MOST_MEMORIES + 1), [5]);

    run(MOST_MEMORIES + 1);
    assert_eq!(forgotten_below(MOST_MEMORIES + 2), [0, 5]);
    assert!(corpus(0).exists());
}

#[test]
fn the_memory_of_a_newer_release_is_left_as_it_is() {
    let state = tempfile::tempdir().unwrap();
    let memory = Memory::within(state.path(), Path::new("/corpus"), None);
    remember(&memory, &["001-a"], 1);
    let index = memory.folder.join("index.json");
    fs::write(&index, NEWER).unwrap();

    remember(&memory, &["001-a"], 1);
    assert_eq!(fs::read_to_string(index).unwrap(), NEWER);
    assert_eq!(count_records(&memory), 1);
}

#[test]
fn the_result_before_a_change_is_kept_until_the_case_runs_again() {
    let state = tempfile::tempdir().unwrap();
    let memory = Memory::within(state.path(), Path::new("/corpus"), None);
    let exit_with = |code| {
        let mut writer = MemoryWriter::begin_in(memory.clone(), &RunInfo::default());
        let case = named_case("001-a", &[]);
        writer.add(&result(case, vec![step(code, "", "")], &[]));
        writer.commit();
        let earlier = memory.statuses().remove("001-a").unwrap().earlier;
        (earlier.map(|one| one.status), count_records(&memory))
    };
    assert_eq!(exit_with(0), (None, 1));
    assert_eq!(exit_with(1), (Some(Status::Pass), 2));
    assert_eq!(exit_with(0), (Some(Status::Fail), 2));
    assert_eq!(exit_with(0), (None, 1));
}

#[test]
fn a_binary_that_is_gone_is_forgotten_before_one_that_is_there() {
    let state = tempfile::tempdir().unwrap();
    let memory = |binary: &Path| Memory::within(state.path(), state.path(), Some(binary));
    let present = memory(&std::env::current_exe().unwrap());
    remember(&present, &["001-a"], 1);
    for number in 0..MOST_MEMORIES + 2 {
        remember(&memory(format!("/gone/{number}").as_ref()), &["001-a"], 1);
    }
    assert_eq!(fs::read_dir(state.path()).unwrap().count(), MOST_MEMORIES);
    assert!(!present.is_empty());
}
