//! The spellings of a token: `aws:s3:Bucket` is `aws:s3/bucket:Bucket`.

use crate::base::names::{slips, squash};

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
    let module =
        module.rsplit_once('/').filter(|(_, last)| last.eq_ignore_ascii_case(name)).map_or(module, |(first, _)| first);
    if module == "index" { format!("{package}:{name}") } else { format!("{package}:{module}:{name}") }
}

pub fn name(token: &str) -> &str {
    token.rsplit(':').next().unwrap_or(token)
}

/// Whether two spellings name the same member.
pub fn is_same(left: &str, right: &str) -> bool {
    short(left).eq_ignore_ascii_case(&short(right))
}

/// `token`, spelt as long or as short as `written` is.
pub fn in_style_of(token: &str, written: &str) -> String {
    match short(token) {
        _ if written.split(':').nth(1).is_some_and(|module| module.contains('/')) && short(written) != written => {
            token.to_owned()
        }
        short if written.contains(":index:") && short.matches(':').count() == 1 => short.replacen(':', ":index:", 1),
        short => short,
    }
}

/// The token with the nearest name; among equals, the one with the nearest module.
pub fn nearest<'a>(written: &str, tokens: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let module = |token: &str| squash(short(token).rsplit_once(':').map_or("", |(module, _)| module));
    let (wanted, wanted_module) = (squash(name(written)), module(written));
    let distance = |candidate: &'a str| {
        let slips = slips(&wanted, &squash(name(candidate)))?;
        let module = module(candidate);
        let mut letters = wanted_module.chars();
        let is_abbreviation = module.rsplit(':').next()?.chars().all(|letter| letters.any(|other| other == letter));
        let apart = strsim::osa_distance(&wanted_module, &module).min(if is_abbreviation { 3 } else { usize::MAX });
        // A name that is only near, in a module that is not, is a stranger.
        (slips == 0 || apart <= 2).then_some((2 * slips + apart.min(3), apart, candidate.len(), candidate))
    };
    tokens.filter_map(distance).min().map(|(.., token)| token)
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
