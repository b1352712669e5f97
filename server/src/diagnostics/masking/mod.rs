//! Which places no output may show. This is decided before any rule runs, and whichever rules are on.
//!
//! `written` goes by the tree, `lines` by the bare text, and `sent` by what schemas say of where a value goes.
//! `sources` follows the references in what those have found.

mod encrypted;
mod lines;
mod redactor;
mod sent;
mod sources;
mod written;

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use foldhash::{HashMap, HashSet};

use crate::analysis::{self, Analysis, Inputs, Purpose};
use crate::base::{FileId, NameIndex, Span, Text, names};
use crate::knowledge::credentials::find_by_shape;
use crate::program::{Project, Target, Template, bare_key};
use crate::syntax::Node;

pub use redactor::Redactor;

/// Evaluates a project so that whatever is made from a secret in clear is withheld, and says where those stand.
/// `known` is what another version of the project treats as secret.
pub fn analyze(inputs: Inputs, known: &KnownSecrets) -> (Analysis, Redactor) {
    let project = inputs.project;
    let mut places = Places::new(project, known);
    for (_, source) in project.sources.iter().filter(|(_, source)| !source.is_sound()) {
        places.known.keys.extend(lines::keys_marked_secret(&source.text));
    }
    for (file, source) in project.sources.iter() {
        for credential in find_by_shape(&source.text) {
            places.hide(Span::new(file, credential.range));
        }
        written::find(&mut places, file, source);
        lines::find(&mut places, file, source, &HashSet::default());
    }
    for stack in project.stacks.iter().filter(|stack| stack.environment.is_some()) {
        written::find_in_environment(&mut places, stack);
    }

    if inputs.scenario.purpose == Purpose::Compared {
        encrypted::find(&mut places);
    }

    sources::find(&mut places);

    let by_text = places.values();
    let mut analysis = analysis::analyze(Inputs { withheld: &by_text, ..inputs });

    // Only a schema tells of the rest, and most projects have none of those.
    sent::find(&mut places, inputs, &analysis);
    for turn in analysis.later_turns(Inputs { withheld: &by_text, ..inputs }) {
        sent::find(&mut places, inputs, &turn);
    }
    sources::find(&mut places);
    let all = places.values();
    if all != by_text {
        drop(analysis);
        analysis = analysis::analyze(Inputs { withheld: &all, ..inputs });
    }
    (analysis, Redactor::new(places, all))
}

/// What one version of a project treats as secret, for masking another that is shown beside it.
#[derive(Clone, Default, PartialEq)]
pub struct KnownSecrets {
    /// Config keys, without their namespace.
    keys: HashSet<Text>,
    texts: HashSet<Text>,
    /// The places of `secure:` values: the stack, the key and the steps into it, a line each.
    encrypted: HashSet<String>,
}

impl KnownSecrets {
    /// With those of the stacks that the project refers to.
    pub fn and_those_referred_to(&self, analysis: &Analysis) -> Self {
        let mut all = self.clone();
        let mut seen = HashSet::default();
        for reference in analysis.outcomes_with_uses().iter().flat_map(|outcome| outcome.evaluated.stack_references()) {
            if let Some(stack) = reference.exports().filter(|stack| seen.insert(Arc::as_ptr(stack))) {
                all.texts.extend(stack.secret_texts.iter().cloned());
            }
        }
        all
    }

    pub fn into_texts(self) -> Vec<Text> {
        self.texts.into_iter().collect()
    }

    pub fn of_texts<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        Self { texts: texts.into_iter().cloned().collect(), ..Self::default() }
    }

    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.texts.iter()
    }

    /// Whether a value of a saved plan is one of these secrets, or holds one, in clear or in Base64.
    pub fn is_in(&self, text: &str) -> bool {
        let decoded = BASE64_STANDARD.decode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        self.is_written_in(text) || decoded.is_some_and(|decoded| self.is_written_in(&decoded))
    }

    fn is_written_in(&self, text: &str) -> bool {
        self.texts.contains(text)
            || self.texts.iter().any(|secret| secret.len() >= SHORTEST_SOUGHT && text.contains(&**secret))
    }
}

/// A shorter secret is hidden only where it is written: as text it would match by chance.
const SHORTEST_SOUGHT: usize = 6;

/// The secret places that have been found so far.
struct Places<'a> {
    project: &'a Project,
    known: KnownSecrets,
    stack_files: HashSet<FileId>,
    /// Text that is not shown.
    hidden: Vec<Span>,
    /// The spans of values that are secret, besides those that hold hidden text.
    values: Vec<Span>,
    /// Secrets that messages would take for names.
    names: Vec<Text>,
    /// The references that may be shown inside a secret. Sorted.
    references: Vec<Span>,
    /// Those that do stand in one, and have yet to be followed.
    leads: Vec<Span>,
    /// The anchors that have been hidden for an alias in a secret place.
    anchors: HashSet<(FileId, Text)>,
    /// The names of each template in which a secret holds a stray reference.
    declared: HashMap<*const Template, NameIndex<&'a Text>>,
}

impl<'a> Places<'a> {
    fn new(project: &'a Project, known: &KnownSecrets) -> Self {
        let mut known = known.clone();
        let configured_inputs =
            project.component_inputs().filter(|(input, _)| input.stack_keys().any(|name| may_be_set(project, name)));
        for (declaration, key) in
            project.program.iter().flat_map(|program| program.config_keys()).chain(configured_inputs)
        {
            if key.is_secret {
                known.keys.extend(declaration.stack_keys().map(|name| bare_key(name).into()));
            }
        }

        let mut references: Vec<Span> =
            project.templates().flat_map(|template| template.references()).map(|reference| reference.span).collect();
        references.sort_unstable();
        Self {
            project,
            known,
            stack_files: project.stacks.iter().map(|stack| stack.file).collect(),
            hidden: Vec::new(),
            values: Vec::new(),
            names: Vec::new(),
            references,
            leads: Vec::new(),
            anchors: HashSet::default(),
            declared: HashMap::default(),
        }
    }

    /// Hides what is written out at `span`. A reference in it is only a name.
    fn hide(&mut self, span: Span) {
        let first =
            self.references.partition_point(|reference| (reference.file, reference.end) <= (span.file, span.start));
        let inside: Vec<Span> =
            self.references[first..].iter().copied().take_while(|each| each.overlaps(span)).collect();

        let mut start = span.start;
        for reference in inside {
            if let Some(name) = self.accidental_reference(reference) {
                self.names.push(name);
                continue;
            }
            self.hide_text(Span { start, end: reference.start.max(start), ..span });
            self.leads.push(reference);
            start = reference.end;
        }
        self.hide_text(Span { start: start.min(span.end), ..span });
    }

    fn hide_text(&mut self, span: Span) {
        let is_only_quotes = self.project.sources.text(span).trim_matches([' ', '"', '\'', '\\']).is_empty();
        if !is_only_quotes {
            self.hidden.push(span);
        }
    }

    /// A password may hold `${...}` by chance. Then it names nothing, nor anything near.
    fn accidental_reference(&mut self, span: Span) -> Option<Text> {
        let (template, reference) = sources::reference_at(self.project, span)?;
        let Target::Outside(key) = template.resolve(&reference.root.text) else { return None };

        let is_stored = self.project.stacks.iter().any(|stack| stack.get(&key).is_some());
        let declared = self.declared.entry(template).or_insert_with(|| template.names.keys().collect());
        if reference.is_whole || is_stored || declared.nearest(&key).is_some() {
            None
        } else {
            Some(reference.root.text.clone())
        }
    }

    /// Whether a key of a stack file is a secret one, or a slip for one.
    fn is_secret_key(&self, key: &str) -> bool {
        /// Among more secret keys than this, any undeclared key is taken for a slip: an index might miss one.
        const MOST_COMPARED: usize = 500;

        let name = bare_key(key);
        let secret_keys = &self.known.keys;
        let may_be_slip = || {
            secret_keys.len() > MOST_COMPARED || names::nearest(name, secret_keys.iter().map(|key| &**key)).is_some()
        };
        let is_declared = || self.project.program.as_ref().is_some_and(|program| program.declaration(name).is_some());
        secret_keys.contains(name) || (!is_declared() && may_be_slip())
    }

    fn is_stack_file(&self, file: FileId) -> bool {
        self.stack_files.contains(&file)
    }

    /// The spans of all values that are secret. Sorted.
    fn values(&self) -> Vec<Span> {
        let holders = self.hidden.iter().filter_map(|&span| scalar_at(self.project, span)).map(|node| node.span);
        let mut values: Vec<Span> = holders.chain(self.values.iter().copied()).collect();
        values.sort_unstable();
        values.dedup();
        values
    }
}

/// Whether a stack or the project file may give a key a value, which a component's input of that name then reads.
fn may_be_set(project: &Project, name: &str) -> bool {
    let declared = project.program.as_ref().and_then(|program| program.declaration(name)?.config());
    declared.is_some_and(|key| key.supplied.is_some())
        || project.stacks.iter().any(|stack| stack.is_partial || stack.get(name).is_some())
}

/// The scalar value in which `span` starts.
fn scalar_at(project: &Project, span: Span) -> Option<&Node> {
    let start = Span { end: span.start, ..span };
    let node = project.sources.get(span.file).steps_to(start).last()?.node();
    if node.scalar().is_some() && node.span.contains(start) { Some(node) } else { None }
}
