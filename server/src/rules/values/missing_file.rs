use crate::analysis::Fact;
use crate::base::names;
use crate::diagnostics::{Rule, Severity};
use crate::files;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "missing-file", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A path that does not exist.

It is a warning for a local Helm chart, or if the path's folder is missing too, as for a build's output. It is silent if git ignores the path or it comes from config; the value is then unknown.

```yaml
outputs:
  motd:
    fn::readFile: ./motd.txt # error: missing-file
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::MissingFile { span, path, is_chart, has_folder } = fact else { continue };
        let shown = files::relative(path, &context.project.program.as_deref().unwrap_or(outcome.template).folder);
        let finding = report.add(*span, format!("there is no file or folder `{shown}`")).in_stack(outcome.stack);
        let listing = context.inputs.files.list(files::parent(path));
        finding.level(if *has_folder && !is_chart { Severity::Error } else { Severity::Warning }).help(
            match names::nearest(files::file_name(path), listing.iter().map(|(name, _)| name.as_str())) {
                Some(near) => format!("did you mean `{near}`?"),
                None if shown.starts_with('~') => "Pulumi does not expand `~`; take the path from config".into(),
                None => {
                    "paths start at the program's folder; if a build makes this one, list it in `.gitignore`".into()
                }
            },
        );
    }
}
