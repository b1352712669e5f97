//! One spelling for the many ways to say where a plugin comes from.

/// Starts a [`repository`] that is on GitHub.
pub const GITHUB: &str = "github.com/";

/// `HOST/PATH` of a download URL or git address, without its credentials, query or release.
pub fn repository(url: &str, package: &str) -> String {
    let url = url.to_lowercase();
    let (scheme, rest) = url.split_once("://").unwrap_or(("", &url));
    let rest = rest.split(['?', '#']).next().unwrap_or_default();
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));

    let mut host = authority.rsplit('@').next().unwrap_or_default();
    let mut segments = Vec::new();
    // As in `git@host:owner/name`.
    if let ("", Some((name, owner))) = (scheme, host.split_once(':')) {
        host = name;
        segments.push(owner);
    }
    segments.extend(path.split('/').filter(|each| !each.is_empty()).map(|each| each.trim_end_matches(".git")));

    let usual_name = format!("pulumi-{package}");
    if scheme == "github" {
        host = host.trim_start_matches("api.");
        if segments.len() == 1 {
            segments.push(&usual_name);
        }
    }
    if host == "github.com" && segments.get(2) == Some(&"releases") {
        segments.truncate(2);
    }
    format!("{host}/{}", segments.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_repository_is_one() {
        for url in [
            "github://api.github.com/Zeta",
            "github://api.github.com/zeta/pulumi-gadgets",
            "https://github.com/zeta/pulumi-gadgets/releases/download/v1.0.0/",
            "https://me:hunter2@github.com/zeta/pulumi-gadgets.git?key=hunter2",
            "git://github.com/zeta/pulumi-gadgets",
            "git@github.com:zeta/pulumi-gadgets.git",
        ] {
            assert_eq!(repository(url, "gadgets"), "github.com/zeta/pulumi-gadgets");
        }
        assert_eq!(repository("git://example.com/a/b.git/c", "gadgets"), "example.com/a/b/c");
    }
}
