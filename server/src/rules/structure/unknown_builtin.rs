use crate::base::names;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::knowledge::providers;
use crate::program::LoadProblem;
use crate::program::language::BUILTINS;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "unknown-builtin", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An `fn::` key that is no built-in. The engine passes it on as plain data.

CloudFormation's own functions, such as `Fn::GetAtt`, are left alone.

```yaml
outputs:
  wrong:
    fn::fromJSON: '{"size": 1}' # error: unknown-builtin "jsondecode"
  right:
    fn::std:jsondecode:
      input: '{"size": 1}'
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    const PREFIX: usize = "fn::".len();

    for problem in &context.project.problems {
        let LoadProblem::UnknownBuiltin(key) = problem else { continue };
        let finding = report.add(key.span, format!("there is no built-in `{}`", key.text)).rests_on(key.span);

        let name = &key.text[PREFIX..];
        if let Some((_, substitute)) =
            providers::NOT_BUILT_IN.iter().find(|(tried, _)| names::same_but_for_casing(tried, name))
        {
            finding.help(format!("use {substitute}"));
        } else if let Some(near) = names::nearest(name, BUILTINS.iter().map(|(_, name, _)| &name[PREFIX..])) {
            let near = format!("fn::{near}");
            finding.suggest(Some(&near)).fix(Fix::of_slip(key.span, &key.text, &near));
        } else {
            finding
                .help("a provider's function is called as `fn::PACKAGE:NAME`; the `std` package has many general ones");
        }
    }
}
