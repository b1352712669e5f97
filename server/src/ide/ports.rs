//! Renaming a component's input or output, with every user in the repository.

use std::sync::Arc;

use foldhash::HashSet;

use super::View;
use super::components::{Use, component_of, input_named, output_named, uses_in};
use super::expect::OPTIONS_WITH_INPUT_PATHS;
use super::rename::{RenameError, check_new_name, check_spelling};
use super::stack_outputs::Place;
use super::symbol::Symbol;
use super::view::{DeclarationIn, ReferenceAt};
use crate::base::Span;
use crate::files;
use crate::program::{Body, Declaration, ExprKind, Project, Template};

/// Every resource has these, whatever a component declares.
const BUILT_IN_OUTPUTS: [&str; 3] = ["id", "urn", "pulumi"];

/// An input or output of a component.
pub struct Port<'a> {
    component: &'a Arc<Template>,
    declaration: &'a Declaration,
    /// The occurrence that was asked about.
    pub span: Span,
}

impl<'a> Port<'a> {
    /// The one that is declared, set or read at a place.
    pub fn at(view: &View<'a>, at: Span) -> Option<Self> {
        let project = view.project();
        let port = |component: &'a Arc<Template>, declaration: &'a Declaration, span| {
            let span = name_in(project, span, &declaration.name)?;
            Some(Self { component, declaration, span }).filter(|_| component.component.is_some())
        };

        if let Some(ReferenceAt { template, reference, path_so_far: [segment] }) = view.reference_at(at) {
            let component = component_of(project, template.declaration(&reference.root.text)?)?;
            return port(component, output_named(component, segment.accessor.name()?)?, segment.span);
        }
        if let Some(symbol) = Symbol::at(view, at).filter(|symbol| symbol.span.contains(at)) {
            return port(symbol.template, symbol.declaration().filter(|each| each.config().is_some())?, symbol.span);
        }

        let DeclarationIn { template, declaration } = view.declaration_at(at)?;
        if matches!(declaration.body, Body::Output(_)) && declaration.key.contains(at) {
            return port(template, declaration, declaration.key);
        }
        let component = component_of(project, declaration)?;
        let fields = declaration.resource()?.properties.as_ref()?.fields();
        let key = &fields.iter().find(|field| field.key.span.contains(at))?.key;
        port(component, input_named(component, key.string()?)?, key.span)
    }

    /// The places that a rename to `new` rewrites.
    pub fn rename(&self, view: &View<'a>, new: &str) -> Result<Vec<Place>, RenameError> {
        if *self.declaration.name == *new {
            return Ok(Vec::new());
        }
        let mut places = self.in_component(view, new)?;

        let users = view.neighbours.users_of(view.project(), self.component);
        if let Some(manifest) = users.unseen {
            let folder = files::file_name(files::parent(&manifest));
            return Err(RenameError::UnseenUser(format!("{folder}/{}", files::file_name(&manifest))));
        }
        for project in &users.projects {
            if project.templates().any(|template| !project.sources.get(template.file).is_sound()) {
                return Err(RenameError::SyntaxErrors);
            }
            let uses = uses_in(project, self.component, view.files);
            let spans = if self.is_input() { self.settings(project, &uses, new)? } else { self.reads(project, &uses)? };
            places.extend(spans.into_iter().map(|span| Place::of(project, span)));
        }

        Place::keep_each_once(&mut places);
        Ok(places)
    }

    fn is_input(&self) -> bool {
        self.declaration.config().is_some()
    }

    fn in_component(&self, view: &View<'a>, new: &str) -> Result<Vec<Place>, RenameError> {
        let name = &self.declaration.name;
        let mut spans = vec![self.declaration.key];
        if self.is_input() {
            let symbol = Symbol { template: self.component, name: name.clone(), span: self.span };
            check_new_name(view, &symbol, new)?;
            spans.extend(symbol.occurrences(view).iter().map(|each| each.span));
        } else {
            check_spelling(new)?;
            if let Some(built_in) = BUILT_IN_OUTPUTS.into_iter().find(|&each| each == new || each == &**name) {
                return Err(RenameError::BuiltInOutput(built_in));
            }
            if output_named(self.component, new).is_some() {
                return Err(RenameError::Taken(new.into()));
            }
        }

        let project = view.project();
        spans.into_iter().map(|span| Ok(Place::of(project, self.written_at(project, span)?))).collect()
    }

    /// Where a project sets the input, or names it in an option.
    fn settings(&self, project: &Project, uses: &[Use], new: &str) -> Result<Vec<Span>, RenameError> {
        let name = &*self.declaration.name;
        let mut spans = Vec::new();
        for each in uses {
            let properties = each.resource.properties.as_ref();
            let fields = properties.map(|properties| properties.fields()).unwrap_or_default();
            let is_computed =
                properties.is_some_and(|all| !matches!(all.kind, ExprKind::Object { .. } | ExprKind::Null));
            if is_computed || fields.iter().any(|field| field.key.string().is_none()) {
                return Err(indirect(project, each.declaration));
            }

            let field =
                |wanted: &str| fields.iter().find(|field| field.key.string().is_some_and(|key| **key == *wanted));
            if field(new).is_some() {
                return Err(RenameError::Taken(new.into()));
            }
            match field(name) {
                Some(field) if is_shared(project, each.declaration, field.key.span) => {
                    return Err(indirect(project, each.declaration));
                }
                Some(field) => spans.push(self.written_at(project, field.key.span)?),
                None => {}
            }
            if field(name).is_none_or(|field| matches!(field.value.kind, ExprKind::Null)) {
                self.check_config(project, new)?;
            }
            spans.extend(self.in_options(project, each, &OPTIONS_WITH_INPUT_PATHS));
        }
        Ok(spans)
    }

    /// The runtime reads an input that is left out from the project's config, by its name.
    fn check_config(&self, project: &Project, new: &str) -> Result<(), RenameError> {
        if self.declaration.config().is_some_and(|key| key.stack_name.is_some()) {
            return Ok(());
        }
        for name in [&*self.declaration.name, new] {
            let declared = project.program.as_ref().and_then(|program| program.declaration(name)?.config());
            if declared.is_some() || project.stacks.iter().any(|stack| stack.is_open() || stack.get(name).is_some()) {
                return Err(RenameError::InputFromConfig { project: project.name.clone(), key: name.into() });
            }
        }
        Ok(())
    }

    /// Where a project reads the output, or names it in an option.
    fn reads(&self, project: &Project, uses: &[Use]) -> Result<Vec<Span>, RenameError> {
        let mut spans: Vec<Span> =
            uses.iter().flat_map(|each| self.in_options(project, each, &["additionalSecretOutputs"])).collect();
        let keys: HashSet<Span> = uses.iter().map(|each| each.declaration.key).collect();

        for template in project.templates() {
            for reader in &template.declarations {
                for reference in &reader.references {
                    if !template.declaration(&reference.root.text).is_some_and(|read| keys.contains(&read.key)) {
                        continue;
                    }
                    match reference.path.first() {
                        Some(segment) if segment.accessor.name().is_some_and(|name| *name == self.declaration.name) => {
                            spans.push(self.written_at(project, segment.span)?);
                        }
                        None if !is_in_options(reader, reference.span) => return Err(indirect(project, reader)),
                        _ => {}
                    }
                }
            }
        }
        Ok(spans)
    }

    /// The items of these options that are its name, or a path that starts with it.
    fn in_options(&self, project: &Project, user: &Use, options: &[&str]) -> Vec<Span> {
        let name = &*self.declaration.name;
        let mut spans = Vec::new();
        for item in options.iter().filter_map(|option| user.resource.options.get(option)).flat_map(|list| list.items())
        {
            let root = item.string().and_then(|path| path.trim_start_matches(['[', '"']).split(['.', '[', '"']).next());
            if root == Some(name)
                && let Some(offset) = project.sources.text(item.span).find(name)
            {
                let start = item.span.start as usize + offset;
                spans.push(item.span.at(start..start + name.len()));
            }
        }
        spans
    }

    fn written_at(&self, project: &Project, span: Span) -> Result<Span, RenameError> {
        name_in(project, span, &self.declaration.name).ok_or_else(|| indirect(project, self.declaration))
    }
}

/// The name alone, without quotes, brackets or a namespace.
fn name_in(project: &Project, span: Span, name: &str) -> Option<Span> {
    let start = span.start as usize + project.sources.text(span).rfind(name)?;
    Some(span.at(start..start + name.len()))
}

/// Whether an anchor may bring the text at a place to other declarations too.
fn is_shared(project: &Project, declaration: &Declaration, span: Span) -> bool {
    let steps = project.sources.get(span.file).steps_to(span);
    !declaration.span.contains(span) || steps.iter().rev().skip(1).any(|step| step.node().anchor.is_some())
}

/// An option such as `dependsOn` takes a whole resource, and reads none of its outputs.
fn is_in_options(reader: &Declaration, span: Span) -> bool {
    let of_resource = reader.resource().map(|resource| &resource.options);
    let all = of_resource.into_iter().chain(reader.invokes.iter().map(|invoke| &invoke.options));
    all.flat_map(|options| &options.0).any(|(.., value)| value.span.contains(span))
}

fn indirect(project: &Project, declaration: &Declaration) -> RenameError {
    RenameError::IndirectUse { project: project.name.clone(), declaration: declaration.name.clone() }
}
