//! The ways in which programs write dates and times, and whether one of them is the present.

use std::ops::Range;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use bstr::ByteSlice;
use chrono::{DateTime, Datelike, Utc};
use regex_automata::meta::Regex;
use regex_automata::util::syntax;

use crate::author::samples::Samples;

/// A pattern for one way to write a date, a time or an id. Go and Rust read these alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(pub &'static str);

/// When one of these varies, all of it is loosened: in another hour the rest will differ too.
const SHAPES: [Shape; 13] = [
    Shape(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?( ?(Z|[+-]\d\d:?\d\d))?"),
    Shape(r"[A-Z][a-z]+ [A-Z][a-z]+ +\d+ \d\d:\d\d:\d\d( [A-Z]+| [+-]\d+)? \d{4}( [+-]\d{4})?"),
    Shape(r"([A-Z][a-z]+,? )?\d\d? [A-Z][a-z]+ \d{4}\b( \d\d:\d\d:\d\d ([+-]\d+|[A-Z]{3,4}\b))?"),
    Shape(r"([A-Z][a-z]+,? )?[A-Z][a-z]+ +\d\d?, \d{4}\b"),
    Shape(r"[A-Z][a-z]+ [A-Z][a-z]+ +\d\d?\b"),
    Shape(r"\d{4}-\d\d-\d\d"),
    Shape(r"\d{4}/\d\d/\d\d\b"),
    Shape(r"\d\d/\d\d/\d\d(\d\d)?\b"),
    Shape(r"\d\d\.\d\d\.\d{4}\b"),
    Shape(r"[A-Z][a-z]+ +\d+ \d\d:\d\d(:\d\d)?"),
    Shape(r"\d\d:\d\d(:\d\d(\.\d+)?)?\b"),
    Shape(r"20\d{6}\b"),
    Shape(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
];

const ANY_NAME: &str = "[A-Z][a-z]+";
const CALENDAR_NAME: &str = "((Mon|Fri|Sun)(day)?|Tue(sday)?|Wed(nesday)?|Thu(rsday)?\
    |Sat(urday)?|Jan(uary)?|Feb(ruary)?|Mar(ch)?|Apr(il)?|May|June?|July?|Aug(ust)?\
    |Sep(tember)?|Oct(ober)?|Nov(ember)?|Dec(ember)?)";

/// How the shapes spell a day, in the notation of `strftime`.
const DAY_FORMATS: [&str; 17] = [
    "%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%y/%m/%d", "%m/%d/%y", "%m/%d/%Y", "%d/%m/%y", "%d/%m/%Y",
    "%d.%m.%Y", "%-d %b", "%d %b", "%b %-d", "%b %e", "%b %d", "%B %-d", "%B %e", "%B %d",
];

const MINUTE: Duration = Duration::from_secs(60);
const QUARTER_HOUR: Duration = Duration::from_secs(15 * 60);
/// How far a time zone can be from UTC.
const WIDEST_OFFSET: Duration = Duration::from_secs(14 * 3600);

/// A shape is written with any capitalized word, but is found only by the name of a day or a month.
static SHAPE_FINDER: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = SHAPES.map(|shape| format!(r"\b{}", shape.0.replace(ANY_NAME, CALENDAR_NAME)));
    Regex::builder()
        .syntax(syntax::Config::new().unicode(false))
        .build_many(&patterns)
        .expect("valid patterns")
});

pub fn find_shapes(text: &[u8]) -> impl Iterator<Item = (Shape, Range<usize>)> {
    let matches = SHAPE_FINDER.find_iter(text);
    matches.map(|found| (SHAPES[found.pattern().as_usize()], found.range()))
}

/// The spellings of the time at which the runs were made.
///
/// Local time needs none, because the runs are made in different zones. These are for a program
/// that keeps to UTC, or to a zone that the case sets.
#[derive(Default)]
pub struct Present {
    years: Vec<String>,
    days: Vec<String>,
    minutes: Vec<String>,
}

impl Present {
    pub fn during(samples: &Samples) -> Self {
        let millis: u64 = samples.iter().map(|sample| sample.result.millis).sum();
        let end = SystemTime::now();
        // The extra seconds cover the wait between the runs, and the date of the initial files.
        let start = end - Duration::from_millis(millis + 6000);
        let mut variables = samples.first().result.case.env.iter();
        let has_own_zone =
            variables.any(|variable| variable.name == "TZ" && !is_utc(&variable.value));

        let mut present = Self::default();
        let mut moment = start;
        while moment < end {
            present.add(moment, has_own_zone);
            moment += MINUTE;
        }
        present.add(end, has_own_zone);
        for spellings in [&mut present.years, &mut present.days, &mut present.minutes] {
            spellings.sort();
            spellings.dedup();
        }
        present
    }

    fn add(&mut self, moment: SystemTime, in_every_zone: bool) {
        let reach = if in_every_zone {
            WIDEST_OFFSET
        } else {
            Duration::ZERO
        };
        let mut local = moment - reach;
        while local <= moment + reach {
            let time: DateTime<Utc> = local.into();
            self.years.push(time.year().to_string());
            self.days
                .extend(DAY_FORMATS.map(|format| time.format(format).to_string()));
            self.minutes.push(time.format("%H:%M").to_string());
            local += QUARTER_HOUR;
        }
    }

    /// Takes a text that has one of the [`SHAPES`].
    pub fn is_named_by(&self, text: &[u8]) -> bool {
        if self.minutes.iter().any(|minute| text == minute.as_bytes()) {
            return true;
        }
        let is_year = |word: &&[u8]| word.len() == 4 && word.iter().all(u8::is_ascii_digit);
        let is_this_year = |word: &[u8]| self.years.iter().any(|year| word == year.as_bytes());
        let is_in_this_year = text.split_str(" ").filter(is_year).all(is_this_year);
        is_in_this_year && self.days.iter().any(|day| contains_whole(text, day))
    }
}

fn is_utc(zone: &str) -> bool {
    ["", "UTC", "UTC0", "Etc/UTC", "GMT", "GMT0"].contains(&zone)
}

/// `Dec 2` is no part of `Dec 25`.
fn contains_whole(text: &[u8], day: &str) -> bool {
    text.find_iter(day).any(|start| {
        let before = text[..start].last();
        let after = text.get(start + day.len());
        !before.is_some_and(u8::is_ascii_digit) && !after.is_some_and(u8::is_ascii_digit)
    })
}
