//! Descriptions, without the markup and examples that are meant for other languages.

use super::token;

/// A description as plain Markdown, up to its examples.
pub fn clean(description: &str) -> String {
    let is_appendix = |line: &str| {
        let heading = line.trim_start_matches('#').trim_start();
        line.starts_with("{{% examples")
            || (line.starts_with('#') && ["Example", "Import"].iter().any(|word| heading.starts_with(word)))
    };
    let (mut kept, mut skipping_until) = (String::new(), None);
    for line in description.lines().take_while(|line| !is_appendix(line)) {
        let marker = line.trim_start();
        match skipping_until {
            Some(end) => skipping_until = (!marker.starts_with(end)).then_some(end),
            None if marker.starts_with("<!--Start PulumiCodeChooser") => {
                skipping_until = Some("<!--End PulumiCodeChooser")
            }
            None if is_foreign_fence(marker) => skipping_until = Some("```"),
            None if marker.starts_with("{{%") && marker.ends_with("%}}") => {}
            None if marker.is_empty() && kept.ends_with("\n\n") => {}
            None => kept.extend([line, "\n"]),
        }
    }
    without_language_spans(kept.trim())
}

fn is_foreign_fence(line: &str) -> bool {
    let languages = ["typescript", "ts", "javascript", "python", "go", "csharp", "java", "hcl", "terraform"];
    line.strip_prefix("```").is_some_and(|language| languages.contains(&language.trim()))
}

/// Bridged schemas wrap a name in `<span pulumi-lang-yaml="...">`, with a spelling for each language.
fn without_language_spans(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once("<span pulumi-lang-") {
        let Some((span, after)) = rest.split_once("</span>") else { break };
        let yaml = span.split_once("yaml=\"").and_then(|(_, rest)| rest.split('"').next());
        plain.extend([before, yaml.or(span.rsplit('>').next()).unwrap_or_default()]);
        text = after;
    }
    plain + text
}

/// The first paragraph, on one line.
pub fn summary(description: &str) -> String {
    clean(description).split("\n\n").next().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The page for a resource or function in Pulumi's registry.
pub fn registry_url(token: &str) -> String {
    let path = match token.strip_prefix("pulumi:providers:") {
        Some(package) => format!("{package}/api-docs/provider"),
        None => token::short(token)
            .replacen(':', "/api-docs/", 1)
            .replace(':', "/")
            .replace(".k8s.io", "")
            .replace("helm.sh", "helm"),
    };
    let is_safe = |found: &char| found.is_ascii_alphanumeric() || "-_./".contains(*found);
    format!(
        "https://www.pulumi.com/registry/packages/{}/",
        path.to_lowercase().chars().filter(is_safe).collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_the_prose_and_the_yaml_spelling() {
        let text = "Set <span pulumi-lang-go=\"`A`\" pulumi-lang-yaml=\"`aB`\">`a_b`</span>.\n\n```python\nx\n```\n\nMore.\n## Example Usage\nno";
        assert_eq!(clean(text), "Set `aB`.\n\nMore.");
    }
}
