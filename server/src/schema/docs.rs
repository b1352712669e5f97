//! Descriptions, without the markup and examples that are meant for other languages.

use super::token;

/// A description as plain Markdown, up to its examples.
pub fn clean(description: &str) -> String {
    let mut kept = String::new();
    let mut lines = description.lines().take_while(|line| !starts_appendix(line));
    while let Some(line) = lines.next() {
        let trimmed = line.trim_start();
        if let Some(end) = end_of_foreign_block(trimmed) {
            // Passes over the block, and the line that ends it.
            lines.find(|line| line.trim_start().starts_with(end));
            continue;
        }

        let is_shortcode = trimmed.starts_with("{{%") && trimmed.ends_with("%}}");
        let is_extra_blank = trimmed.is_empty() && kept.ends_with("\n\n");
        if !is_shortcode && !is_extra_blank {
            kept.push_str(line);
            kept.push('\n');
        }
    }
    replace_language_spans(kept.trim(), yaml_spelling)
}

/// The first paragraph, on one line.
pub fn summary(description: &str) -> String {
    let cleaned = clean(description);
    let paragraph = cleaned.split("\n\n").next().unwrap_or_default();
    paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The summary, up to the end of its first sentence.
pub fn first_sentence(description: &str) -> String {
    let mut text = summary(description);
    if let Some(end) = text.find(". ") {
        text.truncate(end + 1);
    }
    text
}

/// The first example in YAML that [`clean`] leaves out.
pub fn example(description: &str) -> Option<String> {
    let starts_examples = |line: &str| starts_appendix(line) || line.starts_with("<!--Start PulumiCodeChooser");
    let mut lines = description.lines().skip_while(|line| !starts_examples(line));
    loop {
        lines.find(|line| line.trim_end() == "```yaml")?;
        let code: Vec<&str> = lines.by_ref().take_while(|line| line.trim_end() != "```").collect();
        let code = code.join("\n");
        // The converter leaves `{}` where it had nothing to write.
        if !matches!(code.trim(), "" | "{}") {
            return Some(code.trim_matches('\n').to_owned());
        }
    }
}

/// The page for a resource or function in Pulumi's registry.
pub fn registry_url(token: &str) -> String {
    let path = match token.strip_prefix(token::PROVIDER_PREFIX) {
        Some(package) => format!("{package}/api-docs/provider"),
        None => token::short(token)
            .replacen(':', "/api-docs/", 1)
            .replace(':', "/")
            .replace(".k8s.io", "")
            .replace("helm.sh", "helm"),
    };

    let mut path = path.to_lowercase();
    path.retain(|found| found.is_ascii_alphanumeric() || "-_./".contains(found));
    format!("https://www.pulumi.com/registry/packages/{path}/")
}

fn starts_appendix(line: &str) -> bool {
    if !line.starts_with('#') {
        return line.starts_with("{{% examples");
    }
    let heading = line.trim_start_matches('#').trim_start();
    heading.starts_with("Example") || heading.starts_with("Import")
}

/// If this line opens a block that is meant for other languages, how the block's last line begins.
fn end_of_foreign_block(line: &str) -> Option<&'static str> {
    if line.starts_with("<!--Start PulumiCodeChooser") {
        Some("<!--End PulumiCodeChooser")
    } else if is_foreign_fence(line) {
        Some("```")
    } else {
        None
    }
}

fn is_foreign_fence(line: &str) -> bool {
    let languages = ["typescript", "ts", "javascript", "python", "go", "csharp", "java", "hcl", "terraform"];
    line.strip_prefix("```").is_some_and(|language| languages.contains(&language.trim()))
}

/// Bridged schemas wrap a name in `<span pulumi-lang-yaml="...">`, with a spelling for each language.
/// `spelling` picks the one that takes its place.
pub fn replace_language_spans(mut text: &str, spelling: fn(&str) -> &str) -> String {
    let mut plain = String::new();
    while let Some((before, rest)) = text.split_once("<span pulumi-lang-") {
        let Some((span, after)) = rest.split_once("</span>") else { break };
        plain.push_str(before);
        plain.push_str(spelling(span));
        text = after;
    }
    plain + text
}

/// The span's attribute for YAML, else its own text.
fn yaml_spelling(span: &str) -> &str {
    let spelling = match span.split_once("yaml=\"") {
        Some((_, rest)) => rest.split('"').next(),
        None => span.rsplit('>').next(),
    };
    spelling.unwrap_or_default()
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
