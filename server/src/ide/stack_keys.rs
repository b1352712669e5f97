//! The keys that a stack file lacks. `check` tells of them where the program declares them; the editor, here too.

use serde_json::{Value as Json, json};

use super::View;
use super::actions::config::empty_settings;
use crate::base::{FileId, Span};
use crate::diagnostics::{Diagnostic, Finding, Fix, Remedy, Safety};
use crate::driver::check::Checked;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;
use crate::syntax::{Layout, scalar};

/// A finding at the head of the file for each key that it lacks. None if it is no stack's.
pub fn lacking(checked: &Checked, file: FileId) -> Vec<Diagnostic> {
    let stacks = &checked.project.stacks;
    let Some(place) = checked.stacks.iter().copied().find(|&place| stacks[place].file == file) else {
        return Vec::new();
    };
    let stack = &stacks[place].name;
    let section = checked.project.sources.get(file).root().and_then(|root| root.entry("config"));
    let head = section.map_or(Span::new(file, 0..0), |section| section.key.span);

    let mut found = Vec::new();
    for Diagnostic { finding: original, sources, redactor, .. } in &checked.verdict.diagnostics {
        let Some(remedy @ (Remedy::SetKey(name) | Remedy::SetSecret(name))) = &original.remedy else { continue };
        if !original.stacks.is_empty() && !original.stacks.contains(&place) {
            continue;
        }

        let mut finding = Finding::new(original.rule, head, format!("this stack lacks config key `{name}`"));
        finding.level(original.severity).related(original.span, "the program needs it").remedy(remedy.clone());
        if matches!(remedy, Remedy::SetSecret(_)) {
            finding.help(format!("it is a secret: run `pulumi config set --stack {stack} --secret {name}`"));
        }
        found.push(Diagnostic::new(finding, sources, redactor));
    }
    found
}

/// Adds the keys of [`lacking`] with empty values, but for the secrets, which only Pulumi can encrypt.
pub fn add(view: &View, file: FileId, lacking: &[Diagnostic]) -> Option<Fix> {
    let names: Vec<_> = lacking.iter().filter_map(plain_key).collect();
    let title = match names[..] {
        [] => return None,
        [name] => format!("Add `{name}`"),
        _ => format!("Add the {} missing keys", names.len()),
    };

    let source = view.source(file);
    let fields = empty_settings(view, &names);
    let edit = match source.root().filter(|root| root.mapping().is_some()) {
        Some(root) => match root.entry("config") {
            Some(section) => edit::add_fields(source, Some(section), &section.value, &fields)?,
            None => edit::add_fields(source, None, root, &json!({"config": fields}))?,
        },
        None if source.root().is_none_or(|root| root.span.is_empty()) => first_section(source, file, &fields),
        None => return None,
    };
    Some(Fix::new(title, Safety::Unsafe, vec![edit]))
}

fn plain_key(diagnostic: &Diagnostic) -> Option<&str> {
    if let Some(Remedy::SetKey(name)) = &diagnostic.finding.remedy { Some(name) } else { None }
}

/// For a file with nothing in it but comments.
fn first_section(source: &Source, file: FileId, fields: &Json) -> Edit {
    let newline = source.newline();
    let is_mid_line = !source.text.is_empty() && !source.text.ends_with(['\n', '\r']);
    let mut text = format!("{}config:{newline}", if is_mid_line { newline } else { "" });
    for (key, value) in fields.as_object().into_iter().flatten() {
        text.push_str(&format!("  {}: {value}{newline}", scalar::write(key, Layout::Block)));
    }
    Edit::new(Span::new(file, source.text.len()..source.text.len()), text)
}
