//! The tags that a provider gives to each of its resources count as that resource's own.

use foldhash::HashMap;

use super::datum::{Content, Datum, is_hidden};
use crate::analysis::{Derivation, Instance, Lineage, Probe, Run, Value, ValueKind, go};
use crate::knowledge::default_tags::{DEFAULT_TAGGINGS, DefaultTagging};
use crate::rules::Context;
use crate::schema::Type;
use crate::schema::request::package_of;

pub struct DefaultTags<'a> {
    context: &'a Context<'a>,
    instances: HashMap<&'a str, &'a Instance>,
    /// What the stack sets for each package's default provider.
    of_stack: HashMap<&'static str, Value>,
}

enum Tags<'a> {
    None,
    Unseen,
    Mapping(&'a Value),
}

impl<'a> DefaultTags<'a> {
    pub fn new(context: &'a Context<'a>, run: &'a Run, lineages: &[Lineage<'a>]) -> Self {
        let mut of_stack = HashMap::default();
        for tagging in &DEFAULT_TAGGINGS {
            let key = format!("{}:{}", tagging.package, tagging.setting);
            let stack = run.stack.map(|stack| &context.project.stacks[stack]);
            let may_be_set = stack.is_some_and(|stack| stack.is_partial || stack.get(&key).is_some())
                || run.template.declaration(&key).is_some()
                || context.is_given(&key);
            if may_be_set {
                let mut probe = Probe::new(context.inputs, &context.analysis.catalog, run);
                of_stack.insert(tagging.package, probe.read(&key.into(), &[]).value);
            }
        }

        let instances = lineages.iter().map(|lineage| (&*lineage.instance.handle.key, lineage.instance)).collect();
        Self { context, instances, of_stack }
    }

    pub fn add_to(&self, inputs: &mut Datum, lineage: &Lineage) {
        let handle = &lineage.instance.handle;
        let package = package_of(&handle.token);
        let Some(tagging) = DEFAULT_TAGGINGS.iter().find(|tagging| tagging.package == package) else { return };
        if let Some(member) = &handle.member
            && !member.inputs.property(tagging.input).is_some_and(|property| matches!(property.ty, Type::Map(_)))
        {
            return;
        }

        match self.of_provider(tagging, lineage) {
            Tags::None => {}
            Tags::Unseen => {
                let unknown = inputs.supplied_field(tagging.input, &Value::faulty(inputs.site), self.context);
                if let Some(tags) = own_or(inputs, tagging.input, unknown) {
                    tags.open();
                }
            }
            Tags::Mapping(defaults) => self.merge(inputs, tagging.input, defaults),
        }
    }

    fn merge(&self, inputs: &mut Datum, input: &str, defaults: &Value) {
        let empty = Value::new(ValueKind::empty_object(), inputs.site, Derivation::Literal);
        let empty = inputs.supplied_field(input, &empty, self.context);
        let Some(tags) = own_or(inputs, input, empty) else { return };

        for field in defaults.fields().iter().filter(|field| !field.value.is_null()) {
            let mut tag = tags.supplied_field(&field.name, &field.value, self.context);
            if let Content::Scalar(forms) = &mut tag.content
                && !forms[0].is_string()
            {
                forms.push(go::printed(&forms[0]).into());
            }
            if let Some(object) = tags.object() {
                object.insert(&field.name, tag);
            }
        }
    }

    fn of_provider(&self, tagging: &DefaultTagging, lineage: &Lineage) -> Tags<'_> {
        let (holder, mut path) = match lineage.provider() {
            Some(provider) => match self.instances.get(&*provider.key) {
                Some(provider) if provider.read.is_none() => (&provider.inputs, vec![tagging.setting]),
                _ => return Tags::Unseen,
            },
            None if !lineage.lacks_provider_for(tagging.package) => return Tags::Unseen,
            None => match self.of_stack.get(tagging.package) {
                Some(setting) => (setting, Vec::new()),
                None => return Tags::None,
            },
        };
        path.extend(tagging.field);
        self.find(holder, &path)
    }

    /// What an environment may add is not counted on, or a stack that has one could never lack a tag.
    fn find<'v>(&self, value: &'v Value, path: &[&str]) -> Tags<'v> {
        if value.is_null() {
            return Tags::None;
        }
        if is_hidden(value, None, self.context) || !matches!(value.kind, ValueKind::Object(_)) {
            return Tags::Unseen;
        }
        match path.split_first() {
            None => Tags::Mapping(value),
            Some((name, rest)) => value.get(name).map_or(Tags::None, |field| self.find(field, rest)),
        }
    }
}

fn own_or<'d, 'a>(inputs: &'d mut Datum<'a>, name: &str, fallback: Datum<'a>) -> Option<&'d mut Datum<'a>> {
    let object = inputs.object()?;
    if object.get(name).is_none() && object.is_open {
        return None;
    }
    object.insert(name, fallback);
    object.get_mut(name)
}
