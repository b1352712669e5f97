//! The nodes that hold no others. The skeleton says where they are, and the text what they are.

use std::ops::Range;

use super::{Chunk, Parsed, local_span};
use crate::syntax::{Cause, Node, NodeKind, Scalar, SyntaxError, scalar};

impl Chunk<'_> {
    /// These look alike in the skeleton, so the text decides.
    pub(super) fn scalar_or_alias(&self, range: Range<usize>, tag: Option<&str>) -> Parsed {
        let raw = self.own_text().get(range.clone()).unwrap_or_default();
        let kind = match raw.as_bytes().first() {
            None => return Err(SyntaxError { span: local_span(0..0), cause: Cause::Unreadable }),
            Some(b'*') => NodeKind::Alias(raw[1..].into()),
            Some(b'|' | b'>') => NodeKind::Scalar(self.block_scalar(range.start)),
            Some(_) => NodeKind::Scalar(self.inline_scalar(raw, range.start, tag)?),
        };
        Ok(Node::new(local_span(range), kind))
    }

    fn block_scalar(&self, start: usize) -> Scalar {
        let indent = self.scan.block_scalar_indent(self.range.start + start);
        scalar::decode_block(&self.own_text()[start..], indent)
    }

    fn inline_scalar(&self, raw: &str, start: usize, tag: Option<&str>) -> Result<Scalar, SyntaxError> {
        scalar::decode_inline(raw, tag, self.dialect).map_err(|escape| SyntaxError {
            span: local_span(start + escape.range.start..start + escape.range.end),
            cause: Cause::UnknownEscape,
        })
    }
}

/// The value that stands where none is written.
pub(super) fn null(at: usize) -> Node {
    Node::new(local_span(at..at), NodeKind::Scalar(Scalar::null()))
}
