//! Telling edits from changes that would start run after run, so that none could ever end.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::settling::Change;
use crate::explorer::state::RunId;

/// Changes to one file that are further apart than this have nothing to do with each other.
const QUIET_TIME: Duration = Duration::from_secs(2);
/// How often in a row one file may interrupt the run before the selected case has its verdict.
const MOST_EARLY_INTERRUPTIONS: u32 = 3;
/// The same at any point of the run.
const MOST_INTERRUPTIONS: u32 = 20;
/// A file that changes during this many runs in a row is taken for the program's output.
const RUNS_TO_BE_OUTPUT: u32 = 3;
/// How long after the end of a run its last writes may be noticed.
const NOTICE_DELAY: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default)]
pub struct RunStatus {
    pub id: RunId,
    pub is_active: bool,
    pub awaits_selected: bool,
    /// When a run last ended.
    pub ended: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    Rerun,
    /// As `Ignore`, for the first time.
    StartIgnoring,
    Ignore,
}

impl RunStatus {
    pub fn may_have_made(self, change: &Change) -> bool {
        let had_just_ended = |ended| change.since < ended + NOTICE_DELAY;
        self.is_active || self.ended.is_some_and(had_just_ended)
    }
}

/// Files that change faster than a person saves. Each starts one run when it stops.
#[derive(Default)]
pub struct Streams(HashMap<PathBuf, Stream>);

struct Stream {
    last_change: Instant,
    interruptions: u32,
    early_interruptions: u32,
    is_ignored: bool,
}

impl Streams {
    pub fn respond(&mut self, change: &Change, run: RunStatus, now: Instant) -> Response {
        let stream = self.0.entry(change.path.clone()).or_insert(Stream {
            last_change: now,
            interruptions: 0,
            early_interruptions: 0,
            is_ignored: false,
        });
        stream.last_change = now;
        if stream.is_ignored {
            return Response::Ignore;
        }
        stream.interruptions += u32::from(run.is_active);
        stream.early_interruptions += u32::from(run.awaits_selected);
        stream.is_ignored = change.is_ongoing
            || stream.interruptions > MOST_INTERRUPTIONS
            || stream.early_interruptions > MOST_EARLY_INTERRUPTIONS;
        if stream.is_ignored {
            Response::StartIgnoring
        } else {
            Response::Rerun
        }
    }

    /// The files that were ignored, and have now stopped changing.
    pub fn take_ended(&mut self, now: Instant) -> Vec<PathBuf> {
        let quiet = self
            .0
            .extract_if(|_, one| now - one.last_change >= QUIET_TIME);
        let ignored = quiet.filter(|(_, stream)| stream.is_ignored);
        ignored.map(|(path, _)| path).collect()
    }
}

/// Files that change whenever cases run. They start no run until one changes by itself.
#[derive(Default)]
pub struct Outputs(HashMap<PathBuf, Output>);

struct Output {
    last_change: Instant,
    /// During how many runs in a row it has changed, and the last of them.
    runs: u32,
    last_run: Option<RunId>,
}

impl Outputs {
    /// The changes to one `place` are counted together.
    pub fn respond(
        &mut self,
        place: &Path,
        change: &Change,
        run: RunStatus,
        now: Instant,
    ) -> Response {
        let output = self.0.entry(place.to_owned()).or_insert(Output {
            last_change: now,
            runs: 0,
            last_run: None,
        });
        let was_quiet = now - output.last_change >= QUIET_TIME;
        output.last_change = now;
        if was_quiet && !run.may_have_made(change) {
            output.runs = 0;
        }
        if output.runs == RUNS_TO_BE_OUTPUT {
            return Response::Ignore;
        }
        if run.may_have_made(change) && output.last_run != Some(run.id) {
            output.last_run = Some(run.id);
            output.runs += 1;
        }
        if output.runs == RUNS_TO_BE_OUTPUT {
            Response::StartIgnoring
        } else {
            Response::Rerun
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Response::{Ignore, Rerun, StartIgnoring};
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn change_at(since: Instant) -> Change {
        Change {
            path: "file".into(),
            since,
            is_ongoing: false,
        }
    }

    fn running(id: RunId, awaits_selected: bool) -> RunStatus {
        RunStatus {
            id,
            is_active: true,
            awaits_selected,
            ended: None,
        }
    }

    /// The responses to changes that come this far apart, while a run is always under way.
    fn stream(gap: Duration, awaits_selected: bool, count: u32) -> Vec<Response> {
        let mut streams = Streams::default();
        let start = Instant::now();
        let respond = |number: u32| {
            let now = start + gap * number;
            assert!(streams.take_ended(now).is_empty());
            streams.respond(&change_at(now), running(1, awaits_selected), now)
        };
        (0..count).map(respond).collect()
    }

    #[test]
    fn a_person_may_save_any_number_of_times_while_the_selected_case_hangs() {
        assert_eq!(stream(SECOND * 3, true, 30), [Rerun; 30]);
    }

    #[test]
    fn a_stream_of_changes_starves_neither_the_selected_case_nor_the_rest() {
        let soon_ignored = [Rerun, Rerun, Rerun, StartIgnoring, Ignore];
        assert_eq!(stream(SECOND, true, 5), soon_ignored);
        assert_eq!(stream(SECOND, false, 22)[17..], soon_ignored);
    }

    #[test]
    fn an_ignored_stream_starts_one_run_when_it_stops() {
        let mut streams = Streams::default();
        let now = Instant::now();
        let change = Change {
            is_ongoing: true,
            ..change_at(now)
        };
        let response = streams.respond(&change, RunStatus::default(), now);
        assert_eq!(response, StartIgnoring);
        assert_eq!(streams.take_ended(now + SECOND * 2), [change.path]);
        assert!(streams.take_ended(now + SECOND * 4).is_empty());
    }

    #[test]
    fn a_file_is_output_from_its_third_run_until_it_changes_by_itself() {
        let mut outputs = Outputs::default();
        let mut now = Instant::now();
        let mut respond = |run| {
            now += SECOND * 10;
            outputs.respond(Path::new("file"), &change_at(now), run, now)
        };
        let responses = [1, 1, 2, 3, 3, 4].map(|id| respond(running(id, false)));
        let expected = [Rerun, Rerun, Rerun, StartIgnoring, Ignore, Ignore];
        assert_eq!(responses, expected);
        assert_eq!(respond(RunStatus::default()), Rerun);
    }
}
