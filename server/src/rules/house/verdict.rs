//! What a schema says of a partly known value. It holds, or fails, only if it would whatever the rest turns out to be.

use super::datum::Datum;
use crate::syntax::json_schema::Keyword;

pub enum Verdict<'a> {
    /// With the parts that make it so.
    Holds(Vec<Evidence<'a>>),
    Unknown,
    Fails(Vec<Breach<'a>>),
}

#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub datum: &'a Datum<'a>,
    /// Whether only its being there counts, and not its value.
    pub is_presence: bool,
}

pub struct Breach<'a> {
    pub at: &'a Datum<'a>,
    pub complaint: Complaint<'a>,
    /// The other parts that it takes to make this a breach.
    pub grounds: Vec<Evidence<'a>>,
}

pub enum Complaint<'a> {
    /// A keyword that looks at the value as a whole.
    Fails(&'a Keyword),
    Lacks(Vec<&'a str>),
    /// It must not be there at all.
    Forbidden,
    /// Its key's name fails a schema, and this keyword of it if it is as simple as that.
    BadName(Option<&'a Keyword>),
    /// It fits what is under a `not`, by these parts.
    Refused(Vec<Evidence<'a>>),
    /// The first breach of each alternative.
    FitsNone(Vec<Breach<'a>>),
    FitsSeveral,
    Repeats,
}

impl<'a> Verdict<'a> {
    /// It holds, for no part's sake.
    pub const TRIVIAL: Self = Self::Holds(Vec::new());

    /// Of a keyword that looks at one value. `None` if that cannot be told.
    pub fn of_test(outcome: Option<bool>, datum: &'a Datum<'a>, keyword: &'a Keyword) -> Self {
        match outcome {
            Some(true) => Self::Holds(vec![Evidence { datum, is_presence: false }]),
            Some(false) => Self::breach(datum, Complaint::Fails(keyword)),
            None => Self::Unknown,
        }
    }

    pub fn breach(at: &'a Datum<'a>, complaint: Complaint<'a>) -> Self {
        Self::Fails(vec![Breach { at, complaint, grounds: Vec::new() }])
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Fails(mut all), Self::Fails(more)) => {
                all.extend(more);
                Self::Fails(all)
            }
            (fails @ Self::Fails(_), _) | (_, fails @ Self::Fails(_)) => fails,
            (Self::Holds(mut all), Self::Holds(more)) => {
                all.extend(more);
                Self::Holds(all)
            }
            _ => Self::Unknown,
        }
    }

    /// For a schema that may not apply.
    pub fn in_doubt(self) -> Self {
        if matches!(self, Self::Holds(_)) { Self::TRIVIAL } else { Self::Unknown }
    }

    /// For a schema that applies because of `grounds`.
    pub fn given(mut self, grounds: &[Evidence<'a>]) -> Self {
        /// More would not be told, and each breach has its own copy.
        const KEPT: usize = 16;

        if let Self::Fails(breaches) = &mut self {
            for breach in breaches {
                breach.grounds.extend(grounds.iter().take(KEPT));
            }
        }
        self
    }

    pub fn holds(&self) -> bool {
        matches!(self, Self::Holds(_))
    }
}

impl<'a> Breach<'a> {
    pub fn is_about_key(&self) -> bool {
        matches!(self.complaint, Complaint::Forbidden | Complaint::BadName(_)) && !self.at.is_whole()
    }

    /// The breach as a reason why something else holds. Lacking a key is no part's doing.
    pub fn as_evidence(&self) -> Option<Evidence<'a>> {
        if matches!(self.complaint, Complaint::Lacks(_)) {
            return None;
        }
        Some(Evidence { datum: self.at, is_presence: self.is_about_key() })
    }
}
