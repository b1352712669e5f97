//! The secrets that lie inside a type.

use std::sync::Arc;

use foldhash::HashSet;

use super::{ObjectType, Property, Schemas, Type};
use crate::base::wording;

/// A few types can hold more paths than could ever be listed. [`in_words`] says when this is met.
const MOST_PATHS: usize = 256;
const ANY_ITEM: &str = "[*]";

#[derive(Clone)]
pub struct NestedSecret {
    /// As in `certs.etcd.key`, or `users[*].password`.
    pub path: String,
    /// Whether every field on the way to it is required.
    pub is_certain: bool,
}

/// The secret fields somewhere below a value of this type, the certain ones first.
///
/// A very long list is cut short, but never so as to hide that there is a secret, or a certain one.
pub fn nested(ty: &Type, schemas: &dyn Schemas) -> Arc<[NestedSecret]> {
    match ty.resolve(schemas) {
        Type::Object(object) => object.nested_secrets.get_or_init(|| search(ty, schemas)).clone(),
        Type::List(item) | Type::Map(item) if !item.is_scalar() => nested(&item, schemas).iter().map(in_item).collect(),
        Type::Union(_) => search(ty, schemas),
        _ => Arc::default(),
    }
}

/// The paths that [`nested`] gave, as a list in a sentence.
pub fn in_words(secrets: &[NestedSecret]) -> String {
    const NAMED_OF_MANY: usize = 8;

    let paths = secrets.iter().map(|secret| &secret.path);
    if secrets.len() < MOST_PATHS {
        return wording::list(paths, "and");
    }
    let named: Vec<String> = paths.take(NAMED_OF_MANY).map(|path| format!("`{path}`")).collect();
    format!("{} and at least {} more", named.join(", "), secrets.len() - NAMED_OF_MANY)
}

fn in_item(secret: &NestedSecret) -> NestedSecret {
    let mut path = ANY_ITEM.to_owned();
    extend_path(&mut path, &secret.path);
    NestedSecret { path, is_certain: false }
}

fn extend_path(path: &mut String, rest: &str) {
    if !path.is_empty() && !rest.starts_with('[') {
        path.push('.');
    }
    path.push_str(rest);
}

fn search(ty: &Type, schemas: &dyn Schemas) -> Arc<[NestedSecret]> {
    let any = SecretSearch::new(schemas, WantedSecrets::Any).run(ty);
    if any.is_empty() {
        return Arc::default();
    }

    // These have a search of their own, so that the others cannot crowd them out.
    let certain = SecretSearch::new(schemas, WantedSecrets::Certain).run(ty);
    let uncertain = any.into_iter().filter(|secret| !secret.is_certain);
    certain.into_iter().chain(uncertain).take(MOST_PATHS).collect()
}

#[derive(PartialEq)]
enum WantedSecrets {
    Any,
    Certain,
}

/// A depth-first walk. It keeps its own stack, so that no depth of types is too great.
struct SecretSearch<'a> {
    schemas: &'a dyn Schemas,
    wanted: WantedSecrets,
    /// The next is last.
    tasks: Vec<SearchTask>,
    path: String,
    /// The objects that the walk is inside, since types may be recursive; and those in which it found nothing.
    skipped: HashSet<*const ObjectType>,
    found: Vec<NestedSecret>,
}

enum SearchTask {
    Value(Type, Route),
    /// The route is that of the field's object.
    Field(Arc<Property>, Route),
    LeaveObject {
        object: *const ObjectType,
        found_before: usize,
    },
}

/// The way to a value.
#[derive(Clone, Copy)]
struct Route {
    /// How much of [`SecretSearch::path`] leads to it.
    path_length: usize,
    is_certain: bool,
}

impl<'a> SecretSearch<'a> {
    fn new(schemas: &'a dyn Schemas, wanted: WantedSecrets) -> Self {
        Self { schemas, wanted, tasks: Vec::new(), path: String::new(), skipped: HashSet::default(), found: Vec::new() }
    }

    fn run(mut self, ty: &Type) -> Vec<NestedSecret> {
        self.visit_value(ty, Route { path_length: 0, is_certain: true });
        while self.found.len() < MOST_PATHS
            && let Some(task) = self.tasks.pop()
        {
            match task {
                SearchTask::Value(ty, route) => self.visit_value(&ty, route),
                SearchTask::Field(property, route) => self.visit_field(&property, route),
                SearchTask::LeaveObject { object, found_before } => {
                    if self.found.len() > found_before {
                        self.skipped.remove(&object);
                    }
                }
            }
        }
        self.found
    }

    fn visit_value(&mut self, ty: &Type, route: Route) {
        if !self.is_wanted(route) {
            return;
        }
        match ty.resolve(self.schemas) {
            Type::List(item) | Type::Map(item) => {
                let route = Route { path_length: self.step(route, ANY_ITEM), is_certain: false };
                self.tasks.push(SearchTask::Value(Type::clone(&item), route));
            }
            Type::Union(union) => {
                for member in union.members.iter().rev() {
                    self.tasks.push(SearchTask::Value(member.clone(), Route { is_certain: false, ..route }));
                }
            }
            Type::Object(object) => self.enter_object(&object, route),
            _ => {}
        }
    }

    fn enter_object(&mut self, object: &Arc<ObjectType>, route: Route) {
        if !self.skipped.insert(Arc::as_ptr(object)) {
            return;
        }

        self.tasks.push(SearchTask::LeaveObject { object: Arc::as_ptr(object), found_before: self.found.len() });
        for property in object.properties.iter().rev() {
            if property.is_secret || !property.ty.is_scalar() {
                self.tasks.push(SearchTask::Field(property.clone(), route));
            }
        }
    }

    fn visit_field(&mut self, property: &Property, to_object: Route) {
        let path_length = self.step(to_object, &property.name);
        let route = Route { path_length, is_certain: to_object.is_certain && property.is_required };

        if !property.is_secret {
            self.visit_value(&property.ty, route);
        } else if self.is_wanted(route) {
            self.found.push(NestedSecret { path: self.path.clone(), is_certain: route.is_certain });
        }
    }

    /// Makes the path lead one step past `route`, and gives its new length.
    fn step(&mut self, route: Route, name: &str) -> usize {
        self.path.truncate(route.path_length);
        extend_path(&mut self.path, name);
        self.path.len()
    }

    fn is_wanted(&self, route: Route) -> bool {
        route.is_certain || self.wanted == WantedSecrets::Any
    }
}

#[cfg(test)]
mod tests {
    use semver::Version;
    use serde_json::{Map, Value, json};

    use super::*;
    use crate::schema::request::PackageRequest;
    use crate::schema::{Binding, Index, Package};

    struct NoOtherSchemas;

    impl Schemas for NoOtherSchemas {
        fn obtain(&self, _: &PackageRequest) -> Arc<Binding> {
            unreachable!("following a `$ref` obtains nothing")
        }

        fn at_hand(&self, _: &str, _: Option<&Version>) -> Option<Arc<Package>> {
            None
        }

        fn names_at_hand(&self) -> Vec<String> {
            Vec::new()
        }
    }

    /// The secrets below the first of `types`, which refer to each other by position.
    fn secrets_of(types: impl IntoIterator<Item = Value>) -> Arc<[NestedSecret]> {
        let types: Map<_, _> = types.into_iter().enumerate().map(|(at, ty)| (format!("p:index:T{at}"), ty)).collect();
        let source = json!({"name": "p", "types": types}).to_string();
        let package = Package::new(Index::build(source.into_bytes(), None).unwrap(), None);
        nested(&package.named_type("p:index:T0").unwrap(), &NoOtherSchemas)
    }

    fn reference(position: usize) -> Value {
        json!({"$ref": format!("#/types/p:index:T{position}")})
    }

    fn secret() -> Value {
        json!({"type": "string", "secret": true})
    }

    #[test]
    fn finds_a_secret_at_any_depth() {
        let chain = (1..=5000).map(|next| json!({"properties": {"a": reference(next)}}));
        let secrets = secrets_of(chain.chain([json!({"properties": {"key": secret()}})]));
        assert_eq!(in_words(&secrets), format!("`{}key`", "a.".repeat(5000)));
    }

    #[test]
    fn finds_a_certain_secret_behind_more_paths_than_can_be_listed() {
        let root = json!({"properties": {"a": reference(1), "z": secret()}, "required": ["z"]});
        let doubling = (2..=60).map(|next| json!({"properties": {"l": reference(next), "r": reference(next)}}));
        let secrets = secrets_of([root].into_iter().chain(doubling).chain([json!({"properties": {"key": secret()}})]));

        assert!(secrets[0].path == "z" && secrets[0].is_certain);
        assert!(in_words(&secrets).ends_with("` and at least 248 more"));
    }

    #[test]
    fn finds_a_certain_secret_through_a_type_that_was_first_met_in_a_cycle() {
        let list = json!({"type": "array", "items": reference(1)});
        let secrets = secrets_of([
            json!({"properties": {"a": list, "b": reference(2)}, "required": ["b"]}),
            json!({"properties": {"back": reference(2), "key": secret()}, "required": ["key"]}),
            json!({"properties": {"inner": reference(1)}, "required": ["inner"]}),
        ]);

        assert_eq!(in_words(&secrets), "`b.inner.key` and `a[*].key`");
        assert!(secrets[0].is_certain && !secrets[1].is_certain);
    }
}
