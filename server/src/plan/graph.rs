//! Which resources of a plan wait for which.

use serde::Serialize;

use super::Plan;

/// It leads from a resource to one that comes after it. Both are places in the plan's resources.
#[derive(Serialize)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: EdgeKind,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EdgeKind {
    Parent,
    Dependency,
}

pub fn edges(plan: &Plan) -> Vec<Edge> {
    let places = plan.places();
    let mut edges = Vec::new();
    for (to, resource) in plan.resources.iter().enumerate() {
        if let Some(&from) = resource.parent.as_deref().and_then(|key| places.get(key)) {
            edges.push(Edge { from, to, kind: EdgeKind::Parent });
        }
        for key in &resource.dependencies {
            if resource.parent.as_ref() != Some(key)
                && let Some(&from) = places.get(key.as_str())
            {
                edges.push(Edge { from, to, kind: EdgeKind::Dependency });
            }
        }
    }
    edges
}
