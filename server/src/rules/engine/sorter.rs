//! What the runtime looks into when it puts declarations in order.

use crate::program::{Body, Declaration, Expr, Reference, Resource};

/// In the order in which it visits them.
pub fn seen_parts(resource: &Resource) -> impl Iterator<Item = &Expr> {
    let option = |name| resource.options.get(name);
    let parts = [
        resource.properties.as_ref(),
        option("dependsOn"),
        option("parent"),
        option("provider"),
        option("providers"),
        resource.get_id.as_ref(),
        option("aliases"),
    ];
    parts.into_iter().flatten()
}

/// Whether it sees one of a declaration's references.
pub fn sees(declaration: &Declaration, reference: &Reference) -> bool {
    match &declaration.body {
        Body::Variable(_) | Body::Setting(_) => true,
        Body::Config(_) | Body::Output(_) => false,
        Body::Resource(resource) => seen_parts(resource).any(|expr| expr.span.contains(reference.span)),
    }
}
