//! Plants one fault at a time in real programs, and demands an error on its line.

use std::collections::BTreeMap;
use std::path::Path;

use crate::analysis::{Derivation, Inputs, NoOtherStacks, Probe, Scenario, SentPart, Sink, SinkKind, Value};
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Policy, Severity};
use crate::driver::check::Checked;
use crate::files::{Disk, Files, Overlay};
use crate::program::{Project, Reference};
use crate::schema::{Choice, MemberKind, Property, Type};
use crate::store::Resolver;
use crate::syntax::edit::{self, Edit};
use crate::testing::inputs::{check_alone, real_programs};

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
    let (manifests, schemas) = real_programs();
    let mut random = fastrand::Rng::with_seed(80);
    let mut planted = BTreeMap::<_, usize>::new();
    let mut missed = Vec::new();
    for manifest in manifests {
        let Some(sound) = load(&manifest, &schemas, &Disk).filter(is_fully_checked) else { continue };
        let mut by_kind = BTreeMap::<_, Vec<_>>::new();
        for mutation in mutations(&sound, &schemas) {
            by_kind.entry(mutation.kind).or_default().push(mutation);
        }

        for mutation in by_kind.into_values().flat_map(|all| random.choose_multiple(all, PER_KIND)) {
            *planted.entry(mutation.kind).or_default() += 1;
            missed.extend(miss(&mutation, &sound.project, &schemas));
        }
    }

    println!("{} planted: {planted:?}", planted.values().sum::<usize>());
    assert!(planted.len() == 12 && planted.values().all(|&count| count > 20), "{planted:?}");
    assert!(missed.is_empty(), "{missed:#?}");
}

fn load(manifest: &Path, schemas: &Resolver, files: &dyn Files) -> Option<Checked> {
    check_alone(manifest, files, schemas, &Policy::default())
}

/// Describes the fault, if nothing is reported on its line.
fn miss(mutation: &Mutation, project: &Project, schemas: &Resolver) -> Option<String> {
    let Mutation { kind, edit, line_of } = mutation;
    let source = project.sources.get(edit.span.file);
    let text = edit::apply(&source.text, [edit]).unwrap().into_bytes().into();
    let files = Overlay { base: &Disk, texts: [(source.path.clone(), text)].into_iter().collect() };
    let line = source.position(line_of.start).line;

    // With no stack at hand, a name that is near none may be a stack's key, and is only a warning.
    let least = if *kind == "misspelt reference" { Severity::Warning } else { Severity::Error };
    let is_it = |each: &Diagnostic| {
        each.finding.severity >= least && each.source().position(each.finding.span.start).line == line
    };
    if load(&project.manifest, schemas, &files).unwrap().verdict.diagnostics.iter().any(is_it) {
        return None;
    }
    Some(format!("{}:{line}: {kind}: {:?}", source.path.display(), edit.text))
}

fn is_fully_checked(checked: &Checked) -> bool {
    let sinks = || checked.analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks);
    checked.analysis.unchecked() == 0
        && checked.verdict.diagnostics.iter().all(|each| each.finding.severity != Severity::Error)
        && sinks().filter_map(Sink::binding).all(|binding| !matches!(binding.choice, Choice::StandIn(_)))
}

fn mutations(checked: &Checked, schemas: &Resolver) -> Vec<Mutation> {
    let mut planter = Planter { project: &checked.project, all: Vec::new() };
    let inputs = Inputs {
        project: &checked.project,
        schemas,
        files: &Disk,
        others: &NoOtherStacks,
        stacks: &[],
        scenario: &Scenario::default(),
        withheld: &[],
    };

    for outcome in checked.analysis.outcomes().filter(|outcome| outcome.run.stack == checked.stacks.first().copied()) {
        for reference in &outcome.declaration.references {
            let root = Probe::new(inputs, &checked.analysis.catalog, outcome.run).read(&reference.root.text, &[]);
            planter.in_reference(reference, &root.value);
        }
        let is_read = outcome.declaration.resource().is_some_and(|resource| resource.is_read());
        for sink in &outcome.evaluated.sinks {
            planter.in_sink(sink);
            if !is_read {
                planter.remove_required(sink);
            }
        }
    }
    planter.all
}

struct Planter<'a> {
    project: &'a Project,
    all: Vec<Mutation>,
}

impl Planter<'_> {
    fn in_reference(&mut self, reference: &Reference, root: &Value) {
        // A key of another namespace, or a field of config, could be anything that a stack says.
        if !reference.root.text.contains(':') {
            self.misspell("misspelt reference", reference.root.span);
        }

        let is_output = root.read_from().is_some_and(|attribute| attribute.resource().is_some());
        if matches!(root.static_type(), Type::Resource(_) | Type::Object(_))
            && !is_output
            && let Some(segment) = reference.path.first().filter(|segment| segment.accessor.name().is_some())
        {
            self.misspell("misspelt attribute", segment.span);
            self.miscase("miscased attribute", segment.span);
        }
    }

    fn in_sink(&mut self, sink: &Sink) {
        let Some(subject) = &sink.subject else { return };
        if !subject.token.text.starts_with("pulumi:providers:") {
            self.misspell("misspelt token", subject.token.span);
        }

        let [misspelt, miscased, mistyped] = match subject.kind {
            MemberKind::Function => ["misspelt argument", "miscased argument", "mistyped argument"],
            MemberKind::Resource => ["misspelt input", "miscased input", "mistyped input"],
        };
        for (part, key) in written_properties(sink) {
            self.misspell(misspelt, key);
            self.miscase(miscased, key);
            if let Some(wrong) = wrong_value(part) {
                self.replace(mistyped, part.value.span, wrong.into());
            }
        }
    }

    fn remove_required(&mut self, sink: &Sink) {
        let kind = if matches!(sink.kind, SinkKind::Invoke(_)) { "missing argument" } else { "missing input" };
        for (part, key) in written_properties(sink) {
            let is_needed =
                |property: &Property| property.is_required && !property.has_default && property.constant.is_none();
            // The first key of a list's item is where its finding would be.
            let holder = &sink.parts[part.parent.unwrap_or_default()];
            let is_removable = holder.value.fields().len() > 1 && holder.site != key;

            let steps = self.project.sources.get(key.file).steps_to(key);
            if part.property.as_deref().is_some_and(is_needed)
                && is_removable
                && let Some(entry) = steps.last().filter(|step| !step.is_flow())
            {
                self.all.push(Mutation { kind, edit: Edit::new(entry.span(), ""), line_of: holder.site });
            }
        }
    }

    fn misspell(&mut self, kind: &'static str, span: Span) {
        self.replace(kind, span, format!("{}q", self.project.sources.text(span)));
    }

    fn miscase(&mut self, kind: &'static str, span: Span) {
        let mut letters = self.project.sources.text(span).chars();
        let first = letters.next().map(flip_case);
        self.replace(kind, span, first.into_iter().chain(letters).collect());
    }

    fn replace(&mut self, kind: &'static str, span: Span, text: String) {
        self.all.push(Mutation { kind, edit: Edit::new(span, text), line_of: span });
    }
}

/// The parts that the schema describes and that are written in place, each with its key.
fn written_properties(sink: &Sink) -> impl Iterator<Item = (&SentPart, Span)> {
    let described = sink.parts.iter().filter(|part| !part.is_carried && part.property.is_some());
    described.filter_map(|part| Some((part, part.key?)))
}

fn flip_case(letter: char) -> char {
    if letter.is_ascii_lowercase() { letter.to_ascii_uppercase() } else { letter.to_ascii_lowercase() }
}

fn wrong_value(part: &SentPart) -> Option<&'static str> {
    let value = &part.value;
    let is_written_out = value.derivation == Derivation::Literal && !value.has_travelled() && !value.is_null();
    let is_beside_key = value.span == part.site && part.key.is_none_or(|key| part.site.start <= key.end + 4);
    if !is_written_out || !is_beside_key {
        return None;
    }
    match part.expected {
        Type::String | Type::Enum(_) => Some("[wrong]"),
        Type::Bool | Type::Integer | Type::Number => Some("wrong"),
        _ => None,
    }
}
