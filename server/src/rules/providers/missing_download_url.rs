use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};
use crate::schema::publisher::is_from_pulumiverse;

pub static RULE: Rule = Rule {
    name: "missing-download-url",
    severity: Severity::Warning,
    docs: DOCS,
    needs_whole_program: true,
    ..Rule::USUAL
};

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
    for (binding, subject) in context.analysis.packages() {
        let Some(package) = binding.package() else { continue };
        let name = binding.request.name.as_str();
        let header = &package.index.header;

        let help = match header.download_url.as_deref() {
            _ if header.is_parameterized => {
                "it is served by another plugin: run `pulumi package add`, and commit what that writes under `sdks`"
                    .into()
            }
            Some(url) if !url.is_empty() && !is_found_unaided(name, url) => {
                format!("add the option `pluginDownloadURL: {url}`, or run `pulumi package add`")
            }
            _ => continue,
        };
        if !has_source(context, name) {
            report
                .add(subject.token.span, format!("the CLI will not know where to download the `{name}` plugin"))
                .help(help);
        }
    }
}

/// Whether the project says anywhere where the plugin comes from.
fn has_source(context: &Context, package: &str) -> bool {
    let mut requests = context.sinks().filter_map(|(_, sink)| Some(&sink.binding()?.request));
    context.project.templates().any(|template| template.packages.find(package).has_source)
        || requests.any(|request| request.name == package && request.download_url.is_some())
}

fn is_found_unaided(name: &str, url: &str) -> bool {
    let organisation = url.split('/').nth(3);
    organisation == Some("pulumi")
        || url.contains("get.pulumi.com")
        || (organisation == Some("pulumiverse") && is_from_pulumiverse(name))
}
