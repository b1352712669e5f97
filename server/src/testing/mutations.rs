//! Plants one fault at a time in real programs, and demands an error on its line.

use std::collections::BTreeMap;
use std::path::Path;

use crate::analysis::{Derivation, Provenance, SentPart, Sink};
use crate::base::Span;
use crate::diagnostics::{Policy, Severity};
use crate::driver::check::{Checked, check};
use crate::files::{Disk, Overlay};
use crate::schema::{Choice, MemberKind, Type};
use crate::store::{Resolver, Scope, Store, StoreOptions};
use crate::syntax::edit::{self, Edit};
use crate::{program, workspace};

/// The most faults of one kind that are planted in one program.
const PER_KIND: usize = 3;

struct Mutation {
    kind: &'static str,
    edit: Edit,
    /// Where the finding must start.
    line_of: Span,
}

#[test]
#[ignore = "needs the real programs and schemas in ../shared"]
fn every_planted_fault_is_reported_on_its_line() {
    let shared = crate::files::normalize(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared"));
    assert!(shared.exists(), "../shared is absent");
    let folders = vec![shared.join("schemas"), shared.join("schemas/conformance")];
    let schemas =
        Resolver::new(Store::new(StoreOptions { folders, offline: true, run_plugins: false }, None), Scope::default());
    let (mut random, mut planted, mut missed) = (fastrand::Rng::with_seed(80), BTreeMap::<_, usize>::new(), Vec::new());
    let mut manifests = workspace::manifests_below(&shared.join("programs"), &mut Vec::new());
    manifests.sort();
    for manifest in manifests {
        let load = |files: &dyn crate::files::Files| {
            Some(check(program::load(&manifest, files, None)?, &schemas, files, &Policy::default()))
        };
        let Some(sound) = load(&Disk).filter(is_fully_checked) else { continue };
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        mutations(&sound, &schemas)
            .into_iter()
            .for_each(|mutation| by_kind.entry(mutation.kind).or_default().push(mutation));
        for Mutation { kind, edit, line_of } in
            by_kind.into_values().flat_map(|all| random.choose_multiple(all, PER_KIND))
        {
            let source = sound.project.sources.get(edit.span.file);
            let texts =
                [(source.path.clone(), edit::apply(&source.text, [&edit]).into_bytes().into())].into_iter().collect();
            let line = source.position(line_of.start).line;
            // With no stack at hand, a name that is near none may be a stack's key, and is only a warning.
            let least = if kind == "misspelt reference" { Severity::Warning } else { Severity::Error };
            let is_it = |each: &crate::diagnostics::Diagnostic| {
                each.finding.severity >= least && each.source().position(each.finding.span.start).line == line
            };
            *planted.entry(kind).or_default() += 1;
            if !load(&Overlay { base: &Disk, texts }).unwrap().verdict.diagnostics.iter().any(is_it) {
                missed.push(format!("{}:{line}: {kind}: {:?}", source.path.display(), edit.text));
            }
        }
    }
    println!("{} planted: {planted:?}", planted.values().sum::<usize>());
    assert!(planted.len() == 12 && planted.values().all(|&count| count > 20), "{planted:?}");
    assert!(missed.is_empty(), "{missed:#?}");
}

fn is_fully_checked(checked: &Checked) -> bool {
    let sinks = || checked.analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks);
    checked.analysis.unchecked() == 0
        && checked.verdict.diagnostics.iter().all(|each| each.finding.severity != Severity::Error)
        && sinks().filter_map(Sink::binding).all(|binding| !matches!(binding.choice, Choice::StandIn(_)))
}

fn mutations(checked: &Checked, schemas: &Resolver) -> Vec<Mutation> {
    let text = |span| checked.project.sources.text(span);
    let replace = |kind, span, new: String| Mutation { kind, edit: Edit::new(span, new), line_of: span };
    let misspelt = |kind, span| replace(kind, span, format!("{}q", text(span)));
    let miscased = |kind, span| {
        replace(
            kind,
            span,
            text(span).chars().enumerate().map(|(at, found)| if at == 0 { flip_case(found) } else { found }).collect(),
        )
    };
    let mut all = Vec::new();
    for outcome in checked.analysis.outcomes().filter(|outcome| outcome.run.stack == checked.stacks.first().copied()) {
        let inputs = crate::analysis::Inputs {
            project: &checked.project,
            schemas,
            files: &Disk,
            stacks: &[],
            scenario: &Default::default(),
        };
        for reference in &outcome.declaration.references {
            // A key of another namespace, or a field of config, could be anything that a stack says.
            all.extend(
                (!reference.root.text.contains(':')).then(|| misspelt("misspelt reference", reference.root.span)),
            );
            let root = crate::analysis::Probe::new(inputs, &checked.analysis.catalog, outcome.run)
                .read(&reference.root.text, &[])
                .value;
            let has_fields = matches!(root.static_type(), Type::Resource(_) | Type::Object(_))
                && root.provenance() != Provenance::Resource;
            if let Some(segment) =
                reference.path.first().filter(|segment| has_fields && segment.accessor.name().is_some())
            {
                all.extend([
                    misspelt("misspelt attribute", segment.span),
                    miscased("miscased attribute", segment.span),
                ]);
            }
        }
        for (sink, subject) in outcome.evaluated.sinks.iter().filter_map(|sink| Some((sink, sink.subject.as_ref()?))) {
            all.extend(
                (!subject.token.text.starts_with("pulumi:providers:"))
                    .then(|| misspelt("misspelt token", subject.token.span)),
            );
            let kinds = match subject.kind {
                MemberKind::Function => {
                    ["misspelt argument", "miscased argument", "mistyped argument", "missing argument"]
                }
                MemberKind::Resource => ["misspelt input", "miscased input", "mistyped input", "missing input"],
            };
            for (part, key) in sink
                .parts
                .iter()
                .filter(|part| !part.is_carried && part.property.is_some())
                .filter_map(|part| Some((part, part.key?)))
            {
                all.extend([misspelt(kinds[0], key), miscased(kinds[1], key)]);
                all.extend(wrong_value(part).map(|wrong| replace(kinds[2], part.value.span, wrong.into())));
                let holder = &sink.parts[part.parent.unwrap_or_default()];
                let is_needed = part.property.as_ref().is_some_and(|property| {
                    property.is_required && !property.has_default && property.constant.is_none()
                });
                let source = checked.project.sources.get(key.file);
                let entry = source.steps_to(key).last().filter(|step| !step.is_flow()).map(|step| step.span());
                // The first key of a list's item is where its finding would be.
                let is_removable = holder.value.fields().len() > 1
                    && holder.site != key
                    && outcome.declaration.resource().is_none_or(|resource| !resource.is_read());
                all.extend(entry.filter(|_| is_needed && is_removable).map(|entry| Mutation {
                    kind: kinds[3],
                    edit: Edit::new(entry, ""),
                    line_of: holder.site,
                }));
            }
        }
    }
    all
}

fn flip_case(letter: char) -> char {
    if letter.is_ascii_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}

fn wrong_value(part: &SentPart) -> Option<&'static str> {
    match part.expected {
        _ if part.value.derivation != Derivation::Literal
            || part.value.span != part.site
            || part.value.is_null()
            || part.value.has_travelled()
            || part.key.is_some_and(|key| part.site.start > key.end + 4) =>
        {
            None
        }
        Type::String | Type::Enum(_) => Some("[wrong]"),
        Type::Bool | Type::Integer | Type::Number => Some("wrong"),
        _ => None,
    }
}
