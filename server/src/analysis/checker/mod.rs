//! What the engine's type checker makes of a program. It sees no values, so it refuses some programs that would run.

mod fit;
mod read;
mod shape;

use std::sync::Arc;

pub use fit::{Misfit, MisfitCause, misfit};
use foldhash::HashMap;
pub use read::{BadRead, ReadCause};
pub use shape::Shape;

use super::{Catalog, Inputs};
use crate::base::Span;
use crate::program::language::Builtin;
use crate::program::{
    Body, Call, Declaration, Expr, ExprKind, Field, Invoke, Project, Reference, Resource, Target, Template, TokenUse,
};
use crate::schema::{Schemas, Type};

/// The checker's view of one program or component.
#[derive(Default)]
pub struct Typing {
    /// By the place that an expression's value has. Literals are left out, unless the checker skips them.
    pub shapes: HashMap<Span, Shape>,
    pub bad_reads: Vec<BadRead>,
    pub demands: Vec<Demand>,
}

/// A place, other than a resource's inputs, where the checker wants a type.
pub struct Demand {
    /// The built-in or field that wants it.
    pub by: &'static str,
    pub span: Span,
    pub wanted: Type,
}

pub fn typing(inputs: Inputs, template: &Template, catalog: &Catalog) -> Typing {
    let Inputs { project, schemas, .. } = inputs;
    let declared = vec![Shape::Unchecked; template.declarations.len()];
    let mut checker = Checker { template, catalog, schemas, declared, typing: Typing::default() };
    for &index in &template.order {
        let declaration = &template.declarations[index];
        if inputs.evaluates(template, index) && !is_overridden(project, template, declaration) {
            checker.declared[index] = checker.declaration(declaration);
        }
    }
    checker.typing
}

/// A stack's key takes the place of a variable of its name.
fn is_overridden(project: &Project, template: &Template, declaration: &Declaration) -> bool {
    template.component.is_none()
        && matches!(declaration.body, Body::Variable(_))
        && project.stacks.iter().any(|stack| stack.get(&declaration.name).is_some())
}

struct Checker<'a> {
    template: &'a Template,
    catalog: &'a Catalog,
    schemas: &'a dyn Schemas,
    /// By declaration.
    declared: Vec<Shape>,
    typing: Typing,
}

impl Checker<'_> {
    fn declaration(&mut self, declaration: &Declaration) -> Shape {
        match &declaration.body {
            // Its type is that of its value, which the evaluator sees.
            Body::Config(_) => Shape::Unchecked,
            Body::Variable(expr) | Body::Output(expr) | Body::Setting(expr) => self.expr(expr),
            Body::Resource(resource) => self.resource(resource),
        }
    }

    fn resource(&mut self, resource: &Resource) -> Shape {
        let options = resource.options.0.iter().map(|(.., value)| value);
        for expr in [&resource.properties, &resource.get_id, &resource.get_state].into_iter().flatten().chain(options) {
            self.expr(expr);
        }
        self.demand("get.id", resource.get_id.as_ref(), Type::String);
        for field in resource.options.get("aliases").iter().flat_map(|aliases| aliases.items()).flat_map(Expr::fields) {
            let is_flag = field.key.string().is_some_and(|name| &**name == "noParent");
            self.demand("aliases", Some(&field.value), if is_flag { Type::Bool } else { Type::String });
        }

        let Some(token) = TokenUse::of_resource(resource) else { return Shape::Unchecked };
        let subject = self.catalog.subject(self.template, token, self.schemas);
        match subject.member() {
            Some(member) if subject.plugin.is_none() => Shape::of(Type::Resource(member.clone())),
            _ => Shape::Unchecked,
        }
    }

    fn expr(&mut self, expr: &Expr) -> Shape {
        let shape = match &expr.kind {
            ExprKind::Null | ExprKind::Invalid => return Shape::Unchecked,
            ExprKind::Bool(_) => return Shape::of(Type::Bool),
            ExprKind::Number(_) => return Shape::of(Type::Number),
            ExprKind::String(_) | ExprKind::Interpolation(_) => return Shape::of(Type::String),
            ExprKind::List(items) => return Shape::list(items.iter().map(|item| self.expr(item)).collect()),
            ExprKind::Object { fields, partial } => match self.object(fields) {
                Some(object) if !partial => return object,
                _ => Shape::Unchecked,
            },
            ExprKind::Reference(reference) => self.reference(reference),
            ExprKind::Call(call) => self.call(call),
            ExprKind::Invoke(invoke) => self.invoke(invoke),
        };
        self.typing.shapes.insert(place(expr), shape.clone());
        shape
    }

    /// `None` if a key is computed.
    fn object(&mut self, fields: &[Field]) -> Option<Shape> {
        let mut named = Vec::with_capacity(fields.len());
        for Field { key, value } in fields {
            self.expr(key);
            let shape = self.expr(value);
            named.extend(key.string().map(|name| (name.clone(), shape)));
        }
        if named.len() == fields.len() { Some(Shape::object(named)) } else { None }
    }

    fn reference(&mut self, reference: &Arc<Reference>) -> Shape {
        let root = match self.template.resolve(&reference.root.text) {
            Target::Declaration(index) => self.declared[index].clone(),
            Target::Pulumi => {
                let names = ["cwd", "organization", "project", "rootDirectory", "stack"];
                Shape::object(names.map(|name| (name.into(), Shape::of(Type::String))).into())
            }
            Target::Outside(_) => Shape::Unchecked,
        };
        read::path(&root, reference, 0, self.schemas).unwrap_or_else(|bad_read| {
            self.typing.bad_reads.push(bad_read);
            Shape::Unchecked
        })
    }

    fn call(&mut self, call: &Call) -> Shape {
        let mut arguments: Vec<Shape> = call.arguments.iter().map(|argument| self.expr(argument)).collect();
        let last = arguments.pop().unwrap_or(Shape::Unchecked);
        let (name, first, second) = (call.builtin.name(), call.arguments.first(), call.arguments.get(1));
        match call.builtin {
            Builtin::Secret | Builtin::Unsecret => last,
            Builtin::ToJson => Shape::of(Type::String),
            Builtin::Join => {
                self.demand(name, first, Type::String);
                Shape::of(Type::String)
            }
            Builtin::Split => {
                self.demand(name, first, Type::String);
                self.demand(name, second, Type::String);
                Shape::of(Type::list_of(Type::String))
            }
            Builtin::Select => {
                self.demand(name, first, Type::Integer);
                self.demand(name, second, Type::list_of(Type::Any));
                last.item().unwrap_or(Shape::Unchecked)
            }
            builtin if builtin.makes_asset() => Shape::of(Type::Asset),
            builtin if builtin.makes_archive() => Shape::of(Type::Archive),
            _ => Shape::Unchecked,
        }
    }

    fn invoke(&mut self, invoke: &Invoke) -> Shape {
        self.expr(&invoke.arguments);
        for (.., value) in &invoke.options.0 {
            self.expr(value);
        }

        let subject = self.catalog.subject(self.template, TokenUse::of_invoke(invoke), self.schemas);
        let Some(member) = subject.member() else { return Shape::Unchecked };
        match &invoke.returns {
            Some(name) => member.output(&name.text).map_or(Shape::Unchecked, |output| Shape::of_property(output)),
            None => Shape::of(member.outputs.clone()),
        }
    }

    fn demand(&mut self, by: &'static str, expr: Option<&Expr>, wanted: Type) {
        self.typing.demands.extend(expr.map(|expr| Demand { by, span: place(expr), wanted }));
    }
}

/// The place that the evaluator gives an expression's value.
fn place(expr: &Expr) -> Span {
    match &expr.kind {
        ExprKind::Reference(reference) => reference.span,
        ExprKind::Call(call) => call.key,
        ExprKind::Invoke(invoke) => invoke.key,
        _ => expr.span,
    }
}
