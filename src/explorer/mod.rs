use std::sync::Arc;
pub enum Source {
    Corpus { cases: Vec<crate::case::CaseRef>, is_everything: bool },
    Record { merged: Box<crate::record::Merged>, binary: crate::subject::Request },
}
pub struct Launch {
    pub source: Source,
    pub corpus: Option<Arc<crate::case::Corpus>>,
    pub subjects: Vec<crate::subject::Subject>,
    pub known: crate::run::KnownPolicy,
    pub options: crate::run::Options,
    pub watch: bool,
}
pub fn explore(_: Launch, _: &crate::sandbox::Cancel) -> std::io::Result<()> {
    Err(std::io::Error::other("use `casebook run`"))
}
