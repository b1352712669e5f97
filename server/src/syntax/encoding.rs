//! Bytes to text and back, in the encodings that yaml.v3 reads.

use std::iter;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// UTF-16 always has a byte order mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
}

pub struct DecodedText {
    /// Without a byte order mark, and with U+FFFD for what is not text.
    pub text: String,
    pub encoding: Encoding,
    /// The offset in `text` of the first thing that was not text.
    pub first_invalid: Option<usize>,
}

pub fn decode(bytes: &[u8]) -> DecodedText {
    let (charset, mark_length) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let encoding = if charset == UTF_16LE {
        Encoding::Utf16LittleEndian
    } else if charset == UTF_16BE {
        Encoding::Utf16BigEndian
    } else if mark_length > 0 {
        Encoding::Utf8WithMark
    } else {
        Encoding::Utf8
    };

    let bytes = &bytes[mark_length..];
    let (text, is_malformed) = charset.decode_without_bom_handling(bytes);
    let first_invalid = match encoding {
        Encoding::Utf8 | Encoding::Utf8WithMark if is_malformed => Some(encoding_rs::Encoding::utf8_valid_up_to(bytes)),
        // UTF-16 without its mark passes for UTF-8, but for the zeros.
        Encoding::Utf8 | Encoding::Utf8WithMark => bytes.iter().take(2).position(|&byte| byte == 0),
        _ if is_malformed => text.find(char::REPLACEMENT_CHARACTER),
        _ => None,
    };
    DecodedText { text: text.into_owned(), encoding, first_invalid }
}

/// The text of a file that is not YAML, in any [`Encoding`].
pub fn decode_text(bytes: &[u8]) -> String {
    decode(bytes).text
}

impl Encoding {
    /// encoding_rs reads UTF-16, but does not write it.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let utf16 = iter::once(0xfeff).chain(text.encode_utf16());
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into(),
            Self::Utf16LittleEndian => utf16.flat_map(u16::to_le_bytes).collect(),
            Self::Utf16BigEndian => utf16.flat_map(u16::to_be_bytes).collect(),
        }
    }
}
