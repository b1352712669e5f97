//! From the JSON of an export to a state. No error repeats any of it, since it may hold secrets.

use foldhash::HashSet;
use serde_json::{Map, Value as Json};

use super::datum::SIGNATURE;
use super::{Datum, Fields, Owner, Record, State, Urn, Urns, added, secrets};
use crate::schema::token;

#[derive(Debug, thiserror::Error)]
pub enum BadState {
    #[error("{0}")]
    Syntax(serde_json::Error),
    #[error("its format is version {0}, and pulint reads versions 3 and 4")]
    Version(u64),
    #[error("`{path}` must be {expected}")]
    Shape { path: String, expected: &'static str },
}

impl State {
    /// `None` if the text is not meant as a state. A backend's own file, which has a `checkpoint`, will do too.
    pub fn parse(text: &str) -> Option<Result<Self, BadState>> {
        let mentions = |key: &str| text.contains(&format!("\"{key}\""));
        if !text.trim_start().starts_with('{') || !(mentions("deployment") || mentions("checkpoint")) {
            return None;
        }

        let mut root: Map<String, Json> = match serde_json::from_str(text) {
            Ok(root) => root,
            Err(cause) => return mentions("manifest").then_some(Err(BadState::Syntax(cause))),
        };
        let deployment = match root.remove("checkpoint") {
            Some(mut checkpoint) => checkpoint.get_mut("latest").map(Json::take).unwrap_or_default(),
            None => root.remove("deployment")?,
        };
        Some(match root.get("version").and_then(Json::as_u64) {
            Some(3 | 4) => Self::of_deployment(deployment),
            Some(other) => Err(BadState::Version(other)),
            None => Err(BadState::Shape { path: "version".into(), expected: "3 or 4" }),
        })
    }

    fn of_deployment(deployment: Json) -> Result<Self, BadState> {
        let mut deployment = Object::new(deployment, "deployment".into())?;
        let mut all = Vec::new();
        for (index, resource) in deployment.list("resources")?.into_iter().enumerate() {
            all.push(Entry::read(Object::new(resource, format!("deployment.resources[{index}]"))?)?);
        }

        let lists_every_input = all.iter().any(|entry| entry.sent.has_dependent && entry.sent.has_independent);
        for Entry { record, sent, .. } in &mut all {
            let is_complete = !sent.names.is_empty() && (lists_every_input || sent.has_independent);
            added::mark(record, is_complete.then_some(&sent.names));
        }
        let secrets = secrets::hide(all.iter_mut().map(|entry| &mut entry.record).collect());

        let mut state = Self { secrets, ..Self::default() };
        for Entry { record, is_doomed, is_view, .. } in all {
            if let (None, Some(urn)) = (&state.owner, Urn::parse(&record.urn)) {
                state.owner = Some(Owner { project: urn.project.into(), stack: urn.stack.into() });
            }
            if record.token == token::STACK && record.parent.is_none() {
                state.outputs = record.outputs;
            } else if is_doomed {
                state.doomed.push(record.name);
            } else if !is_view {
                state.records.push(record);
            }
        }
        state.urns = Urns::of(&state.records);
        Ok(state)
    }
}

/// One item of `resources`.
struct Entry {
    record: Record,
    sent: SentInputs,
    is_doomed: bool,
    /// A provider manages it as a part of another resource.
    is_view: bool,
}

/// What `propertyDependencies` tells of the inputs that the program sent. Older SDKs list only the dependent ones.
#[derive(Default)]
struct SentInputs {
    names: HashSet<String>,
    has_dependent: bool,
    has_independent: bool,
}

impl Entry {
    fn read(mut resource: Object) -> Result<Self, BadState> {
        let urn = resource.text("urn")?.unwrap_or_default();
        let parts = Urn::parse(&urn).ok_or_else(|| resource.misfit("urn", "a URN"))?;

        let mut sent = SentInputs::default();
        for (name, dependencies) in resource.map("propertyDependencies")? {
            let is_dependent = dependencies.as_array().is_some_and(|urns| !urns.is_empty());
            sent.has_dependent |= is_dependent;
            sent.has_independent |= !is_dependent;
            sent.names.insert(name);
        }

        // A provider is referred to as `URN::ID`.
        let provider = resource.text("provider")?;
        let dependencies = resource.list("dependencies")?;
        let record = Record {
            name: parts.name.into(),
            token: parts.token().into(),
            id: Datum::decode(resource.take("id")),
            inputs: resource.values("inputs")?,
            outputs: resource.values("outputs")?,
            parent: resource.text("parent")?,
            provider: provider.and_then(|reference| Some(reference.rsplit_once("::")?.0.to_owned())),
            dependencies: dependencies.iter().filter_map(Json::as_str).map(str::to_owned).collect(),
            import_id: resource.text("importID")?,
            trigger: Datum::decode(resource.take("replacementTrigger")),
            is_component: !resource.flag("custom")?,
            is_read: resource.flag("external")?,
            is_protected: resource.flag("protect")?,
            is_retained: resource.flag("retainOnDelete")?,
            is_tainted: resource.flag("taint")? || resource.flag("pendingReplacement")?,
            urn,
        };
        Ok(Self { record, sent, is_doomed: resource.flag("delete")?, is_view: resource.text("viewOf")?.is_some() })
    }
}

/// A JSON object whose fields are taken out. A missing one counts as empty.
struct Object {
    fields: Map<String, Json>,
    path: String,
}

impl Object {
    fn new(json: Json, path: String) -> Result<Self, BadState> {
        match json {
            Json::Null => Ok(Self { fields: Map::new(), path }),
            Json::Object(fields) => Ok(Self { fields, path }),
            _ => Err(BadState::Shape { path, expected: "an object" }),
        }
    }

    fn take(&mut self, name: &str) -> Json {
        self.fields.remove(name).unwrap_or_default()
    }

    fn text(&mut self, name: &str) -> Result<Option<String>, BadState> {
        match self.take(name) {
            Json::Null => Ok(None),
            Json::String(text) => Ok(Some(text).filter(|text| !text.is_empty())),
            _ => Err(self.misfit(name, "a string")),
        }
    }

    fn flag(&mut self, name: &str) -> Result<bool, BadState> {
        match self.take(name) {
            Json::Null => Ok(false),
            Json::Bool(flag) => Ok(flag),
            _ => Err(self.misfit(name, "true or false")),
        }
    }

    fn list(&mut self, name: &str) -> Result<Vec<Json>, BadState> {
        match self.take(name) {
            Json::Null => Ok(Vec::new()),
            Json::Array(items) => Ok(items),
            _ => Err(self.misfit(name, "a list")),
        }
    }

    fn map(&mut self, name: &str) -> Result<Map<String, Json>, BadState> {
        Ok(Self::new(self.take(name), format!("{}.{name}", self.path))?.fields)
    }

    fn values(&mut self, name: &str) -> Result<Fields, BadState> {
        let fields = self.map(name)?;
        // The parts of a secret would pass for properties, and be shown.
        if fields.contains_key(SIGNATURE) {
            return Err(self.misfit(name, "an object of properties"));
        }
        Ok(Datum::decode_fields(fields))
    }

    fn misfit(&self, name: &str, expected: &'static str) -> BadState {
        BadState::Shape { path: format!("{}.{name}", self.path), expected }
    }
}
