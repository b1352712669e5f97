use std::sync::Arc;

use crate::analysis::Fit;
use crate::base::{Span, names, wording};
use crate::diagnostics::{Finding, Remedy, Rule, Severity, Waits};
use crate::rules::{Context, Report, Sent};
use crate::schema::Property;

pub static RULE: Rule = Rule {
    name: "missing-property",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["evaluation-error"],
    waits: Waits::ForDeclaration,
    ..Rule::USUAL
};

const DOCS: &str = r#"A required input or invoke argument, at any depth, that is not set.

One that is blank or null is not set either, since the engine drops it.

```yaml
resources:
  wrong: # error: missing-property "length"
    type: random:RandomPassword
  right:
    type: random:RandomPassword
    properties:
      length: 24
```
"#;

/// How many properties the help describes.
const SHOWN: usize = 8;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        if let (Some(property), Some(holder)) = (&sent.part.stands_for, sent.parent()) {
            add(report, holder, &[property]).rests_on(sent.key_mistake());
        }

        if let (Fit::Blank, Some(property)) = (&sent.part.fit, &sent.part.property) {
            report
                .about_value(sent, format!("{} is required, but this is null", sent.title()))
                .explains(sent.value().origin())
                .rests_on(sent.value().origin())
                .by_schema(sent.sink.binding())
                .help(format!("the engine drops a null: give it {}", property.ty.in_words()));
        }

        let Fit::Lacks(lacking) = &sent.part.fit else { continue };
        let mut absent = Vec::new();
        for property in lacking {
            match written_outside(sent, property) {
                Some(stray) => {
                    add(report, sent, &[property]).rests_on(stray);
                }
                None => absent.push(property),
            }
        }
        if !absent.is_empty() {
            add(report, sent, &absent).remedy(Remedy::AddRequired);
        }
    }
}

/// The key of an input that stands on its resource, outside `properties`.
fn written_outside(sent: Sent, input: &Property) -> Option<Span> {
    if sent.part.parent.is_some() {
        return None;
    }
    let strays = &sent.outcome.declaration.resource()?.strays;
    strays.iter().find(|stray| names::same_but_for_casing(&stray.text, &input.name)).map(|stray| stray.span)
}

fn add<'a>(report: &'a mut Report, sent: Sent, lacking: &[&Arc<Property>]) -> &'a mut Finding {
    let all = wording::list(lacking.iter().map(|property| &property.name), "and");
    let with_types: Vec<_> =
        lacking.iter().take(SHOWN).map(|property| format!("`{}` ({})", property.name, property.ty)).collect();
    report
        .about_value(sent, format!("{} needs {all}", sent.title()))
        .by_schema(sent.sink.binding())
        .help(format!("add {}", with_types.join(", ")))
}
