//! The types, inputs and options that a house rule names. With a slip in one it would pass everything in silence.

use std::collections::BTreeSet;
use std::sync::Arc;

use semver::Version;

use super::inputs::InputSearch;
use crate::base::names::{is_slip, nearest, squash};
use crate::diagnostics::house::{HouseRule, Pattern};
use crate::diagnostics::{Finding, Severity};
use crate::program::language::RESOURCE_OPTIONS;
use crate::rules::invalid_house_rule_finding;
use crate::schema::{MemberKind, Package, Schemas, Type, token};
use crate::syntax::json_schema::{Keyword, UserSchema};
use crate::syntax::validation::Violation;

/// How many majors before the newest at hand may be what a rule is written for.
const OLDER_MAJORS: u64 = 8;

pub(super) fn unknown_options(schema: &UserSchema) -> Vec<Violation> {
    let names = schema.keywords_in_place(UserSchema::ROOT).into_iter().flat_map(Keyword::names);
    let unknown = names.filter(|name| !RESOURCE_OPTIONS.has_exactly(&name.text));
    let violations = unknown.map(|name| {
        let near = nearest(&name.text, RESOURCE_OPTIONS.names());
        Violation::new(name.span, format!("a resource has no option `{}`", name.text)).suggesting(near)
    });
    violations.collect()
}

/// What the schemas at hand say against a rule. It may serve projects on several majors, so any of them will do.
pub fn against_schemas(rule: &HouseRule, schemas: &dyn Schemas) -> Vec<Finding> {
    let mut findings: Vec<Finding> = rule.types.iter().filter_map(|pattern| unknown_type(pattern, schemas)).collect();
    if findings.is_empty() {
        findings.extend(unknown_inputs(rule, schemas).into_iter().flatten());
    }
    findings
}

fn unknown_type(pattern: &Pattern, schemas: &dyn Schemas) -> Option<Finding> {
    let written = &*pattern.text;
    if let Some(right) = with_providers_mended(written) {
        let violation = Violation::new(pattern.span, format!("`{written}` matches no resource type"));
        return Some(invalid_house_rule_finding(violation.suggesting(Some(&right))));
    }
    let name = package_name(pattern)?;
    let Some(newest) = schemas.at_hand(name, None) else {
        let right = with_package_mended(pattern, schemas)?;
        let violation = Violation::new(pattern.span, format!("there is no package `{name}` at hand"));
        return Some(invalid_house_rule_finding(violation.suggesting(Some(&right))));
    };
    let may_match =
        |package: Arc<Package>| matching(pattern, &package).next().is_some() || package.index.has_damaged_page();
    if majors(&newest, name, schemas).any(may_match) {
        return None;
    }

    let near = if pattern.is_exact() { near_token(written, &newest) } else { near_module(written, &newest) };
    let violation = Violation::new(pattern.span, format!("`{written}` matches no resource type of {}", newest.title()));
    let mut finding = invalid_house_rule_finding(violation.suggesting(near.as_deref()));
    // With nothing near, it may be of a version that is not at hand.
    if near.is_none() {
        finding.level(Severity::Note);
    }
    Some(finding)
}

/// For a pattern such as `pulumi:provider:aws`.
fn with_providers_mended(written: &str) -> Option<String> {
    let (module, package) = written.strip_prefix("pulumi:")?.split_once(':')?;
    let is_meant = module != "providers" && !module.contains('*') && is_slip(module, "providers");
    is_meant.then(|| format!("pulumi:providers:{package}"))
}

/// `None` if the pattern spans packages, or is for the engine's own types.
fn package_name(pattern: &Pattern) -> Option<&str> {
    let (name, _) = pattern.text.split_once(':')?;
    if name.contains('*') || name == "pulumi" { None } else { Some(name) }
}

/// `newest`, and then the other majors at hand, which are opened only if they are needed.
fn majors<'a>(
    newest: &Arc<Package>,
    name: &'a str,
    schemas: &'a dyn Schemas,
) -> impl Iterator<Item = Arc<Package>> + use<'a> {
    let own = newest.version.as_ref().map_or(0, |version| version.major);
    let others = (own.saturating_sub(OLDER_MAJORS)..=own.saturating_add(1)).rev().filter(move |&major| major != own);
    let others = others.filter_map(move |major| schemas.at_hand(name, Some(&Version::new(major, 0, 0))));
    std::iter::once(newest.clone()).chain(others)
}

fn matching<'a>(pattern: &'a Pattern, package: &'a Package) -> impl Iterator<Item = &'a str> {
    // Most tokens are ruled out by a word that they lack, which is far cheaper than trying their spellings.
    let words = needed_words(pattern);
    package.tokens(MemberKind::Resource).filter(move |token| {
        let lower = token.to_ascii_lowercase();
        words.iter().all(|word| lower.contains(word)) && pattern.matches_token(token)
    })
}

/// In lower case, the words that every token which matches has. A spelling adds no word but `index`.
fn needed_words(pattern: &Pattern) -> Vec<String> {
    let words = pattern.text.split(|found: char| !found.is_ascii_alphanumeric()).map(str::to_ascii_lowercase);
    words.filter(|word| !"index".contains(word)).collect()
}

fn near_token(written: &str, package: &Package) -> Option<String> {
    let near = token::nearest(written, package.tokens(MemberKind::Resource))?;
    let (own_name, near_name) = (token::name(written), token::name(near));
    let is_meant = if own_name == near_name {
        // An API version may be one that this schema has dropped, or leaves out.
        !token::short(written).contains("/v")
    } else {
        is_slip(own_name, near_name)
    };
    is_meant.then(|| token::in_style_of(near, written))
}

/// For a pattern such as `aws:rsd:*`.
fn near_module(written: &str, package: &Package) -> Option<String> {
    let [name, module, rest] = written.split(':').collect::<Vec<_>>()[..] else { return None };
    let tokens = package.short_tokens(MemberKind::Resource);
    let modules: BTreeSet<&str> =
        tokens.iter().filter_map(|token| Some(token.split_once(':')?.1.split_once(':')?.0)).collect();
    if module.contains(['*', '/']) || modules.contains(module) {
        return None;
    }
    let near = modules.iter().find(|near| is_jumble(module, near) || is_slip(module, near))?;
    Some(format!("{name}:{near}:{rest}"))
}

/// The pattern with a package at hand in place of one that is a slip for it. `awsx` is no slip for `aws`.
fn with_package_mended(pattern: &Pattern, schemas: &dyn Schemas) -> Option<String> {
    const LONG_NAME: usize = 8;

    let (written, rest) = pattern.text.split_once(':')?;
    let is_meant = |name: &String| is_jumble(written, name) || (name.len() >= LONG_NAME && is_slip(written, name));
    let name = schemas.names_at_hand().into_iter().filter(|name| name != written).find(is_meant)?;

    let mended = Pattern::new(&format!("{name}:{rest}").into(), pattern.span)?;
    let package = schemas.at_hand(&name, None)?;
    let is_real = matching(&mended, &package).next().is_some();
    is_real.then(|| mended.text.to_string())
}

/// Whether two names differ only by a letter that is doubled, or by two that have changed places.
fn is_jumble(written: &str, right: &str) -> bool {
    let letters = |name: &str| squash(name).chars().collect::<BTreeSet<_>>();
    letters(written) == letters(right) && strsim::osa_distance(&squash(written), &squash(right)) <= 1
}

/// The names, at any depth, that none of the rule's types has. `None` if some type is not at hand.
fn unknown_inputs(rule: &HouseRule, schemas: &dyn Schemas) -> Option<Vec<Finding>> {
    let mut search = InputSearch::new(rule.inputs.as_ref()?, schemas);
    let mut newest = Vec::new();
    for pattern in &rule.types {
        let name = package_name(pattern)?;
        newest.push((pattern, name, schemas.at_hand(name, None)?));
    }

    // A sound rule is mostly settled by the first types, with no other major opened.
    let others = newest.iter().flat_map(|(pattern, name, package)| {
        majors(package, name, schemas).skip(1).map(move |other| (*pattern, other))
    });
    for (pattern, package) in newest.iter().map(|(pattern, _, package)| (*pattern, package.clone())).chain(others) {
        for token in matching(pattern, &package) {
            let member = package.member(token, MemberKind::Resource).found()?;
            search.look_in(Type::Object(member.inputs.clone()));
            if search.has_found_all() {
                return None;
            }
        }
        if package.index.has_damaged_page() {
            return None;
        }
    }
    Some(search.findings())
}
