use crate::base::names::NameIndex;
use crate::diagnostics::{Fix, Remedy, Rule, Safety, Severity};
use crate::program::{Declaration, Reference, Target, Template, is_config_key};
use crate::rules::structure::invalid_expression::escape;
use crate::rules::{Context, Report};
use crate::syntax::interpolation::{self, Piece};
use std::cell::LazyCell;

pub static RULE: Rule = Rule { name: "undefined-reference", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A name in `${...}` that neither the program nor any stack has, or a variable read from a config default.

It is a warning if no name is near and a stack or environment that pulint cannot see could supply it. Shell variables need a doubled dollar.

```yaml
resources:
  pet:
    type: random:RandomPet
outputs:
  wrong: ${pett.id} # error: undefined-reference "pet"
  right: ${pet.id} lives in $${HOME}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates() {
        let stacks = context.project.stacks_of(template);
        let known = LazyCell::new(|| {
            let declared = template.declarations.iter().filter(|each| each.is_named()).map(|each| &*each.name);
            NameIndex::new(
                declared
                    .chain(["pulumi"])
                    .chain(stacks.iter().flat_map(|stack| &stack.entries).map(|entry| &*entry.name))
                    .collect(),
            )
        });
        let mut undeclared = foldhash::HashSet::default();
        let source = context.project.sources.get(template.file);
        let lost: foldhash::HashSet<&str> = source
            .document
            .lost
            .iter()
            .flat_map(|&span| context.text(span).split([' ', ':', '\n', '\r', '\t', '"', '{', ',']))
            .collect();
        for declaration in template.declarations.iter().filter(|declaration| !declaration.is_shadowed) {
            project_default(template, declaration, report);
            for reference in &declaration.references {
                match template.resolve(&reference.root.text) {
                    Target::Declaration(index)
                        if declaration.config().is_some() && template.declarations[index].config().is_none() =>
                    {
                        too_early(report, reference.root.span, &template.declarations[index]);
                    }
                    Target::Outside(key)
                        if context.project.is_template && matches!(&*key, "PROJECT" | "DESCRIPTION") => {}
                    Target::Outside(key)
                        if !lost.contains(&*key) && stacks.iter().all(|stack| stack.get(&key).is_none()) =>
                    {
                        let is_given = context.inputs.scenario.config.iter().any(|(given, _)| *given == key);
                        let is_namespaced = is_config_key(&key) && key.contains(':') && template.component.is_none();
                        if !is_given && !is_namespaced {
                            undefined(context, report, template, reference, known.nearest(&key, &declaration.name));
                            // A key that is merely undeclared is one mistake, however often it is read.
                            if report
                                .findings
                                .last()
                                .is_some_and(|finding| finding.severity == Severity::Warning && finding.fix.is_none())
                                && !undeclared.insert(key)
                            {
                                report.findings.pop();
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

fn undefined(context: &Context, report: &mut Report, template: &Template, reference: &Reference, near: Option<&str>) {
    let name = &reference.root.text;
    let is_unseen = template.component.is_none()
        && (context.inputs.stacks.is_empty() || context.stacks().any(|(_, stack)| stack.is_open()));
    let kinds = if template.component.is_some() { "input" } else { "config key" };
    let finding = report.add(reference.root.span, format!("there is no resource, variable or {kinds} `{name}`"));
    finding.remedy(Remedy::DeclareKey);
    let trimmed = Some(name.trim())
        .filter(|trimmed| *trimmed != &**name && !matches!(template.resolve(trimmed), Target::Outside(_)));
    let is_shell = !is_config_key(name) || !name.contains(char::is_lowercase);
    let as_text = format!("for plain text, as in a shell script, write `${}`", context.text(reference.span));
    match near.or(trimmed) {
        _ if trimmed.is_some() && name.starts_with(' ') => finding.help("remove the spaces inside `${...}`"),
        // `${HOME}` in a script is the shell's, even beside a variable called `home`.
        Some(near) if is_shell && !reference.is_whole => finding.help(format!("did you mean `{near}`? Or, {as_text}")),
        Some(near) => {
            finding.did_you_mean(near).fix(Fix::replace(reference.root.span, near, Safety::of_respelling(near, name)))
        }
        None if is_shell => finding.help(as_text).fix(escape(reference.span)),
        None => finding.help(format!(
            "declare it, perhaps under `{}`; or, {as_text}",
            if template.component.is_some() { "inputs" } else { "config" }
        )),
    };
    if near.or(trimmed).is_none() && is_unseen && is_config_key(name) {
        finding.level(Severity::Warning).message.push_str(", unless a stack's config supplies it");
    }
}

fn too_early(report: &mut Report, span: crate::base::Span, target: &Declaration) {
    report
        .add(
            span,
            format!(
                "a config default cannot read {} `{}`, since config is evaluated first",
                target.noun(),
                target.name
            ),
        )
        .related(target.key, "it is declared here")
        .help("write the value out, or make this key a variable");
}

/// The CLI passes a default in the project file on as text, with no `${...}` evaluated.
fn project_default(template: &Template, declaration: &Declaration, report: &mut Report) {
    let Some((node, scalar)) =
        declaration.config().and_then(|key| key.supplied.as_ref()).and_then(|node| Some((node, node.scalar()?)))
    else {
        return;
    };
    for piece in interpolation::parse(&scalar.text).unwrap_or_default() {
        let Piece::Access { path, .. } = piece else { continue };
        let (name, span) = (path[0].0.name().map_or("", |name| name), scalar.locate(node.span, path[0].1.clone()));
        match template.resolve(name) {
            Target::Outside(_) => {}
            Target::Declaration(index) if template.declarations[index].config().is_none() => {
                too_early(report, span, &template.declarations[index])
            }
            _ => {
                report
                    .add(span, format!("`{name}` is not filled in here: the CLI passes a default on as plain text"))
                    .level(Severity::Warning)
                    .help("make this key a variable, or build the string where it is used");
            }
        }
    }
}
