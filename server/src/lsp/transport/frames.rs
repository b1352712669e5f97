//! Cuts the input into messages, and finds the next one after a fault.
//!
//! No JSON has a line that ends in `Content-Length: 12`. So such a line starts a message wherever it stands, even
//! inside what a wrong length has claimed.

use std::io::{BufRead, Read};

use crate::base::limits;

/// Room for the largest file, and its escapes.
const MESSAGE_BYTES: usize = 2 * limits::FILE_BYTES;
/// How much of a line's end is searched for a header.
const HEADER_BYTES: usize = 128;
/// A line may be endless, so it is read in pieces.
const PIECE_BYTES: usize = 64 * 1024;

pub struct Frame {
    /// With a fault, as much as came, up to the limit.
    pub body: Vec<u8>,
    pub fault: Option<FrameFault>,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum FrameFault {
    #[error("a message has no valid `Content-Length` header")]
    NoLength,
    #[error("a message is shorter than its `Content-Length`")]
    CutShort,
    #[error("a message is over the limit of {}", limits::describe(MESSAGE_BYTES))]
    TooLong,
}

pub struct Frames<R> {
    input: R,
    /// The last bytes that were read, since a header may begin in one piece and end in the next.
    recent: Vec<u8>,
    /// From a header that has been read, and whose message has not.
    next_length: Option<usize>,
}

impl<R: BufRead> Iterator for Frames<R> {
    type Item = Frame;

    fn next(&mut self) -> Option<Frame> {
        if self.next_length.is_none() {
            let mut skipped = Vec::new();
            while self.next_length.is_none() && self.read_piece(PIECE_BYTES, &mut skipped) > 0 {}
            if !is_only_headers(&skipped) {
                return Some(Frame { body: skipped, fault: Some(FrameFault::NoLength) });
            }
        }

        let length = self.next_length.take()?;
        Some(self.read_message(length))
    }
}

impl<R: BufRead> Frames<R> {
    pub fn new(input: R) -> Self {
        Self { input, recent: Vec::new(), next_length: None }
    }

    /// What follows a `Content-Length` header.
    fn read_message(&mut self, length: usize) -> Frame {
        let mut body = Vec::new();
        while !self.has_read_blank_line() {
            if self.read_piece(PIECE_BYTES, &mut body) == 0 || self.next_length.is_some() {
                return Frame { body, fault: Some(FrameFault::CutShort) };
            }
        }

        body.clear();
        let mut remaining = length;
        while remaining > 0 {
            let count = self.read_piece(remaining.min(PIECE_BYTES), &mut body);
            if count == 0 || self.next_length.is_some() {
                return Frame { body, fault: Some(FrameFault::CutShort) };
            }
            remaining -= count;
        }

        let fault = if length > MESSAGE_BYTES { Some(FrameFault::TooLong) } else { None };
        Frame { body, fault }
    }

    /// Reads to the end of a line, or `most` bytes, and notes a header that ends there. Returns 0 at the input's end.
    fn read_piece(&mut self, most: usize, kept: &mut Vec<u8>) -> usize {
        self.recent.drain(..self.recent.len().saturating_sub(HEADER_BYTES));
        let start = self.recent.len();
        let count = self.input.by_ref().take(most as u64).read_until(b'\n', &mut self.recent).unwrap_or(0);
        if count == 0 {
            return 0;
        }

        if kept.len() < MESSAGE_BYTES {
            kept.extend_from_slice(&self.recent[start..]);
        }
        self.next_length = length_at_end(&self.recent);
        count
    }

    fn has_read_blank_line(&self) -> bool {
        self.recent.ends_with(b"\n\r\n") || self.recent.ends_with(b"\n\n")
    }
}

fn length_at_end(bytes: &[u8]) -> Option<usize> {
    let line = bytes.strip_suffix(b"\n")?.rsplit(|&byte| byte == b'\n').next()?;
    let end = String::from_utf8_lossy(&line[line.len().saturating_sub(HEADER_BYTES)..]).to_ascii_lowercase();
    let (_, number) = end.rsplit_once("content-length:")?;
    number.trim().parse().ok()
}

/// Whether the lines up to and including a `Content-Length` header hide no message.
fn is_only_headers(skipped: &[u8]) -> bool {
    let text = String::from_utf8_lossy(skipped).to_ascii_lowercase();
    let mut lines = text.trim().lines();

    // A length that was too great has taken the start of this line.
    let last = lines.next_back().unwrap_or_default();
    let name = last.trim_end_matches(|character: char| character.is_ascii_digit()).trim_end();
    "content-length:".ends_with(name) && lines.all(is_other_header)
}

fn is_other_header(line: &str) -> bool {
    let Some((name, _)) = line.split_once(':') else { return false };
    name != "content-length" && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

#[cfg(test)]
mod tests {
    use super::*;

    const NEXT: &str = "Content-Length: 3\r\n\r\n[1]";

    /// The faults that come before a good message, which must survive them.
    fn faults_of(input: &str) -> Vec<Option<FrameFault>> {
        let mut frames: Vec<_> = Frames::new(format!("{input}{NEXT}").as_bytes()).collect();
        let last = frames.pop().unwrap();
        assert_eq!((&last.body[..], last.fault), (&b"[1]"[..], None));
        frames.into_iter().map(|frame| frame.fault).collect()
    }

    #[test]
    fn headers_may_come_in_any_order_and_case() {
        assert_eq!(faults_of("Content-Type: a; charset=utf-8\r\ncontent-length:2\nOther: b\n\n{}\r\n"), [None]);
    }

    #[test]
    fn the_next_message_survives_any_wrong_length() {
        for length in 0..100 {
            assert!(!faults_of(&format!("Content-Length: {length}\r\n\r\n{{\"a\": 1}}")).is_empty(), "{length}");
        }
    }

    #[test]
    fn a_message_past_the_limit_is_passed_over() {
        let length = MESSAGE_BYTES + 1;
        let input = format!("Content-Length: {length}\r\n\r\n{}", " ".repeat(length));
        assert_eq!(faults_of(&input), [Some(FrameFault::TooLong)]);
    }
}
