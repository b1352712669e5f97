//! The ways to identify a resource, which of them an input takes, and which an attribute gives.

mod entities;
mod inputs;

use entities::ENTITIES;
pub use entities::Entity;
pub use inputs::{Input, wanted};

use crate::schema::token;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Arn,
    /// The address by which API Gateway calls a function.
    InvokeArn,
    Id,
    Name,
    Url,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Cloud {
    Aws,
    Azure,
    Google,
}

/// What a value identifies, and how.
#[derive(Clone, Copy)]
pub struct Identifier {
    pub form: Form,
    pub entity: Option<&'static Entity>,
}

/// What an input takes.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// `None` if several will do.
    pub form: Option<Form>,
    pub entity: Option<&'static Entity>,
    /// Whether another form is certain to be refused.
    pub is_settled: bool,
}

impl Cloud {
    pub fn of(kind: &str) -> Option<Self> {
        match kind.split_once(':')?.0 {
            "aws" | "aws-native" => Some(Self::Aws),
            "azure" | "azure-native" => Some(Self::Azure),
            "gcp" => Some(Self::Google),
            _ => None,
        }
    }
}

impl Identifier {
    /// What an attribute of a resource gives. `kind` is the resource's short token.
    pub fn of_attribute(kind: &str, attribute: &str) -> Option<Self> {
        let cloud = Cloud::of(kind)?;
        let entity = Entity::of(kind);
        let is_own = |form: Form| form.attributes(kind).iter().any(|own| own == attribute);

        let form = match attribute {
            "id" if cloud == Cloud::Aws => entity?.id_form,
            "selfLink" => Form::Id,
            // Only a queue is known by its URL.
            _ if is_own(Form::Url) && entity?.id_form == Form::Url => Form::Url,
            _ => match [Form::Arn, Form::InvokeArn, Form::Id, Form::Name].into_iter().find(|form| is_own(*form)) {
                Some(form) => form,
                None => return Self::of_related(cloud, attribute),
            },
        };
        Some(Self { form, entity })
    }

    /// An attribute that leads to another resource, such as a subnet's `vpcId`.
    fn of_related(cloud: Cloud, attribute: &str) -> Option<Self> {
        let entity = Entity::named_by(cloud, attribute.strip_suffix("Id")?)?;
        entity.id_prefix?;
        Some(Self { form: Form::Id, entity: Some(entity) })
    }

    /// What a text is, if its shape settles that.
    pub fn of_text(cloud: Cloud, text: &str) -> Option<Self> {
        let mut entities = ENTITIES.into_iter().filter(|entity| entity.cloud == cloud);
        match cloud {
            Cloud::Aws if text.starts_with("arn:") => {
                Some(Self { form: Form::Arn, entity: entities.find(|entity| entity.has_arn(text)) })
            }
            Cloud::Aws => {
                let prefix = id_prefix(text)?;
                Some(Self { form: Form::Id, entity: Some(entities.find(|entity| entity.id_prefix == Some(prefix))?) })
            }
            Cloud::Azure if text.starts_with("/subscriptions/") => Some(Self { form: Form::Id, entity: None }),
            _ => None,
        }
    }
}

impl Form {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Arn => "ARN",
            Self::InvokeArn => "invocation ARN",
            Self::Id => "id",
            Self::Name => "name",
            Self::Url => "URL",
        }
    }

    /// The attributes by which a type may give this form of itself, the likeliest first.
    pub fn attributes(self, kind: &str) -> Vec<String> {
        let (plain, suffix) = match self {
            Self::Arn => ("arn", "Arn"),
            Self::InvokeArn => return vec!["invokeArn".into()],
            Self::Id => ("id", "Id"),
            Self::Name if token::name(kind).starts_with("Bucket") => ("bucket", "Name"),
            Self::Name => ("name", "Name"),
            Self::Url => ("url", "Url"),
        };
        let mut attributes = vec![plain.to_owned()];
        // Azure's `workspaceId` and the like are something else than the resource's id.
        if Cloud::of(kind) == Some(Cloud::Aws)
            && let Some((initial, rest)) = token::name(kind).split_at_checked(1)
        {
            attributes.push(format!("{}{rest}{suffix}", initial.to_ascii_lowercase()));
        }
        attributes
    }
}

/// Of an AWS id such as `vpc-0a1b`, the word and the dash.
fn id_prefix(text: &str) -> Option<&str> {
    const FEWEST_DIGITS: usize = 3;

    let (prefix, digits) = text.split_at(text.find('-')? + 1);
    let is_id = digits.len() >= FEWEST_DIGITS && digits.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_id { Some(prefix) } else { None }
}

/// Whether a camelCase name ends with these words.
fn ends_with_words(name: &str, words: &str) -> bool {
    let Some(start) = name.len().checked_sub(words.len()) else { return false };
    let Some(end) = name.get(start..) else { return false };
    end.eq_ignore_ascii_case(words) && (start == 0 || end.starts_with(char::is_uppercase))
}
