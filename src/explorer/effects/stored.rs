//! The thread that reads stored results, from opened records or from the memory of earlier runs.
//!
//! Their details are loaded ahead as far as the limit allows, and the rest when they are shown.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};

use super::queue::EventSender;
use crate::binary::Binary;
use crate::corpus::Corpus;
use crate::explorer::message::{Message, RestoredCase};
use crate::explorer::state::{Details, LoadedCase, MOST_DETAIL_BYTES, ResultSource, Verdict};
use crate::explorer::{Launch, Source};
use crate::record::{Memory, Merged, Remembered, StoredResult};
use crate::run::spawn_thread;
use crate::sandbox::CancelToken;

pub struct StoredResults {
    requests: Sender<String>,
    /// Whose results they are, if the user has chosen no binary.
    pub other_binary: Option<Binary>,
}

struct Reader {
    source: ResultSource,
    /// By name.
    cases: BTreeMap<String, StoredCase>,
    requests: Receiver<String>,
    events: EventSender,
}

struct StoredCase {
    result: StoredResult,
    binary_sha256: Option<String>,
}

impl StoredResults {
    /// Those of the opened records or, unless binaries are compared, those that are remembered.
    pub fn at_launch(launch: &Launch, events: EventSender) -> io::Result<Option<Self>> {
        match (&launch.source, &launch.corpus, &launch.binaries[..]) {
            (Source::Record { merged, .. }, _, _) => Self::of_record(merged, events).map(Some),
            (_, Some(corpus), [only]) => Self::of_binary(corpus, only, events),
            (_, Some(corpus), []) => Self::of_latest_binary(corpus, events),
            _ => Ok(None),
        }
    }

    pub fn of_binary(
        corpus: &Corpus,
        binary: &Binary,
        events: EventSender,
    ) -> io::Result<Option<Self>> {
        let memory = Memory::of(&corpus.folder, binary);
        memory
            .map(|memory| Self::of_memory(memory, ResultSource::Memory, events))
            .transpose()
    }

    fn of_latest_binary(corpus: &Corpus, events: EventSender) -> io::Result<Option<Self>> {
        let Some(memory) = Memory::latest(&corpus.folder) else {
            return Ok(None);
        };
        let other_binary = memory.binary_path().map(|path| Binary {
            path: path.to_owned(),
            ..Binary::default()
        });
        let results = Self::of_memory(memory, ResultSource::OtherMemory, events)?;
        Ok(Some(Self {
            other_binary,
            ..results
        }))
    }

    fn of_record(merged: &Merged, events: EventSender) -> io::Result<Self> {
        let mut cases = BTreeMap::new();
        for result in &merged.results {
            let binary = result.binary.as_ref().unwrap_or(&merged.info.binary);
            let stored = StoredCase {
                result: result.clone(),
                binary_sha256: binary.sha256.clone(),
            };
            cases.insert(result.name.clone(), stored);
        }
        Self::start(ResultSource::Record, events, |_| cases)
    }

    /// The statuses are sent before this returns, and so before any run can replace them.
    fn of_memory(memory: Memory, source: ResultSource, events: EventSender) -> io::Result<Self> {
        let latest = memory.statuses();
        let mut earlier = BTreeMap::new();
        for (name, case) in latest.iter().filter(|_| source == ResultSource::Memory) {
            earlier.extend(case.earlier.clone().map(|one| (name.clone(), *one)));
        }
        let no_details = BTreeMap::new();
        send_remembered(&latest, &no_details, source, &events);
        send_remembered(&earlier, &no_details, ResultSource::Earlier, &events);
        Self::start(source, events, move |events| {
            let results = memory.details(&latest);
            send_remembered(&latest, &results, source, events);
            send_remembered(
                &earlier,
                &memory.details(&earlier),
                ResultSource::Earlier,
                events,
            );
            let with_digest = |(name, result)| {
                let binary_sha256 = latest[&name].binary_sha256.clone();
                (
                    name,
                    StoredCase {
                        result,
                        binary_sha256,
                    },
                )
            };
            results.into_iter().map(with_digest).collect()
        })
    }

    fn start(
        source: ResultSource,
        events: EventSender,
        open: impl FnOnce(&EventSender) -> BTreeMap<String, StoredCase> + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, requests) = mpsc::channel();
        spawn_thread(move || {
            let reader = Reader {
                source,
                cases: open(&events),
                requests,
                events,
            };
            reader.load_ahead(MOST_DETAIL_BYTES);
            while let Ok(name) = reader.requests.recv() {
                reader.answer_latest_request(Some(name));
            }
        })?;
        Ok(Self {
            requests: sender,
            other_binary: None,
        })
    }

    pub fn load_details(&self, name: String) {
        // The thread ends only by a panic, which has been reported.
        let _ = self.requests.send(name);
    }
}

/// Sends each status, with the way to its details if `results` has them.
fn send_remembered(
    statuses: &BTreeMap<String, Remembered>,
    results: &BTreeMap<String, StoredResult>,
    source: ResultSource,
    events: &EventSender,
) {
    let mut restored = Vec::new();
    for (name, remembered) in statuses {
        let stored = results.get(name).cloned();
        let verdict = Verdict {
            status: remembered.status,
            millis: Some(remembered.millis),
            case_sha256: remembered.case_sha256.clone(),
            binary_sha256: remembered.binary_sha256.clone(),
            env: remembered.env.clone(),
            passed_early: None,
            symptoms: None,
            source,
            details: if stored.is_some() {
                Details::Stored
            } else {
                Details::NotKept
            },
            stored,
        };
        restored.push(RestoredCase {
            name: name.clone(),
            loaded: None,
            verdict,
        });
    }
    events.send(Message::Restored(restored));
}

/// All that is known of a stored result before it has been read.
pub fn unread_verdict(result: &StoredResult, source: ResultSource) -> Verdict {
    Verdict {
        status: result.status,
        millis: None,
        case_sha256: result.case_sha256.clone(),
        binary_sha256: None,
        env: result.env.clone(),
        passed_early: None,
        symptoms: None,
        source,
        details: Details::Stored,
        stored: Some(result.clone()),
    }
}

impl Reader {
    /// Reads every result, the failures first, and sends the details of those that fit in `room`.
    fn load_ahead(&self, mut room: usize) {
        let mut cases: Vec<&StoredCase> = self.cases.values().collect();
        cases.sort_by_key(|case| !case.result.status.fails_the_run());
        for case in cases {
            self.answer_latest_request(None);
            let restored = self.read(case, room);
            room = room.saturating_sub(restored.verdict.held_bytes());
            if !self.send(restored) {
                return;
            }
        }
        self.events.send(Message::AllRestored);
    }

    /// The user has moved on from any earlier one.
    fn answer_latest_request(&self, received: Option<String>) {
        let latest = self.requests.try_iter().last().or(received);
        if let Some(case) = latest.and_then(|name| self.cases.get(&name)) {
            self.send(self.read(case, usize::MAX));
        }
    }

    fn read(&self, case: &StoredCase, room: usize) -> RestoredCase {
        let mut restored = RestoredCase {
            name: case.result.name.clone(),
            loaded: None,
            verdict: unread_verdict(&case.result, self.source),
        };
        let result = match case.result.load() {
            Ok(result) => result,
            Err(error) => {
                let error = format!("Cannot read the result of {}: {error}", restored.name);
                self.events.send_error(error);
                restored.verdict.details = Details::NotKept;
                return restored;
            }
        };
        // A remembered case is loaded from its folder, where it may have changed since.
        if self.source == ResultSource::Record {
            restored.loaded = Some(LoadedCase::new(Arc::clone(&result.case)));
        }
        let binary = case.binary_sha256.clone();
        restored.verdict = if result.content_size() <= room {
            Verdict::with_details(result, self.source, binary)
        } else {
            Verdict::summary(&result, self.source, binary)
        };
        restored.verdict.stored = Some(case.result.clone());
        restored
    }

    fn send(&self, restored: RestoredCase) -> bool {
        let bytes = restored.verdict.held_bytes();
        let message = Message::Restored(vec![restored]);
        self.events
            .send_results(message, bytes, &CancelToken::default())
    }
}
