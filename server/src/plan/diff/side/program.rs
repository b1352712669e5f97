//! The side of an evaluated program.

use foldhash::HashSet;

use super::contents::ContentsReader;
use super::{Origin, Resource, Side, settings};
use crate::analysis::{
    Attribute, Inputs, Lineage, Read, Run, Secrecy, StringPiece, Supplier, Value, ValueKind, gap_label,
};
use crate::base::Text;
use crate::diagnostics::masking::Redactor;
use crate::plan::diff::node::{Blob, Gap, Node, Piece, Unknown};
use crate::plan::{Plan, PlannedResource, build, markers};
use crate::program::Body;
use crate::program::language::Builtin;

impl Side {
    /// `plan` is that of the same run.
    pub fn of_program(inputs: Inputs, run: Option<&Run>, redactor: &Redactor, plan: &Plan) -> Self {
        let mut side = Self { origin: Origin::Program, stack: plan.stack.clone(), ..Self::default() };
        let Some(run) = run else { return side };
        let mut converter = Converter {
            redactor,
            contents: ContentsReader::new(inputs),
            is_in_secret: false,
            secret_keys: HashSet::default(),
        };

        let resources = build::planned_lineages(run).zip(&plan.resources);
        side.resources = resources.map(|(lineage, planned)| converter.resource(&lineage, planned)).collect();

        for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
            let Some(result) = result else { continue };
            if matches!(declaration.body, Body::Output(_)) {
                side.outputs.insert(declaration.name.to_string(), converter.node(&result.value));
            }
            for sink in &result.sinks {
                let Some((path, function)) = build::call_of(sink, inputs.project) else { continue };
                let call = [("function", Node::text(&function)), ("arguments", converter.node(sink.value()))];
                side.invokes.insert(path, Node::map(call));
            }
        }

        side.settings = Some(settings::of_run(inputs, run, redactor, &converter.secret_keys));
        side.contents = converter.contents.digests();
        side
    }

    /// Gives a plan that is to be saved what a later comparison needs besides its values.
    pub fn complete(&self, plan: &mut Plan) {
        plan.settings = self.settings.as_ref().map(Node::shown);
        plan.contents.clone_from(&self.contents);
    }
}

struct Converter<'a> {
    redactor: &'a Redactor,
    contents: ContentsReader<'a>,
    /// Whether the value that is being converted is a part of a hidden one.
    is_in_secret: bool,
    /// The config keys that hidden values wait for.
    secret_keys: HashSet<Text>,
}

impl Converter<'_> {
    fn resource(&mut self, lineage: &Lineage, planned: &PlannedResource) -> Resource {
        let instance = lineage.instance;
        let handle = &instance.handle;
        let user = handle.key.strip_suffix(&*lineage.declaration.name).and_then(|start| start.strip_suffix('/'));

        Resource {
            component: user.map(str::to_owned),
            inputs: self.inputs(&instance.inputs),
            options: Node::map(instance.applied_options().map(|(name, value)| (name, self.node(value)))),
            read: instance.read.as_ref().map(|id| self.node(id)),
            outputs: instance.mock.as_ref().map(|mock| self.node(mock)).unwrap_or_default(),
            schema: handle.binding.as_ref().and_then(|binding| binding.package().cloned()).zip(handle.member.clone()),
            is_expanded: instance.expansion.is_some(),
            ..Resource::placed_as(planned)
        }
    }

    fn inputs(&mut self, inputs: &Value) -> Node {
        if inputs.is_unknown() {
            return self.node(inputs);
        }
        Node::map(build::set_inputs(inputs).map(|(name, input)| (name, self.node(&input))))
    }

    fn node(&mut self, value: &Value) -> Node {
        let is_encrypted = value.secrecy == Secrecy::Secret;
        if !is_encrypted && !build::is_withheld(value, self.redactor) {
            return self.content(value);
        }

        let was_secret = std::mem::replace(&mut self.is_in_secret, true);
        let content = self.content(value);
        self.is_in_secret = was_secret;
        Node::hidden(is_encrypted, Some(content))
    }

    fn content(&mut self, value: &Value) -> Node {
        match &value.kind {
            ValueKind::Null => Node::Null,
            ValueKind::Bool(_) | ValueKind::Number(_) | ValueKind::String(_) => Node::Scalar(build::scalar(value)),
            ValueKind::List(list) => Node::List(list.items.iter().map(|item| self.node(item)).collect()),
            ValueKind::Object(_) => Node::map(build::set_fields(value).map(|(name, field)| (name, self.node(field)))),
            ValueKind::Resource(handle) => {
                Node::Resource { key: handle.key.to_string(), name: handle.name.to_string() }
            }
            ValueKind::Blob(builtin, argument) => self.blob(*builtin, argument),
            ValueKind::Unknown(unknown) => {
                let pieces = match &unknown.pieces {
                    Some(pieces) => pieces.iter().map(piece).collect(),
                    None => vec![gap(Some(&unknown.awaits), 0)],
                };
                let document = value.document().map(|document| self.node(document));
                let unknown = Unknown { shown: markers::unknown(unknown), pieces, document, recalled: None };
                if self.is_in_secret || value.secrecy == Secrecy::Withheld {
                    self.note_secret_keys(&unknown);
                }
                Node::Unknown(Box::new(unknown))
            }
        }
    }

    fn note_secret_keys(&mut self, unknown: &Unknown) {
        for read in unknown.gaps().flat_map(|gap| &gap.reads) {
            if let Read::Config(key) = read {
                self.secret_keys.insert(key.clone());
            }
        }
    }

    fn blob(&mut self, builtin: Builtin, argument: &Value) -> Node {
        let (marker, field) = markers::of_blob(builtin);
        let contents = argument.string().and_then(|text| self.contents.of(builtin, text));
        let node = self.node(argument);
        if let Some(path) = argument.string().filter(|_| self.is_in_secret || matches!(node, Node::Hidden(_))) {
            self.contents.keep_secret(path);
        }
        Node::Blob(Box::new(Blob { marker: marker.into(), field: field.into(), argument: node, contents }))
    }
}

fn piece(piece: &StringPiece) -> Piece {
    match piece {
        StringPiece::Text(text) => Piece::Text(text.clone()),
        StringPiece::Gap { awaits, escapes } => gap(awaits.as_ref(), *escapes),
    }
}

fn gap(awaits: Option<&Attribute>, escapes: usize) -> Piece {
    let recipe = awaits.map_or_else(|| Attribute::from(Supplier::PrintedObject).trace(), Attribute::trace);
    Piece::Gap(Gap {
        label: gap_label(awaits),
        digest: recipe.digest,
        reads: recipe.reads,
        is_direct: awaits.is_some_and(|awaits| awaits.recipe.is_none() && awaits.resource().is_some()),
        escapes,
    })
}
