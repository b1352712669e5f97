//! What an older version of a provider says of something that the present one lacks.

use std::sync::Arc;

use crate::analysis::Subject;
use crate::base::Text;
use crate::rules::{Context, Sent};
use crate::schema::{Member, Property, Type, docs, older_series};

/// Something that an older major version still has.
pub struct Removed {
    /// That version, as in `aws 6.83.4`.
    pub last_in: String,
    deprecation: Option<Text>,
}

impl Removed {
    pub fn member(context: &Context, subject: &Subject) -> Option<Self> {
        let (last_in, member) = older_members(context, subject).next()?;
        Some(Self { last_in, deprecation: member.deprecation.clone() })
    }

    pub fn input(context: &Context, sent: Sent) -> Option<Self> {
        older_members(context, sent.sink.subject.as_ref()?).find_map(|(last_in, member)| {
            let property = same_input(context, sent, &member)?;
            Some(Self { last_in, deprecation: property.deprecation.clone() })
        })
    }

    pub fn has_advice(&self) -> bool {
        self.deprecation.is_some()
    }

    pub fn explanation(&self) -> String {
        match &self.deprecation {
            Some(advice) => format!("it was removed after {}, which says: {}", self.last_in, docs::summary(advice)),
            None => format!("it was removed after {}", self.last_in),
        }
    }
}

fn older_members<'a>(context: &Context<'a>, subject: &'a Subject) -> impl Iterator<Item = (String, Arc<Member>)> {
    let schemas = context.schemas;
    subject.binding.iter().flat_map(move |binding| older_series(schemas, binding)).filter_map(|older| {
        let package = older.package()?;
        Some((package.title(), package.member(&subject.token.text, subject.kind).found()?))
    })
}

fn same_input(context: &Context, sent: Sent, member: &Member) -> Option<Arc<Property>> {
    let steps: Vec<_> = sent.sink.ancestry(sent.part).filter_map(|part| part.step.as_ref()).collect();
    let mut ty = Type::Object(member.inputs.clone());
    let mut property = None;
    for step in steps.iter().rev() {
        let step_into = |holder: Type| match (holder, step.name()) {
            (Type::Object(object), Some(name)) => object.property(name).map(|own| (own.ty.clone(), Some(own.clone()))),
            (Type::List(item), None) | (Type::Map(item), Some(_)) => Some(((*item).clone(), None)),
            _ => None,
        };
        (ty, property) = ty.alternatives(context.schemas).into_iter().find_map(step_into)?;
    }
    property
}
