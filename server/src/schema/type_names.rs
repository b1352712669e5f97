//! How a type is shown to people.

use std::fmt;

use super::{Type, Union, token};

const UNION_MEMBERS_SHOWN: usize = 4;

impl Type {
    /// The type as it reads in a sentence.
    pub fn in_words(&self) -> String {
        match self {
            Self::Any => "any value".into(),
            Self::Bool => "a boolean".into(),
            Self::Integer | Self::Asset | Self::Archive => format!("an {self}"),
            Self::Number | Self::String => format!("a {self}"),
            Self::List(item) if matches!(**item, Self::Any) => "a list".into(),
            Self::List(item) => format!("a list of `{item}`"),
            Self::Map(item) if matches!(**item, Self::Any) => "a mapping".into(),
            Self::Map(item) => format!("a map of `{item}`"),
            Self::Union(_) | Self::Named(_) => format!("`{self}`"),
            Self::Object(_) => format!("an object (`{self}`)"),
            Self::Enum(values) => format!("{} (`{self}`)", values.base.in_words()),
            Self::Resource(_) => format!("a resource (`{self}`)"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("any"),
            Self::Bool => f.write_str("boolean"),
            Self::Integer => f.write_str("integer"),
            Self::Number => f.write_str("number"),
            Self::String => f.write_str("string"),
            Self::Asset => f.write_str("asset"),
            Self::Archive => f.write_str("archive"),
            Self::List(item) => write!(f, "list<{item}>"),
            Self::Map(item) => write!(f, "map<{item}>"),
            Self::Union(union) => f.write_str(&union_name(union)),
            Self::Object(object) => f.write_str(token::name(&object.token)),
            Self::Enum(values) => f.write_str(token::name(&values.token)),
            Self::Resource(member) => f.write_str(&member.short_token),
            Self::Named(named) => f.write_str(token::name(&named.token)),
        }
    }
}

fn union_name(union: &Union) -> String {
    let mut names: Vec<String> = union.members.iter().take(UNION_MEMBERS_SHOWN).map(Type::to_string).collect();
    if union.members.len() > UNION_MEMBERS_SHOWN {
        names.push("...".into());
    }
    names.join(" | ")
}
