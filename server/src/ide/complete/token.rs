//! Completion of packages, and of resource and function tokens.

use std::sync::Arc;

use super::{Completer, Completions, Item, ItemKind};
use crate::ide::hover::Docs;
use crate::schema::{Member, MemberKind, Package, token};

/// More than a list can show. The editor asks again at each keystroke.
const MOST: usize = 80;

/// `prefix` is `fn::` for the short form of an invoke.
pub fn complete(request: &Completer, kind: MemberKind, prefix: &str) -> Completions {
    let (walker, typed) = (request.walker, &request.cursor.typed[prefix.len()..]);
    let in_use = walker.packages_in_use();
    let mut names = [in_use.clone(), walker.view.schemas.names_at_hand(), vec!["pulumi".into()]].concat();
    names.sort();
    names.dedup();
    let named = typed.split_once(':').map(|(name, _)| name.to_owned()).filter(|name| names.contains(name));
    let searched = match &named {
        Some(name) => std::slice::from_ref(name),
        None if typed.is_empty() => &in_use[..],
        None => &names[..],
    };
    let packages: Vec<Arc<Package>> =
        searched.iter().filter_map(|name| walker.binding(name).package().cloned()).collect();
    let providers: Vec<String> = names
        .iter()
        .filter(|name| kind == MemberKind::Resource && *name != "pulumi")
        .map(|name| format!("pulumi:providers:{name}"))
        .collect();
    let tokens =
        packages.iter().flat_map(|package| package.short_tokens(kind).iter().map(move |short| (short, Some(package))));
    let ranked = |(short, package): (_, Option<_>)| {
        let is_foreign = !in_use.iter().any(|name| name == crate::schema::request::package_of(short));
        Some(((score(typed, short)?, is_foreign, short.len(), short), package))
    };
    let mut found: Vec<_> = tokens
        .chain(providers.iter().map(|provider| (provider, None)))
        .map(|(short, package)| (short.as_str(), package))
        .filter_map(ranked)
        .collect();
    if found.len() > MOST {
        found.select_nth_unstable_by_key(MOST, |(rank, _)| *rank);
        found.truncate(MOST);
    }
    found.sort_by_key(|(rank, _)| *rank);

    let package_item =
        |name: &String| Item { detail: "package".into(), ..Item::new(format!("{prefix}{name}:"), ItemKind::Package) };
    let mut items: Vec<Item> =
        names.iter().filter(|name| !typed.contains(':') && name.starts_with(typed)).map(package_item).collect();
    items.extend(found.into_iter().map(|((.., short), package)| {
        let item = Item::new(
            format!("{prefix}{short}"),
            if kind == MemberKind::Function { ItemKind::Function } else { ItemKind::Resource },
        );
        let member = package.and_then(|package| Some((package.member(short, kind).found()?, package)));
        let item = match member {
            Some((member, package)) => Item {
                detail: package.title(),
                is_deprecated: member.deprecation.is_some(),
                snippet: snippet(request, &item.label, &member, !prefix.is_empty()),
                docs: Some(Docs::Member(member, package.title())),
                ..item
            },
            None => item,
        };
        if prefix.is_empty() { item } else { request.key(item, true) }
    }));
    Completions { chosen_for: Some(request.cursor.typed.clone()), ..request.offer(items) }
}

/// How well a candidate answers what was typed; less is better.
pub fn score(typed: &str, candidate: &str) -> Option<u8> {
    let mut letters = candidate.bytes();
    typed.bytes().all(|wanted| letters.any(|letter| letter.eq_ignore_ascii_case(&wanted))).then_some(())?;
    let starts_with = |text: &[u8], start: &str| {
        text.get(..start.len()).is_some_and(|first| first.eq_ignore_ascii_case(start.as_bytes()))
    };
    let (name, wanted) = (token::name(candidate).as_bytes(), token::name(typed));
    let bare = name.strip_prefix(b"get").filter(|_| !starts_with(name, wanted)).unwrap_or(name);
    let is_in_module = starts_with(candidate.as_bytes(), &typed[..typed.len() - wanted.len()]);
    let closeness = match () {
        () if bare.eq_ignore_ascii_case(wanted.as_bytes()) => 0,
        () if starts_with(candidate.as_bytes(), typed) || starts_with(bare, wanted) => 1,
        () if (0..name.len()).any(|start| starts_with(&name[start..], wanted)) => 2,
        () => 3,
    };
    Some(2 * closeness + u8::from(!is_in_module))
}

/// The token with its required inputs below it, unless the program has some already.
fn snippet(request: &Completer, label: &str, member: &Member, is_short: bool) -> Option<String> {
    let section = if member.kind == MemberKind::Function { "arguments" } else { "properties" };
    let has_room = !request.in_flow
        && !request.cursor.is_quoted
        && !request.cursor.has_colon
        && [section, "get"].iter().all(|key| request.holder.entry(key).is_none());
    let required = member.inputs.properties.iter().filter(|property| property.is_required && has_room);
    let escape = |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
    let source = request.walker.view.source(request.cursor.word.file);
    // The cursor's line may start with the dashes of lists, which the editor does not count as indentation.
    let line = &source.text[source.line_at(request.cursor.word.start)];
    let base =
        " ".repeat(line.trim_start().len() - line.trim_start_matches([' ', '-']).len().min(line.trim_start().len()));
    let indent = " ".repeat(source.indent_width());
    let fields: String = (1..)
        .zip(required)
        .map(|(stop, property)| format!("\n{base}{indent}{}: ${stop}", escape(&property.name)))
        .collect();
    let head = if is_short { ":".to_owned() } else { format!("\n{base}{section}:") };
    (!fields.is_empty()).then(|| format!("{}{head}{fields}", escape(label)))
}
