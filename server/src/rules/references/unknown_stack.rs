use crate::analysis::{Fact, NamePart, NameSlip, Referent};
use crate::base::Span;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::files;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "unknown-stack", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A stack reference that nearly names a project of the repository, or a stack of one.

A deployment fails on a stack that does not exist. It is a warning, since another repository may have a stack of that name. A name that is like none here draws nothing.

```yaml
resources:
  network:
    type: pulumi:pulumi:StackReference
    properties:
      name: acme/netwrk/prod # warning: unknown-stack "network"
```

```yaml network/Pulumi.yaml
name: network
runtime: yaml
```

```yaml network/Pulumi.prod.yaml
config: {}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::StackReference(reference) = fact else { continue };
        let Referent::Slip(slip) = &reference.referent else { continue };

        let NameSlip { written, right, project, .. } = slip;
        let message = match slip.part {
            NamePart::Project => format!("the repository has no project `{written}`"),
            NamePart::Stack => format!("the project `{project}` has no stack `{written}`"),
        };
        // A key that serves as the name is left alone, since the program refers to it.
        let in_place =
            place_of(context, reference.site(), slip).filter(|_| reference.site() != outcome.declaration.key);
        let manifest = files::relative(&slip.manifest, &context.project.root);
        report
            .add_in(outcome, in_place.unwrap_or(reference.site()), message)
            .help(format!("did you mean `{right}`? See {manifest}"))
            .fix(in_place.and_then(|span| Fix::of_slip(span, written, right)))
            .trace(&reference.name);
    }
}

/// The part of the name, if it is written out at `site`.
fn place_of(context: &Context, site: Span, slip: &NameSlip) -> Option<Span> {
    let name = context.text(site).trim_end_matches(['"', '\'']);
    let up_to_part = if slip.part == NamePart::Project { name.rsplit_once('/')?.0 } else { name };
    let before = up_to_part.strip_suffix(&*slip.written)?;
    if !before.is_empty() && !before.ends_with(['/', '"', '\'']) {
        return None;
    }
    let start = site.start as usize;
    Some(site.at(start + before.len()..start + up_to_part.len()))
}
