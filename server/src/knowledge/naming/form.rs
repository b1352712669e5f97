//! The form that a name must have.

use std::fmt;

#[derive(Clone, Default)]
pub struct Form {
    pub shortest: usize,
    pub longest: Option<usize>,
    pub characters: Option<Characters>,
    pub first: Option<Characters>,
    pub last: Option<Characters>,
    /// What may stand nowhere in it.
    pub banned: Vec<&'static str>,
    pub start: Option<&'static str>,
    pub reserved_starts: Vec<&'static str>,
}

/// A set of characters. `a`, `A` and `0` stand for their ranges, `L` for any script's letters, `S` for a space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Characters(pub(super) &'static str);

/// A name as far as it is known. `None` is a gap, which may hold any text or none.
#[derive(Clone, Default)]
pub struct Spelling(Vec<Option<char>>);

/// How a name departs from its form.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    Character(Characters),
    First(Characters),
    Last(Characters),
    Banned(&'static str),
    LacksStart(&'static str),
    ReservedStart(&'static str),
    TooShort(usize),
    TooLong(usize),
}

impl Form {
    /// The first breach that is certain, whatever fills the gaps.
    pub fn breach(&self, name: &Spelling) -> Option<Breach> {
        self.breach_of_characters(name).or_else(|| self.breach_of_words(name)).or_else(|| self.breach_of_length(name))
    }

    fn breach_of_characters(&self, name: &Spelling) -> Option<Breach> {
        if let Some(allowed) = self.characters
            && !name.known().all(|found| allowed.has(found))
        {
            return Some(Breach::Character(allowed));
        }
        if let (Some(allowed), Some(&Some(first))) = (self.first, name.0.first())
            && !allowed.has(first)
        {
            return Some(Breach::First(allowed));
        }
        if let (Some(allowed), Some(&Some(last))) = (self.last, name.0.last())
            && !allowed.has(last)
        {
            return Some(Breach::Last(allowed));
        }
        None
    }

    fn breach_of_words(&self, name: &Spelling) -> Option<Breach> {
        if self.banned.is_empty() && self.reserved_starts.is_empty() && self.start.is_none() {
            return None;
        }

        let pieces = name.pieces();
        if let Some(&banned) = self.banned.iter().find(|&&banned| pieces.iter().any(|piece| piece.contains(banned))) {
            return Some(Breach::Banned(banned));
        }

        let head = pieces.first()?;
        if let Some(&reserved) = self.reserved_starts.iter().find(|&&reserved| head.starts_with(reserved)) {
            return Some(Breach::ReservedStart(reserved));
        }

        let start = self.start?;
        let may_start_so = head.starts_with(start) || (name.has_gap() && start.starts_with(head.as_str()));
        if may_start_so { None } else { Some(Breach::LacksStart(start)) }
    }

    fn breach_of_length(&self, name: &Spelling) -> Option<Breach> {
        if name.length() < self.shortest && !name.has_gap() {
            return Some(Breach::TooShort(self.shortest));
        }
        self.longest.filter(|&longest| name.length() > longest).map(Breach::TooLong)
    }

    /// A valid name that reads like an invalid one, if there is a plain one.
    pub fn mend(&self, name: &str) -> Option<String> {
        let allows = |found| self.characters.is_none_or(|allowed| allowed.has(found));
        let joint = ['-', '_'].into_iter().find(|&joint| allows(joint));

        let mut mended = String::new();
        let mut previous = ' ';
        for found in name.chars() {
            if allows(found) {
                mended.push(found);
            } else if found.is_ascii_uppercase() {
                if let Some(joint) = joint
                    && previous.is_ascii_lowercase()
                {
                    mended.push(joint);
                }
                mended.push(found.to_ascii_lowercase());
            } else if let Some(joint) = joint {
                mended.push(joint);
            }
            previous = found;
        }

        let body = mended.trim_matches(['-', '_', '.']);
        let mended = match self.start {
            Some(start) if !body.starts_with(start) => format!("{start}{body}"),
            _ => body.to_owned(),
        };
        let is_valid = !body.is_empty() && self.breach(&mended.as_str().into()).is_none();
        if is_valid { Some(mended) } else { None }
    }
}

impl Characters {
    pub fn has(self, found: char) -> bool {
        self.0.chars().any(|member| match member {
            'a' => found.is_ascii_lowercase(),
            'A' => found.is_ascii_uppercase(),
            '0' => found.is_ascii_digit(),
            'L' => found.is_alphabetic() || (!found.is_ascii() && found.is_alphanumeric()),
            'S' => found == ' ',
            _ => found == member,
        })
    }
}

impl fmt::Display for Characters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut kinds = Vec::new();
        if self.has('a') {
            kinds.push(if self.has('A') { "letters" } else { "lower-case letters" }.to_owned());
        }
        if self.has('0') {
            kinds.push("digits".to_owned());
        }
        if self.has(' ') {
            kinds.push("spaces".to_owned());
        }
        kinds.extend(self.0.chars().filter(char::is_ascii_punctuation).map(|mark| format!("`{mark}`")));

        let last = kinds.pop().unwrap_or_default();
        if kinds.is_empty() { f.write_str(&last) } else { write!(f, "{} and {last}", kinds.join(", ")) }
    }
}

impl Spelling {
    pub fn push_text(&mut self, text: &str) {
        self.0.extend(text.chars().map(Some));
    }

    pub fn push_gap(&mut self) {
        self.0.push(None);
    }

    /// How many characters are known.
    fn length(&self) -> usize {
        self.known().count()
    }

    pub fn strip_ending(&self, ending: &str) -> Option<Self> {
        Some(Self(self.0.strip_suffix(Self::from(ending).0.as_slice())?.to_vec()))
    }

    /// Whether what fills a gap may complete the ending.
    pub fn may_come_to_end_in(&self, ending: &str) -> bool {
        self.has_gap() && self.pieces().last().is_some_and(|tail| ending.ends_with(tail.as_str()))
    }

    pub(super) fn lowered(&self) -> Self {
        Self(self.0.iter().map(|place| place.map(|found| found.to_ascii_lowercase())).collect())
    }

    pub(super) fn without(mut self, is_dropped: impl Fn(char) -> bool) -> Self {
        self.0.retain(|place| !place.is_some_and(&is_dropped));
        self
    }

    fn known(&self) -> impl Iterator<Item = char> {
        self.0.iter().flatten().copied()
    }

    fn has_gap(&self) -> bool {
        self.0.contains(&None)
    }

    /// The text before, between and after the gaps.
    fn pieces(&self) -> Vec<String> {
        self.0.split(Option::is_none).map(|piece| piece.iter().flatten().collect()).collect()
    }
}

impl From<&str> for Spelling {
    fn from(text: &str) -> Self {
        Self(text.chars().map(Some).collect())
    }
}

impl fmt::Display for Spelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pieces().join("..."))
    }
}
