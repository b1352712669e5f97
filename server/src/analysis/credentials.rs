//! Where credentials stand in clear: in what a program sends, and in its config.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Analysis, Derivation, Secrecy, SentPart, Sink, Value, ValueKind};
use crate::base::Text;
use crate::knowledge::credentials::{
    is_credential_name, is_password_name, is_pointer, looks_like_credential, stands_in_for_secret,
};
use crate::program::Project;
use crate::schema::{Binding, ObjectType, Type};
use crate::syntax::Node;
use crate::syntax::interpolation::Accessor;

/// A literal, or config that is not secret, where a credential belongs.
pub struct PlainCredential<'a> {
    pub part: &'a SentPart,
    pub value: &'a Value,
    /// If it is inside the JSON that the part holds, its path there.
    pub in_document: Vec<Accessor>,
}

/// Finds the credentials that are sent in clear.
pub struct CredentialSearch<'a> {
    project: &'a Project,
    /// A document is searched once for each stack, however often it is sent.
    searched: HashSet<(*const (), Option<usize>)>,
}

impl<'a> CredentialSearch<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, searched: HashSet::default() }
    }

    pub fn in_sink<'s>(&mut self, sink: &'s Sink, stack: Option<usize>) -> Vec<PlainCredential<'s>> {
        let mut found = Vec::new();
        if sink.is_output() {
            return found;
        }

        for part in &sink.parts {
            if takes_credential(sink, part) && is_plain(&part.value, &part.expected, self.project) {
                found.push(PlainCredential { part, value: &part.value, in_document: Vec::new() });
                continue;
            }
            let Some(document) = part.value.document() else { continue };
            let address = document.children().next().map_or(std::ptr::null(), |first| std::ptr::from_ref(first).cast());
            if !self.searched.insert((address, stack)) {
                continue;
            }
            search_document(document, &mut Vec::new(), &mut |value, path| {
                if is_plain(value, &Type::Any, self.project)
                    && !value.string().is_some_and(|text| is_template_or_prose(text))
                {
                    found.push(PlainCredential { part, value, in_document: path.to_vec() });
                }
            });
        }
        found
    }
}

/// A document may be a template or a translation, whose keys speak of passwords without giving any.
fn is_template_or_prose(text: &str) -> bool {
    stands_in_for_secret(text) || text.contains(' ') || is_password_name(text)
}

fn takes_credential(sink: &Sink, part: &SentPart) -> bool {
    if !matches!(part.expected, Type::String | Type::Any) {
        return false;
    }
    let name = part.name().map_or("", |name| name);
    let holder = &sink.parts[part.parent.unwrap_or_default()];
    let is_marked = |part: &SentPart| part.property.as_ref().is_some_and(|property| property.is_secret);

    is_named_as_password(name, &holder.value)
        || (is_marked(part) && is_credential_name(name))
        || (sink.ancestry(part).any(is_marked) && part.value.string().is_some_and(|text| looks_like_credential(text)))
}

/// A pair such as `{name: DB_PASSWORD, value: ...}` is named by its other half.
fn is_named_as_password(key: &str, holder: &Value) -> bool {
    if key == "value" {
        return holder.get("name").and_then(Value::string).is_some_and(|name| is_password_name(name));
    }
    is_password_name(key)
}

fn search_document<'a>(value: &'a Value, path: &mut Vec<Accessor>, found: &mut impl FnMut(&'a Value, &[Accessor])) {
    for (index, item) in (0..).zip(value.items()) {
        path.push(Accessor::Index(index));
        search_document(item, path, found);
        path.pop();
    }
    for field in value.fields() {
        path.push(Accessor::Name(field.name.clone()));
        if is_named_as_password(&field.name, value) {
            found(&field.value, path);
        }
        search_document(&field.value, path, found);
        path.pop();
    }
}

fn is_plain(value: &Value, expected: &Type, project: &Project) -> bool {
    match &value.derivation {
        Derivation::External => return false,
        Derivation::Composed { .. } if value.secrecy == Secrecy::Secret => return false,
        Derivation::Config(name) if is_declared_secret(name, project) => return false,
        _ => {}
    }
    match &value.kind {
        ValueKind::String(text) => !is_pointer(text),
        ValueKind::Number(_) => matches!(expected, Type::String),
        ValueKind::Unknown(_) => value.is_from_config() && matches!(value.ty(), Some(Type::Any)),
        _ => false,
    }
}

fn is_declared_secret(key: &str, project: &Project) -> bool {
    let declared = project.program.as_ref().and_then(|program| program.declaration(key)?.config());
    declared.is_some_and(|key| key.is_secret)
}

/// The settings of each provider in use, as its schema lists them.
pub struct ProviderSettings<'a>(Vec<(&'a Arc<Binding>, Arc<ObjectType>)>);

impl<'a> ProviderSettings<'a> {
    pub fn new(project: &Project, analysis: &'a Analysis) -> Self {
        // Decoding a large provider's settings is not worth it for a project that sets none.
        let mut in_project = project.program.iter().flat_map(|program| program.config_keys());
        let mut in_stacks = project.stacks.iter().flat_map(|stack| &stack.entries);
        let sets_one =
            in_project.any(|(key, _)| key.name.contains(':')) || in_stacks.any(|entry| entry.name.contains(':'));
        if !sets_one && !project.stacks.iter().any(|stack| stack.is_partial) {
            return Self(Vec::new());
        }

        let with_settings = analysis.packages().into_iter().filter_map(|(binding, _)| {
            let settings = binding.package()?.config().filter(|settings| !settings.properties.is_empty())?;
            Some((binding, settings))
        });
        Self(with_settings.collect())
    }

    /// One for each version of the package that is in use.
    pub fn of(&self, package: &str) -> impl Iterator<Item = &(&'a Arc<Binding>, Arc<ObjectType>)> {
        self.0.iter().filter(move |(binding, _)| binding.request.name == package)
    }

    /// The settings of a package whose values no output may show.
    pub fn secret_names(&self, package: &str) -> impl Iterator<Item = &Text> {
        let settings = self.of(package).flat_map(|(_, settings)| &settings.properties);
        settings.filter(|setting| setting.is_secret || &*setting.name == "token").map(|setting| &setting.name)
    }

    /// Whether a config key is a provider's credential, and this value gives it in clear.
    pub fn is_credential_in_clear(&self, key: &str, value: &Node) -> bool {
        let Some((package, setting)) = key.split_once(':') else { return false };
        let is_credential = self.of(package).filter_map(|(_, settings)| settings.property(setting)).any(|property| {
            (property.is_secret && is_credential_name(setting)) || is_password_name(setting) || setting == "token"
        });
        is_credential && value.string().is_some_and(|text| !is_pointer(text))
    }
}
