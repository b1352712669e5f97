use crate::diagnostics::{Rule, Severity};
use crate::knowledge::providers::PULUMIVERSE;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "missing-download-url", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A provider whose plugin the CLI will not find. It works wherever the plugin happens to be installed, and fails on a fresh machine or in CI.

```yaml
resources:
  part:
    type: widgets:index:Widget # warning: missing-download-url "example-org"
```
```json schemas/widgets-1.0.0.json
{"name": "widgets", "pluginDownloadURL": "github://api.github.com/example-org", "resources": {"widgets:index:Widget": {}}}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let packages = context.packages();
    for (binding, subject) in &packages {
        let (Some(package), name) = (binding.package(), binding.request.name.as_str()) else { continue };
        let has_url = |(_, _, other): (_, _, &crate::analysis::Subject)| {
            other
                .binding
                .as_ref()
                .is_some_and(|other| other.request.name == name && other.request.download_url.is_some())
        };
        let header = &package.index.header;
        let url = header.download_url.as_deref().filter(|url| !url.is_empty() && !is_found_unaided(name, url));
        if (url.is_none() && !header.is_parameterized)
            || context.project.templates().any(|template| template.packages.find(name).has_source)
            || context.subjects().any(has_url)
        {
            continue;
        }
        report.add(subject.token.span, format!("the CLI will not know where to download the `{name}` plugin")).help(
            match url {
                Some(url) if !header.is_parameterized => {
                    format!("add the option `pluginDownloadURL: {url}`, or run `pulumi package add`")
                }
                _ => {
                    "it is served by another plugin: run `pulumi package add`, and commit what that writes under `sdks`"
                        .into()
                }
            },
        );
    }
}

fn is_found_unaided(name: &str, url: &str) -> bool {
    let is_in = |organisation: &str| url.split('/').nth(3) == Some(organisation);
    is_in("pulumi") || url.contains("get.pulumi.com") || (is_in("pulumiverse") && PULUMIVERSE.contains(&name))
}
