use crate::analysis::{Fact, MissingFile, PathUse};
use crate::diagnostics::{Rule, Severity};
use crate::files;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "missing-file", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A path that does not exist.

It is a warning for a local Helm chart, or if the path's folder is missing too, as for a build's output. It is silent if git ignores the path or it comes from config; the value is then unknown. A path that starts with `~` is always an error, since Pulumi does not expand it. A local package's folder counts too, unless it may be a build's output or lie outside the repository.

```yaml
outputs:
  motd:
    fn::readFile: ./motd.txt # error: missing-file
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    check_home_paths(context, report);
    super::missing_package::check(context, report);

    let Some(program) = &context.project.program else { return };
    for (outcome, fact) in context.facts() {
        let Fact::MissingFile(MissingFile { written, path, used_as, has_folder, near }) = fact else { continue };
        let shown = files::relative(path, &program.folder);
        let finding =
            report.add_in(outcome, written.span, format!("there is no file or folder `{shown}`")).caused_by(written);

        if !has_folder || *used_as == PathUse::Chart {
            finding.level(Severity::Warning);
        }
        match near {
            Some(near) => finding.suggest(Some(near)),
            None => {
                finding.help("paths start at the program's folder; if a build makes this one, list it in `.gitignore`")
            }
        };
    }
}

fn check_home_paths(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::HomePath(written) = fact else { continue };
        report
            .add_in(outcome, written.span, "there is no such file: Pulumi does not expand `~` or `$HOME` in a path")
            .trace(written)
            .help("take the whole path from config, or expand `~` with `fn::std:pathexpand`");
    }
}
