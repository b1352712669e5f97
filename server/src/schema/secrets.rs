//! The secrets that lie inside a type.

use std::sync::Arc;

use super::{ObjectType, Schemas, Type};

/// Enough to name in a message; a type can hold more paths than can be listed.
const MOST: usize = 24;

#[derive(Clone)]
pub struct NestedSecret {
    /// As in `certs.etcd.key`, or `users[*].password`.
    pub path: String,
    /// Whether every field on the way to it is required.
    pub is_certain: bool,
}

/// The secret fields somewhere below a value of this type, the certain ones first.
pub fn nested(ty: &Type, schemas: &dyn Schemas) -> Arc<[NestedSecret]> {
    let search = |ty: &Type| {
        let mut search = Search { schemas, open: Vec::new(), barren: foldhash::HashSet::default(), found: Vec::new() };
        search.visit(ty, "", true);
        search.found.sort_by_key(|secret| !secret.is_certain);
        search.found.into()
    };
    match ty.resolve(schemas) {
        Type::Object(object) => object.nested_secrets.get_or_init(|| search(ty)).clone(),
        Type::List(item) | Type::Map(item) if !item.is_scalar() => {
            let inner = nested(&item, schemas);
            inner.iter().map(|secret| NestedSecret { path: join("[*]", &secret.path), is_certain: false }).collect()
        }
        Type::Union(_) => search(ty),
        _ => Arc::default(),
    }
}

fn join(path: &str, rest: &str) -> String {
    format!("{path}{}{rest}", if path.is_empty() || rest.starts_with('[') { "" } else { "." })
}

struct Search<'a> {
    schemas: &'a dyn Schemas,
    /// Types may be recursive.
    open: Vec<*const ObjectType>,
    barren: foldhash::HashSet<*const ObjectType>,
    found: Vec<NestedSecret>,
}

impl Search<'_> {
    fn visit(&mut self, ty: &Type, path: &str, is_certain: bool) {
        if self.found.len() >= MOST && !is_certain {
            return;
        }
        match ty.resolve(self.schemas) {
            Type::List(item) | Type::Map(item) => self.visit(&item, &join(path, "[*]"), false),
            Type::Union(union) => union.members.iter().for_each(|member| self.visit(member, path, false)),
            Type::Object(object) => self.fields(&object, path, is_certain),
            _ => {}
        }
    }

    fn fields(&mut self, object: &Arc<ObjectType>, path: &str, is_certain: bool) {
        let (identity, before) = (Arc::as_ptr(object), self.found.len());
        if self.open.contains(&identity)
            || self.barren.contains(&identity)
            || self.open.len() > crate::base::limits::NESTING
        {
            return;
        }
        self.open.push(identity);
        for property in object.properties.iter().filter(|property| property.is_secret || !property.ty.is_scalar()) {
            let (path, is_certain) = (join(path, &property.name), is_certain && property.is_required);
            if self.found.len() >= 2 * MOST {
                break;
            } else if property.is_secret {
                self.found.push(NestedSecret { path, is_certain });
            } else {
                self.visit(&property.ty, &path, is_certain);
            }
        }
        self.open.pop();
        if self.found.len() == before {
            self.barren.insert(identity);
        }
    }
}
