use foldhash::HashSet;

use crate::base::Span;
use crate::diagnostics::house::is_house_name;
use crate::diagnostics::{Finding, Rule, Severity, Tag};
use crate::program::Literal;
use crate::rules::{self, Context, Report};

pub static RULE: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Note,
    docs: DOCS,
    tag: Some(Tag::Unnecessary),
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"A `# pulint: ignore[...]` comment that silences nothing.

```yaml
outputs:
  # pulint: ignore[lossy-scalar] it was a number once # note: unused-suppression
  release: "1.30"
```
"#;

pub fn check(context: &Context, findings: &[Finding], report: &mut Report) {
    let suppressions = context.suppressions;
    if suppressions.all.is_empty() || is_partly_checked(context) {
        return;
    }

    let used: HashSet<usize> = findings.iter().filter_map(|finding| suppressions.silencer(finding)).collect();
    for (index, suppression) in suppressions.all.iter().enumerate() {
        let Literal { text: name, span } = &suppression.rule;
        if !used.contains(&index)
            && **name != *RULE.name
            && was_applied(context, name, *span)
            && !may_be_for_a_use(context, suppression.covers)
        {
            report.add(*span, format!("there is no `{name}` here to ignore")).help("remove it from the comment");
        }
    }
}

/// In a component, a house rule's finding may depend on the stacks, providers and options of any project that uses it.
fn was_applied(context: &Context, rule: &str, comment: Span) -> bool {
    if !is_house_name(rule) {
        return rules::find(rule).is_some();
    }
    let is_in_component = context.project.templates().any(|each| each.component.is_some() && each.file == comment.file);
    context.house_rules.declares(rule) && !context.house_rules.has_faulty(rule) && !is_in_component
}

/// What could not be checked may be what a comment is for.
fn is_partly_checked(context: &Context) -> bool {
    let real_stacks = context.project.stacks.iter().filter(|stack| !stack.is_model()).count();
    context.analysis.unchecked() > 0 || context.stacks().filter(|(_, stack)| !stack.is_model()).count() < real_stacks
}

/// A comment on a line of a component that reads something may be for what another project passes in.
fn may_be_for_a_use(context: &Context, covered: Span) -> bool {
    let components = context.project.templates().filter(|template| template.component.is_some());
    components.flat_map(|component| component.references()).any(|reference| covered.contains(reference.span))
}
