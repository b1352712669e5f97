//! Finding what a token names, among a project's own components first.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use serde_json::{Value as Json, json};

use crate::base::{FileId, Text, locked};
use crate::knowledge::providers;
use crate::program::{
    Body, ConfigKey, DeclaredType, Literal, PackageUse, Packages, Plugin, PluginOptions, Project, RequestDefaults,
    Template, TokenUse,
};
use crate::schema::{Binding, Index, Lookup, Member, MemberKind, Package, Schemas, token};

/// The schemas of a project's own plugins, in front of all others.
pub struct Catalog {
    own: Vec<Option<Arc<Binding>>>,
    defaults: RequestDefaults,
    /// The engine lets a component use the plugins that the program declares.
    of_program: Arc<Packages>,
    /// Programs name the same few tokens again and again.
    subjects: Mutex<HashMap<SubjectKey, Subject>>,
}

/// All that decides what a token names.
#[derive(PartialEq, Eq, Hash)]
struct SubjectKey {
    file: FileId,
    is_in_component: bool,
    token: Text,
    kind: MemberKind,
    options: PluginOptions,
}

/// The resource type or function that a token names.
#[derive(Clone)]
pub struct Subject {
    pub token: Literal,
    pub kind: MemberKind,
    /// `None` for a malformed token.
    pub binding: Option<Arc<Binding>>,
    /// `None` with no schema to look in.
    pub lookup: Option<Lookup>,
    /// For a component written in YAML, its plugin's place in the project.
    pub plugin: Option<usize>,
}

impl Catalog {
    pub fn new(project: &Project) -> Self {
        let binding = |plugin| {
            let index = Index::build(schema_of(plugin).to_string().into_bytes(), None).ok()?;
            Some(Arc::new(Binding::of_components(Package::new(index, None))))
        };
        Self {
            own: project.plugins.iter().map(binding).collect(),
            defaults: RequestDefaults::of(project),
            of_program: project.program.as_ref().map(|program| program.packages.clone()).unwrap_or_default(),
            subjects: Mutex::default(),
        }
    }

    pub fn own_packages(&self) -> impl Iterator<Item = &Arc<Package>> {
        self.own.iter().flatten().filter_map(|binding| binding.package())
    }

    pub fn binding(&self, used: &PackageUse, schemas: &dyn Schemas) -> Arc<Binding> {
        let own = used.plugin.and_then(|plugin| self.own[plugin].clone());
        own.unwrap_or_else(|| schemas.obtain(&self.defaults.complete(&used.request)))
    }

    pub fn subject(&self, template: &Template, node: TokenUse, schemas: &dyn Schemas) -> Subject {
        let key = SubjectKey {
            file: template.file,
            is_in_component: template.component.is_some(),
            token: node.token.text.clone(),
            kind: node.kind,
            options: template.plugin_options(node),
        };
        let mut subjects = locked(&self.subjects);
        let known = subjects.entry(key).or_insert_with(|| self.find_subject(template, node, schemas));
        Subject { token: node.token.clone(), ..known.clone() }
    }

    fn find_subject(&self, template: &Template, node: TokenUse, schemas: &dyn Schemas) -> Subject {
        let token = node.token.clone();
        if !token::is_well_formed(&token.text) {
            return Subject { token, kind: node.kind, binding: None, lookup: None, plugin: None };
        }

        let look_in = |binding: &Binding| binding.package().map(|package| look_up(package, &token.text, node.kind));
        let used = self.package_for(template, node);
        let mut binding = self.binding(&used, schemas);
        let mut lookup = look_in(&binding);
        for request in &used.extensions {
            if matches!(lookup, Some(Lookup::Found(_))) {
                break;
            }
            let extension = schemas.obtain(&self.defaults.complete(request));
            let found = look_in(&extension);
            if !matches!(found, Some(Lookup::Missing)) {
                (binding, lookup) = (extension, found);
            }
        }
        Subject { token, kind: node.kind, binding: Some(binding), lookup, plugin: used.plugin }
    }

    fn package_for(&self, template: &Template, node: TokenUse) -> PackageUse {
        let used = template.package_for(node);
        if used.has_source || template.component.is_none() {
            return used;
        }

        let of_program = self.of_program.find(&used.request.name);
        if of_program.plugin.is_some() { of_program } else { used }
    }
}

impl Subject {
    pub fn member(&self) -> Option<&Arc<Member>> {
        if let Some(Lookup::Found(member)) = &self.lookup { Some(member) } else { None }
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        self.binding.as_ref()?.package()
    }

    pub fn is_unchecked(&self) -> bool {
        self.binding.is_some() && matches!(self.lookup, None | Some(Lookup::Damaged(_) | Lookup::Omitted))
    }
}

fn look_up(package: &Arc<Package>, written: &str, kind: MemberKind) -> Lookup {
    match package.member(written, kind) {
        Lookup::Missing if providers::azure_api_version(written).is_some() && omits_api_versions(package) => {
            Lookup::Omitted
        }
        other => other,
    }
}

/// Whether this is azure-native's short schema, of a plugin that has API versions.
fn omits_api_versions(package: &Package) -> bool {
    let is_split = package.version.as_ref().is_some_and(|version| version.major >= providers::AZURE_NATIVE_SPLIT_IN);
    !is_split && !package.tokens(MemberKind::Resource).any(|token| providers::azure_api_version(token).is_some())
}

/// The schema that the runtime generates for a plugin.
fn schema_of(plugin: &Plugin) -> Json {
    let resources = plugin.components.iter().map(|component| {
        let name = component.component.as_ref().map_or("", |name| &name.text);
        (format!("{}:index:{name}", plugin.name), resource_spec(component))
    });
    json!({"name": plugin.name, "resources": resources.collect::<Json>()})
}

fn resource_spec(component: &Template) -> Json {
    let inputs = component.config_keys().map(|(input, key)| (&*input.name, input_spec(key)));
    let required = component.config_keys().filter(|(_, key)| !key.has_default()).map(|(input, _)| &*input.name);
    let outputs = component.declarations.iter().filter(|declaration| matches!(declaration.body, Body::Output(_)));
    json!({
        "isComponent": true,
        "description": component.description,
        "inputProperties": inputs.collect::<Json>(),
        "requiredInputs": required.collect::<Json>(),
        "properties": outputs.map(|output| (&*output.name, type_spec(None))).collect::<Json>(),
    })
}

fn input_spec(key: &ConfigKey) -> Json {
    let mut spec = type_spec(key.declared.as_ref());
    spec["secret"] = key.is_secret.into();
    spec["description"] = json!(key.description);
    spec
}

fn type_spec(declared: Option<&DeclaredType>) -> Json {
    match declared {
        None | Some(DeclaredType::Object) => json!({"$ref": "pulumi.json#/Any"}),
        Some(DeclaredType::List(item)) => json!({"type": "array", "items": type_spec(item.as_deref())}),
        Some(scalar) => json!({"type": scalar.to_string()}),
    }
}
