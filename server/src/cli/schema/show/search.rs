//! Finding resources and functions by a word, or by Terraform's name for them. Nothing is downloaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::page;
use crate::base::names::squash;
use crate::base::wording::{self, printable};
use crate::cli::terminal;
use crate::program::Project;
use crate::schema::{Member, MemberKind, Package, Schemas, docs, token};

const MOST_LISTED: usize = 20;

/// Terraform's prefixes that are not the names of Pulumi's packages.
const PREFIXES: [(&str, &str); 2] = [("google", "gcp"), ("azurerm", "azure")];

/// The page of the one member that is meant, else a list. The project's own packages are searched before all others.
pub fn answer(
    query: &str,
    path: &[&str],
    project: &Project,
    local: &[Arc<Package>],
    schemas: &dyn Schemas,
) -> Result<String> {
    let words: Vec<String> = query.split(['_', ' ']).map(squash).filter(|word| !word.is_empty()).collect();
    let mut own = local.to_vec();
    own.extend(used_packages(project, schemas));

    let mut hits = Vec::new();
    if let [prefix, rest @ ..] = &words[..]
        && !rest.is_empty()
        && let Some(package) = package_with_prefix(prefix, &own, schemas)
    {
        hits = in_package(&package, rest);
    }
    if hits.is_empty() {
        hits = find(&own, &words);
    }
    if !hits.iter().any(|hit| hit.rank <= Rank::Name) && hits.iter().all(|hit| hit.is_in(&own)) {
        let others = schemas.names_at_hand().into_iter().filter(|name| own.iter().all(|used| *used.name != **name));
        let others: Vec<_> = others.filter_map(|name| schemas.at_hand(&name, None)).collect();
        hits.extend(find(&others, &words));
    }
    hits.sort_by(|left, right| left.order().cmp(&right.order()));

    let Some(best) = hits.first() else {
        bail!("no schema at hand has anything like `{query}`; `pulint schema fetch NAME` gets a package");
    };
    if !path.is_empty() {
        return drill(&hits, path, schemas);
    }
    let is_clear = hits.get(1).is_none_or(|next| best.rank == Rank::Whole && next.rank != Rank::Whole);
    match best.member().filter(|_| is_clear) {
        Some(member) => page::of_member(&member, path, &best.package, schemas),
        None => Ok(list(&hits)),
    }
}

struct Hit {
    rank: Rank,
    token: String,
    kind: MemberKind,
    package: Arc<Package>,
}

/// The best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    /// The module and the name, with or without the package.
    Whole,
    Name,
    Getter,
    StartOfName,
    Words,
}

impl Hit {
    fn order(&self) -> (Rank, bool, usize, &str) {
        (self.rank, self.kind == MemberKind::Function, self.token.len(), &self.token)
    }

    fn member(&self) -> Option<Arc<Member>> {
        self.package.member(&self.token, self.kind).found()
    }

    fn is_in(&self, packages: &[Arc<Package>]) -> bool {
        packages.iter().any(|package| package.name == self.package.name)
    }
}

/// In the major version that the project uses.
fn used_packages(project: &Project, schemas: &dyn Schemas) -> Vec<Arc<Package>> {
    let mut versions = BTreeMap::new();
    for template in project.templates() {
        for used in template.token_uses().map(|each| template.package_for(each)).filter(|used| used.plugin.is_none()) {
            versions.entry(used.request.name).or_insert(used.request.version);
        }
    }
    versions.iter().filter_map(|(name, version)| schemas.at_hand(name, version.as_ref())).collect()
}

fn package_with_prefix(prefix: &str, own: &[Arc<Package>], schemas: &dyn Schemas) -> Option<Arc<Package>> {
    let name = PREFIXES.iter().find(|(theirs, _)| *theirs == prefix).map_or(prefix, |(_, ours)| ours);
    own.iter().find(|package| *package.name == *name).cloned().or_else(|| schemas.at_hand(name, None))
}

/// Terraform's name may leave out the module, as `aws_instance` does, or have another, as `aws_db_instance` does.
fn in_package(package: &Arc<Package>, words: &[String]) -> Vec<Hit> {
    let packages = std::slice::from_ref(package);
    let with_prefix = [&[squash(&package.name)], words].concat();
    let wanted = with_prefix.concat();
    let mut hits = find(packages, &with_prefix);
    hits.retain(|hit| squash(&hit.token.replace(':', "")) == wanted || squash(token::name(&hit.token)) == wanted);
    if !hits.is_empty() {
        return hits.into_iter().map(|hit| Hit { rank: Rank::Whole, ..hit }).collect();
    }

    let mut hits = find(packages, words);
    if let [_, rest @ ..] = words {
        let is_new = |hit: &Hit| hit.rank == Rank::Name && rank(&hit.token, words).is_none();
        hits.extend(find(packages, rest).into_iter().filter(is_new));
    }
    hits
}

fn find(packages: &[Arc<Package>], words: &[String]) -> Vec<Hit> {
    let mut hits = Vec::new();
    for package in packages {
        for kind in MemberKind::BOTH {
            for token in package.short_tokens(kind) {
                if let Some(rank) = rank(token, words) {
                    hits.push(Hit { rank, token: token.clone(), kind, package: package.clone() });
                }
            }
        }
    }
    hits
}

fn rank(short: &str, words: &[String]) -> Option<Rank> {
    let whole = squash(&short.replace(':', ""));
    if !words.iter().all(|word| whole.contains(word)) {
        return None;
    }

    let wanted = words.concat();
    let name = squash(token::name(short));
    let (_, in_package) = short.split_once(':')?;
    Some(if name == wanted {
        Rank::Name
    } else if whole == wanted || squash(&in_package.replace(':', "")) == wanted {
        Rank::Whole
    } else if name.strip_prefix("get") == Some(&wanted) {
        Rank::Getter
    } else if name.starts_with(&wanted) {
        Rank::StartOfName
    } else {
        Rank::Words
    })
}

/// The field's page in each of the best hits that has it, else why the first does not.
fn drill(hits: &[Hit], path: &[&str], schemas: &dyn Schemas) -> Result<String> {
    let best = hits.iter().take_while(|hit| hit.rank == hits[0].rank).take(MOST_LISTED);
    let pages = best.filter_map(|hit| Some(page::of_member(&*hit.member()?, path, &hit.package, schemas)));
    let (found, missed): (Vec<_>, Vec<_>) = pages.partition(Result::is_ok);
    if found.is_empty() {
        return missed.into_iter().next().unwrap_or_else(|| Ok(list(hits)));
    }
    Ok(found.into_iter().flatten().collect::<Vec<_>>().join("\n"))
}

fn list(hits: &[Hit]) -> String {
    let mut text = String::new();
    for hit in hits.iter().take(MOST_LISTED) {
        let Some(member) = hit.member() else { continue };
        text += &page::heading(&hit.token, member.noun(), &hit.package);
        let summary = member.description.as_deref().map(docs::first_sentence).unwrap_or_default();
        if !summary.is_empty() {
            text += &format!("    {}\n", printable(&summary));
        }
    }
    if hits.len() > MOST_LISTED {
        let rest = wording::count(hits.len() - MOST_LISTED, "other");
        text += &format!("\nAnd {rest}. More words narrow it, as in {}.\n", terminal::bold("s3_bucket_policy"));
    }
    text
}
