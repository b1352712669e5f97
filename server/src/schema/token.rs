//! The spellings of a token: `aws:s3:Bucket` is `aws:s3/bucket:Bucket`.

use crate::base::names::{Letters, slips, squash};

/// The resource that is the parent of all others.
pub const STACK: &str = "pulumi:pulumi:Stack";

/// The resource that reads another stack's outputs.
pub const STACK_REFERENCE: &str = "pulumi:pulumi:StackReference";

/// A provider's token is this, then its package's name.
pub const PROVIDER_PREFIX: &str = "pulumi:providers:";

/// What the engine tries for a written token, in order. It ignores case in each.
pub fn spellings(written: &str) -> Vec<String> {
    match written.split(':').collect::<Vec<_>>()[..] {
        [package, name] => {
            vec![written.to_owned(), format!("{package}:index:{name}"), format!("{package}:index/{name}:{name}")]
        }
        [package, module, name] => vec![written.to_owned(), format!("{package}:{module}/{name}:{name}")],
        _ => Vec::new(),
    }
}

pub fn is_well_formed(written: &str) -> bool {
    matches!(written.split(':').count(), 2 | 3) && !written.starts_with(':')
}

/// The shortest spelling.
pub fn short(token: &str) -> String {
    let [package, module, name] = token.splitn(3, ':').collect::<Vec<_>>()[..] else { return token.to_owned() };
    let module = match module.rsplit_once('/') {
        Some((parent, last)) if last.eq_ignore_ascii_case(name) => parent,
        _ => module,
    };

    if module == "index" { format!("{package}:{name}") } else { format!("{package}:{module}:{name}") }
}

/// What a type's spellings have in common, for where there is no schema to resolve them.
pub fn loose(token: &str) -> String {
    short(token).to_ascii_lowercase()
}

pub fn name(token: &str) -> &str {
    &token[token.bytes().rposition(|byte| byte == b':').map_or(0, |colon| colon + 1)..]
}

pub fn of_provider(package: &str) -> String {
    format!("{PROVIDER_PREFIX}{package}")
}

/// Whether two spellings name the same member.
pub fn is_same(left: &str, right: &str) -> bool {
    short(left).eq_ignore_ascii_case(&short(right))
}

/// `token`, spelt as long or as short as `written` is.
pub fn in_style_of(token: &str, written: &str) -> String {
    let has_slash = written.split(':').nth(1).is_some_and(|module| module.contains('/'));
    if has_slash && short(written) != written {
        return token.to_owned();
    }

    let short = short(token);
    let lacks_module = short.matches(':').count() == 1;
    if lacks_module && written.contains(":index:") {
        return short.replacen(':', ":index:", 1);
    }
    short
}

/// The token with the nearest name; among equals, the one with the nearest module.
pub fn nearest<'a>(written: &str, tokens: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let written_name = squash(name(written));
    let written_module = squashed_module(written);
    let letters = Letters::of(&written_name);

    let mut candidates = Vec::new();
    for token in tokens.filter(|token| letters.are_near(Letters::of(name(token)))) {
        let Some(name_slips) = slips(&written_name, &squash(name(token))) else { continue };
        let module_distance = module_distance(&written_module, &squashed_module(token));
        // A name that is only near, in a module that is not, is a stranger.
        if name_slips > 0 && module_distance >= FAR {
            continue;
        }
        let score = 2 * name_slips + module_distance.min(FAR);
        candidates.push(NearToken { score, module_distance, length: token.len(), token });
    }
    Some(candidates.into_iter().min()?.token)
}

/// The distance from which modules no longer count as near.
const FAR: usize = 3;

/// The least is the best, by each field in turn.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct NearToken<'a> {
    score: usize,
    module_distance: usize,
    length: usize,
    token: &'a str,
}

/// The package and the module, as [`squash`] leaves them.
fn squashed_module(token: &str) -> String {
    squash(short(token).rsplit_once(':').map_or("", |(module, _)| module))
}

/// A module that abbreviates the written one is never more than [`FAR`] from it.
fn module_distance(written: &str, candidate: &str) -> usize {
    let distance = strsim::osa_distance(written, candidate);

    let mut written_letters = written.chars();
    let is_abbreviation = name(candidate).chars().all(|letter| written_letters.any(|other| other == letter));
    if is_abbreviation { distance.min(FAR) } else { distance }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shortens_only_what_the_engine_lengthens() {
        assert_eq!(short("aws:s3/bucket:Bucket"), "aws:s3:Bucket");
        assert_eq!(short("random:index/randomPet:RandomPet"), "random:RandomPet");
        assert_eq!(short("kubernetes:apps/v1:Deployment"), "kubernetes:apps/v1:Deployment");
        assert_eq!(in_style_of("random:index/randomPet:RandomPet", "random:index:Pet"), "random:index:RandomPet");
    }
}
