//! One value for each output stream.

use std::ops::{Index, IndexMut};

use crate::case::Stream;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Streams<T> {
    pub stdout: T,
    pub stderr: T,
}

impl<T> Streams<T> {
    pub fn from_fn(mut value: impl FnMut(Stream) -> T) -> Self {
        Self {
            stdout: value(Stream::Stdout),
            stderr: value(Stream::Stderr),
        }
    }
}

impl<T> Index<Stream> for Streams<T> {
    type Output = T;

    fn index(&self, stream: Stream) -> &T {
        match stream {
            Stream::Stdout => &self.stdout,
            Stream::Stderr => &self.stderr,
        }
    }
}

impl<T> IndexMut<Stream> for Streams<T> {
    fn index_mut(&mut self, stream: Stream) -> &mut T {
        match stream {
            Stream::Stdout => &mut self.stdout,
            Stream::Stderr => &mut self.stderr,
        }
    }
}
