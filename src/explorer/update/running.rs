//! Starting and cancelling runs, and taking in their events.

use std::collections::HashSet;
use std::time::Duration;

use super::Explorer;
use super::watching::by_interest;
use crate::binary::{Binary, BinaryError, BinaryRequest};
use crate::corpus::CaseRef;
use crate::explorer::keys::{Action, press_to};
use crate::explorer::message::{CaseEvent, Effect};
use crate::explorer::state::{
    BinaryPrompt, Entry, Modal, Progress, Run, RunId, Warning, limit_details,
};
use crate::text::count;

/// Leaves out the recorded cases that are not on this disk.
pub fn case_refs<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<CaseRef> {
    entries.filter_map(|entry| entry.case_ref.clone()).collect()
}

impl Explorer {
    pub(super) fn run_marked_or_selected(&mut self) {
        let list = &self.state.list;
        let entries = list.entries();
        let cases = if list.counts().marked > 0 {
            case_refs(entries.iter().filter(|entry| entry.is_marked))
        } else {
            case_refs(list.selected_indices().iter().map(|index| &entries[*index]))
        };
        self.run(cases);
    }

    pub(super) fn run_all(&mut self) {
        let list = &self.state.list;
        // With only failures shown and none yet, there would be no way to find any.
        let cases = if list.row_count() == 0 && list.filter().text().is_empty() {
            case_refs(list.entries().iter())
        } else {
            case_refs(list.listed())
        };
        self.run(cases);
    }

    pub(super) fn run_failed(&mut self) {
        let list = &self.state.list;
        if list.counts().failures == 0 {
            let advice = press_to(Action::RunAll, "run them all");
            self.state.inform(format!("No case has failed. {advice}"));
        } else {
            self.run(case_refs(
                list.entries().iter().filter(|one| one.has_failed()),
            ));
        }
    }

    /// Runs these, and then what the run that they replace had not got to. If the selected case is
    /// among either, it goes first of all.
    pub(super) fn rerun_first(&mut self, cases: Vec<CaseRef>) {
        let first: HashSet<&String> = cases.iter().map(|case_ref| &case_ref.name).collect();
        if !cases.iter().any(|case_ref| self.state.can_run(case_ref)) {
            return;
        }
        let list = &self.state.list;
        let mut ordered = by_interest(list, |one| !one.is_idle() || first.contains(&one.name));
        let selected = list.current().map(|entry| &entry.name);
        ordered.sort_by_key(|one| Some(&one.name) != selected && !first.contains(&one.name));
        // The watcher sees an edit from the explorer too, and must not take its notice away.
        let mut entries = self.state.list.entries().iter();
        let is_restart = !entries.any(|one| one.is_idle() && first.contains(&one.name));
        let notice = self.state.notice.take_if(|_| is_restart);
        self.run(ordered);
        self.state.notice = notice;
    }

    pub(super) fn run(&mut self, mut cases: Vec<CaseRef>) {
        if cases.is_empty() {
            self.refuse_to_run_nothing();
            return;
        }
        if !cases.iter().any(|case_ref| self.state.can_run(case_ref)) {
            self.state.waiting_cases = cases;
            self.ask_for_binary();
            return;
        }
        self.state.notice = None;
        let is_about_run = |warning: &Warning| matches!(warning, Warning::AboutRun(_));
        self.state.warnings.retain(|warning| !is_about_run(warning));
        let left_out = cases.extract_if(.., |one| !self.state.can_run(one)).count();
        if left_out > 0 {
            let cases = count(left_out, "case");
            let text = format!("{cases} cannot run without a binary; run one alone to name it");
            self.state.add_warning(Warning::AboutRun(text));
        }
        self.reset_progress();
        let list = &mut self.state.list;
        for case_ref in &cases {
            if let Some(index) = list.index_of(&case_ref.name) {
                list.change(index, |entry| entry.progress = Progress::Queued);
            }
        }
        let id = self.state.run.as_ref().map_or(1, |run| run.id + 1);
        self.state.run = Some(Run {
            id,
            total: cases.len(),
            done: 0,
            elapsed: Duration::ZERO,
            is_active: true,
        });
        self.effects.push(Effect::Run {
            run: id,
            cases,
            binaries: self.state.binaries().to_vec(),
        });
    }

    fn refuse_to_run_nothing(&mut self) {
        if self.state.list.row_count() == 0 {
            let advice = press_to(Action::Back, "see them all");
            self.state.show_error(format!("No case is shown. {advice}"));
        } else {
            self.state.show_error(
                "That case is not here to run. Open the record where its cases are, or pass \
                 --cases.",
            );
        }
    }

    pub(super) fn ask_for_binary(&mut self) {
        let request = self.state.untried_binary.take();
        // A file that is missing now may have been built by the next time.
        if let Some(BinaryRequest::File(_)) = request {
            self.state.untried_binary.clone_from(&request);
        }
        self.state.modal = Some(Modal::Binary(BinaryPrompt {
            is_busy: request.is_some(),
            ..BinaryPrompt::default()
        }));
        self.effects.extend(request.map(Effect::Resolve));
    }

    pub(super) fn resolved(&mut self, binary: Result<Binary, BinaryError>) {
        let prompt = match &mut self.state.modal {
            Some(Modal::Binary(prompt)) if prompt.is_busy => prompt,
            _ => return,
        };
        prompt.is_busy = false;
        match binary {
            Ok(binary) => self.use_binary(binary),
            Err(BinaryError::NoneGiven) => {}
            Err(error) => prompt.error = Some(error.to_string()),
        }
    }

    fn use_binary(&mut self, binary: Binary) {
        self.state.modal = None;
        self.state.set_binaries(vec![binary.clone()]);
        self.recall(&binary);
        if self.state.is_watching {
            self.effects.push(Effect::Watch);
        }
        let waiting = std::mem::take(&mut self.state.waiting_cases);
        if !waiting.is_empty() {
            self.run(waiting);
        }
    }

    pub(super) fn identified(&mut self, binaries: Vec<Binary>, notices: &[String]) {
        self.state.set_binaries(binaries);
        if notices.is_empty() {
            return;
        }
        let text = notices.join("; ");
        match &mut self.state.notice {
            Some(notice) => notice.text = format!("{} Note: {text}.", notice.text),
            None => self.state.inform(text),
        }
    }

    fn active_run(&mut self) -> Option<&mut Run> {
        self.state.run.as_mut().filter(|run| run.is_active)
    }

    pub(super) fn tick(&mut self, time: Duration) {
        if let Some(run) = self.active_run() {
            run.elapsed += time;
        }
    }

    pub(super) fn cancel_run(&mut self) {
        if self.state.is_running() {
            self.abandon_run();
            self.state.inform("Cancelled.");
        } else {
            self.state.inform("Nothing is running.");
        }
    }

    pub(super) fn abandon_run(&mut self) {
        if let Some(id) = self.active_run().map(|run| run.id) {
            self.run_ended(id);
            self.effects.push(Effect::Cancel);
        }
    }

    pub(super) fn run_ended(&mut self, id: RunId) {
        if let Some(run) = self.active_run().filter(|run| run.id == id) {
            run.is_active = false;
            self.finish_counting_changes();
            self.reset_progress();
        }
    }

    fn reset_progress(&mut self) {
        let list = &mut self.state.list;
        list.change_where(|one| !one.is_idle(), |one| one.progress = Progress::Idle);
    }

    pub(super) fn case_event(&mut self, id: RunId, name: &str, event: CaseEvent) {
        let Some(index) = self.state.list.index_of(name) else {
            return;
        };
        let Some(run) = self.active_run().filter(|run| run.id == id) else {
            return;
        };
        let is_result = matches!(event, CaseEvent::Finished(_));
        if is_result {
            run.done += 1;
        }
        let entry = &self.state.list.entries()[index];
        let replaced = entry.verdicts.first().filter(|_| is_result).cloned();
        self.state
            .list
            .change(index, |entry| apply_event(entry, event));
        if let Some(replaced) = replaced {
            self.count_change(index, replaced);
        }
        if is_result {
            limit_details(&mut self.state.list);
        }
    }
}

fn apply_event(entry: &mut Entry, event: CaseEvent) {
    match event {
        CaseEvent::Started => entry.progress = Progress::Running(Vec::new()),
        CaseEvent::StepStarted => {
            if let Progress::Running(steps) = &mut entry.progress {
                steps.push(Default::default());
            }
        }
        CaseEvent::Printed {
            step,
            stream,
            bytes,
        } => {
            if let Progress::Running(steps) = &mut entry.progress
                && let Some(live) = steps.get_mut(step)
            {
                live.append(stream, &bytes);
            }
        }
        CaseEvent::Finished(finished) => {
            entry.progress = Progress::Idle;
            entry.is_outdated = false;
            entry.loaded = Some(finished.loaded);
            entry.set_result(finished.verdicts, finished.differences);
        }
    }
}
