//! The side of a stack's state.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Indexed, Origin, Resource, Side, state_settings};
use crate::analysis::state::{Datum, Record, SecretTexts, State, Urn, reads_alike};
use crate::base::wording;
use crate::plan::diff::identity::Pairs;
use crate::plan::diff::node::{Blob, Contents, Node};
use crate::plan::markers;
use crate::schema::token;

impl Side {
    /// A state holds more than a program says, and less. `now` tells which of it there is to compare.
    pub fn of_state(state: &State, now: &Self, secrets: &SecretTexts) -> Self {
        let records: Vec<&Record> = state.records.iter().filter(|record| !record.is_default_provider()).collect();
        let reader = Reader { keys: keys(&records), secrets };
        let mut side = Self {
            origin: Origin::State,
            stack: state.owner.as_ref().map(|owner| owner.stack.clone()),
            resources: records.iter().map(|record| reader.identity(record)).collect(),
            outputs: state.outputs.iter().map(|(name, value)| (name.clone(), reader.node(value))).collect(),
            caveats: caveats(state),
            ..Self::default()
        };
        state_settings::add(&mut side, state, now, &reader);

        let now = Indexed::new(now);
        let Pairs { later, .. } = Pairs::find(&Indexed::new(&side), &now);
        let successors: Vec<Option<&Resource>> = later.iter().map(|place| place.map(|place| now.at(place))).collect();
        let by_urn: HashMap<&str, (&Record, Option<&Resource>)> =
            records.iter().zip(&successors).map(|(&record, &later)| (record.urn.as_str(), (record, later))).collect();
        for (resource, record) in side.resources.iter_mut().zip(&records) {
            reader.complete(resource, record, &by_urn);
        }

        let unseen = made_unseen(&side.resources, &successors);
        side.resources.retain(|resource| !unseen.contains(&resource.key));
        side
    }
}

/// A state has no keys, so a name serves, with the type or the whole URN where it is not the only one.
fn keys<'a>(records: &[&'a Record]) -> HashMap<&'a str, String> {
    let typed = |record: &Record| format!("{} ({})", record.name, token::short(&record.token));
    let mut uses = HashMap::<String, usize>::default();
    for key in records.iter().flat_map(|record| [record.name.clone(), typed(record)]) {
        *uses.entry(key).or_default() += 1;
    }

    let key = |record: &Record| [record.name.clone(), typed(record)].into_iter().find(|key| uses[key] == 1);
    records.iter().map(|&record| (record.urn.as_str(), key(record).unwrap_or_else(|| record.urn.clone()))).collect()
}

/// What the next deployment does, whatever the program says.
fn caveats(state: &State) -> Vec<String> {
    let mut caveats = Vec::new();
    if !state.doomed.is_empty() {
        let names = wording::list(&state.doomed, "and");
        caveats.push(format!("the next deployment also deletes what an earlier one replaced and left: {names}"));
    }
    let tainted = state.records.iter().filter(|record| record.is_tainted).map(|record| &record.name);
    let tainted = wording::list(tainted, "and");
    if !tainted.is_empty() {
        caveats.push(format!("the next deployment also makes anew what the state marks for that: {tainted}"));
    }
    caveats
}

/// The keys of what the program makes without declaring it: the children of a component that is not written in YAML,
/// and the references of `fn::stackReference`.
fn made_unseen(resources: &[Resource], successors: &[Option<&Resource>]) -> HashSet<String> {
    let mut hides_children = HashSet::default();
    let mut unseen = HashSet::default();
    for (resource, successor) in resources.iter().zip(successors) {
        let is_below = resource.parent.as_ref().is_some_and(|parent| hides_children.contains(parent));
        if successor.is_none() && (is_below || resource.is_stack_reference()) {
            unseen.insert(resource.key.clone());
        }
        if successor.map_or(is_below, |later| resource.is_expanded && !later.is_expanded) {
            hides_children.insert(&resource.key);
        }
    }
    unseen
}

pub(super) struct Reader<'a> {
    /// By URN.
    keys: HashMap<&'a str, String>,
    /// The program's, which the state may hold unmarked.
    secrets: &'a SecretTexts,
}

impl Reader<'_> {
    /// A resource with all that pairing it needs.
    fn identity(&self, record: &Record) -> Resource {
        let is_read_by_id = record.is_read && record.token != token::STACK_REFERENCE;
        let outputs = record.outputs.iter().filter(|(name, _)| name != "id" && name != "urn");
        let outputs = outputs.map(|(name, value)| (name.as_str(), self.node(value)));
        Resource {
            key: self.keys[record.urn.as_str()].clone(),
            name: record.name.clone(),
            token: record.token.clone(),
            parent: self.key(&record.parent),
            provider: self.key(&record.provider),
            read: is_read_by_id.then(|| self.node(&record.id)),
            outputs: Node::map(outputs.chain([("id", self.node(&record.id)), ("urn", Node::text(&record.urn))])),
            dependencies: record.dependencies.iter().filter_map(|urn| self.keys.get(urn.as_str()).cloned()).collect(),
            is_expanded: record.is_component,
            ..Resource::default()
        }
    }

    /// Adds its inputs and options. `all` has each record, with what it is in the program.
    fn complete(&self, resource: &mut Resource, record: &Record, all: &HashMap<&str, (&Record, Option<&Resource>)>) {
        let related = |urn: &Option<String>| all.get(urn.as_deref()?).copied();
        let successor = all[record.urn.as_str()].1;
        let parent = related(&record.parent).map(|(parent, _)| parent);
        resource.component = resource.parent.clone().filter(|_| parent.is_some_and(|parent| parent.is_component));
        resource.schema = successor.and_then(|later| later.schema.clone());

        resource.inputs = match successor {
            // Older engines record no inputs of a component, and none records what a read was given.
            Some(later) if resource.read.is_some() || (later.is_expanded && record.inputs.is_empty()) => Node::Null,
            Some(later) if later.is_provider() => self.provider_inputs(record, later),
            Some(later) => self.fields_beside(&record.inputs, &later.inputs),
            None => self.fields_beside(&record.inputs, &Node::Null),
        };

        // Only these options are compared. The others change nothing by themselves, or are not recorded as written.
        let now = |option: &str| successor.map(|later| later.option(option).clone()).unwrap_or_default();
        let inherited = |option: &str, of: fn(&Record) -> bool| {
            let is_own = of(record) != parent.is_some_and(of) || now(option).as_bool().is_some();
            if is_own { Node::Scalar(of(record).into()) } else { Node::Null }
        };
        let is_own_id = |id: &str| record.import_id.as_deref() == Some(id) || record.id.content().as_str() == Some(id);
        let mut options = vec![
            ("protect", inherited("protect", |record| record.is_protected)),
            ("retainOnDelete", inherited("retainOnDelete", |record| record.is_retained)),
            ("replacementTrigger", self.beside(&record.trigger, &now("replacementTrigger"))),
        ];
        if let Some(id) = now("import").as_str() {
            options.push(("import", if is_own_id(id) { Node::text(id) } else { Node::Null }));
        }

        let provider = related(&record.provider);
        let provider_now = provider.and_then(|(_, later)| Some(later?.key.as_str()));
        if !record.is_component && successor.is_some_and(|later| later.provider.as_deref() != provider_now) {
            options.push(("provider", provider.map(|(provider, _)| self.resource(&provider.urn)).unwrap_or_default()));
        }

        resource.options = Node::map(options);
    }

    /// The engine adds which plugin it is, and the plugin its defaults.
    fn provider_inputs(&self, record: &Record, later: &Resource) -> Node {
        let is_filled_in = |name: &str| {
            let property = later.member().and_then(|member| member.inputs.property(name));
            state_settings::NAMES_PLUGIN.contains(&name)
                || property.is_some_and(|property| state_settings::is_harmless_default(later.package(), property))
        };
        let inputs = self.fields_beside(&record.inputs, &later.inputs);
        inputs.only(|name| !later.inputs.get(name).is_null() || !is_filled_in(name))
    }

    /// An input as the program wrote it, as far as `now` shows what the provider has made of that.
    pub(super) fn beside(&self, datum: &Datum, now: &Node) -> Node {
        let content = if let Node::Hidden(hidden) = now { hidden.content.as_ref().unwrap_or(now) } else { now };
        match (datum, content) {
            (Datum::Added(_), Node::Null) => Node::Null,
            (Datum::Added(inner), _) => self.beside(inner, now),
            (Datum::Secret(Some(inner)), _) => Node::hidden(true, Some(self.beside(inner, now))),
            (Datum::Withheld(inner), _) => Node::hidden(false, Some(self.beside(inner, now))),
            (Datum::Map(fields), _) => self.fields_beside(fields, content),
            (Datum::List(items), _) => {
                let beside = |(index, item)| self.beside(item, content.items().get(index).unwrap_or(&Node::Null));
                Node::List(items.iter().enumerate().map(beside).collect())
            }
            // A provider's config is recorded as text.
            (Datum::Scalar(recorded), Node::Map(_) | Node::List(_)) => {
                match recorded.as_str().filter(|text| !self.secrets.are_in(text)).and_then(Node::parse_document) {
                    Some(document) => document,
                    None => self.node(datum),
                }
            }
            (Datum::Scalar(recorded), Node::Scalar(written))
                if recorded != written && reads_alike(recorded, written) =>
            {
                now.clone()
            }
            _ => self.node(datum),
        }
    }

    fn fields_beside(&self, fields: &[(String, Datum)], now: &Node) -> Node {
        let fields = fields.iter().map(|(name, field)| (name, self.beside(field, now.get(name))));
        Node::map(fields.filter(|(_, field)| !field.is_null()))
    }

    fn node(&self, datum: &Datum) -> Node {
        match datum {
            Datum::Null | Datum::Opaque => Node::Null,
            Datum::Scalar(scalar) if scalar.as_str().is_some_and(|text| self.secrets.are_in(text)) => {
                Node::hidden(false, Some(Node::Scalar(scalar.clone())))
            }
            Datum::Scalar(scalar) => Node::Scalar(scalar.clone()),
            Datum::List(items) => Node::List(items.iter().map(|item| self.node(item)).collect()),
            Datum::Map(fields) => Node::map(fields.iter().map(|(name, field)| (name, self.node(field)))),
            Datum::Secret(content) => Node::hidden(true, content.as_ref().map(|content| self.node(content))),
            Datum::Withheld(inner) => Node::hidden(false, Some(self.node(inner))),
            Datum::Added(inner) => self.node(inner),
            Datum::Resource(urn) => self.resource(urn),
            Datum::Blob { is_asset, field, argument, hash } => {
                // An archive's hash is that of the file that the engine packs.
                let digest = hash.clone().filter(|_| *is_asset && *field != "uri");
                Node::Blob(Box::new(Blob {
                    marker: if *is_asset { markers::ASSET } else { markers::ARCHIVE }.into(),
                    field: (*field).into(),
                    argument: self.node(argument),
                    contents: digest.map(|digest| Arc::new(Contents::with_digest(digest))),
                }))
            }
        }
    }

    fn resource(&self, urn: &str) -> Node {
        let name = Urn::parse(urn).map_or(urn, |urn| urn.name).to_owned();
        Node::Resource { key: self.keys.get(urn).map_or(urn, String::as_str).to_owned(), name }
    }

    fn key(&self, urn: &Option<String>) -> Option<String> {
        self.keys.get(urn.as_deref()?).cloned()
    }
}
