//! Moving a password into secret config. The password itself is only removed: no edit or title repeats it.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::Refactoring;
use super::site::Site;
use crate::ide::View;
use crate::ide::actions::sections::Section;
use crate::ide::components::{Use, uses_in};
use crate::program::{Declaration, ExprKind, Project};
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

pub fn offer(view: &View, site: &Site) -> Option<Refactoring> {
    if site.value.scalar().is_none() || !site.is_constant() {
        return None;
    }

    let mut users = Vec::new();
    if site.template.component.is_some() {
        let found = view.neighbours.users_of(view.project(), site.template);
        if found.unseen.is_some() {
            return None;
        }
        users = found.projects;
    }

    let name = site.free_name(view, &users);
    let declaration = Section::of_config(view.project(), site.template)?.add(secret_key(&name))?;
    let title = format!("Move to secret config (then run `pulumi config set --secret {name}`)");
    let edits = vec![declaration, site.cutting.overwrite(&format!("${{{name}}}"))];

    let mut refactoring = Refactoring::in_project(view, title, edits);
    for user in &users {
        refactoring.edits.extend(hand_over(view, site, user, &name)?);
    }
    Some(refactoring)
}

fn secret_key(name: &str) -> Json {
    json!({ name: {"type": "string", "secret": true} })
}

/// Makes a program declare the key, and give it to each use of the component. `None` if another component uses it.
fn hand_over(view: &View, site: &Site, user: &Project, name: &str) -> Option<Vec<(Arc<Source>, Edit)>> {
    let mut edits = Vec::new();
    for Use { template, declaration, .. } in uses_in(user, site.template, view.files) {
        let source = user.sources.get(template.file);
        if template.component.is_some() || !source.is_sound() {
            return None;
        }
        if edits.is_empty() {
            edits.push(Section::of_config(user, template)?.add(secret_key(name))?);
        }
        edits.push(add_property(source, declaration, json!({ name: format!("${{{name}}}") }))?);
    }
    Some(edits.into_iter().map(|edit| (user.sources.get(edit.span.file).clone(), edit)).collect())
}

fn add_property(source: &Source, declaration: &Declaration, fields: Json) -> Option<Edit> {
    let body = source.steps_to(declaration.key).last()?.node();
    let Some(properties) = &declaration.resource()?.properties else {
        return Section { source, owner: body, name: "properties" }.add(fields);
    };
    if !matches!(properties.kind, ExprKind::Object { .. }) {
        return None;
    }
    let entry = body.entries().iter().find(|entry| entry.value.span == properties.span)?;
    edit::add_fields(source, Some(entry), &entry.value, &fields)
}
