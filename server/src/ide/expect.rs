//! What the language or a schema expects at each place of a file. It needs only the syntax tree, however broken.

use std::sync::Arc;

use super::View;
use crate::base::Span;
use crate::program::language::{self, Builtin, Record, Takes};
use crate::program::{Template, TokenUse, config_name};
use crate::schema::request::package_of;
use crate::schema::{Binding, Member, MemberKind, ObjectType, Property, Type};
use crate::syntax::{Node, Step};

#[derive(Clone)]
pub enum Expect {
    /// With the resource or function that its fields are about.
    Record(&'static Record, Option<Arc<Member>>),
    /// A mapping with names of the user's choosing.
    Each(Box<Expect>),
    Value(Type),
    Token {
        kind: MemberKind,
    },
    /// One of these properties' names.
    NameIn(Arc<ObjectType>),
    Names(Arc<ObjectType>),
    Option(Takes),
    OneOf(&'static [&'static str]),
    /// The `config` of a stack file.
    StackKeys,
    Nothing,
}

pub struct Walker<'a> {
    pub view: &'a View<'a>,
    pub template: Option<&'a Arc<Template>>,
    at: Span,
}

impl<'a> Walker<'a> {
    pub fn new(view: &'a View<'a>, at: Span) -> Self {
        Self { view, template: view.template_at(at), at }
    }

    pub fn is_in_stack_file(&self) -> bool {
        self.view.project().stacks.iter().any(|stack| stack.file == self.at.file)
    }

    /// What is expected of the node that `steps` lead to from `root`.
    pub fn follow(&self, root: &Node, steps: &[Step]) -> Expect {
        let top =
            Expect::Record(if self.is_in_stack_file() { &language::STACK_FILE } else { &language::TOP_LEVEL }, None);
        steps.iter().fold((top, root), |(expect, parent), step| (self.descend(expect, parent, *step), step.node())).0
    }

    fn descend(&self, expect: Expect, parent: &Node, step: Step) -> Expect {
        match (expect, step.key()) {
            (Expect::Record(record, member), Some(key)) => {
                record.find(key).map_or(Expect::Nothing, |word| self.field(record, word, parent, member))
            }
            (Expect::Each(inner), Some(_)) => *inner,
            (Expect::StackKeys, Some(key)) => {
                self.provider_setting(key).map_or(Expect::Nothing, |setting| Expect::Value(setting.ty.clone()))
            }
            (Expect::Names(object), None) => Expect::NameIn(object),
            (Expect::Option(Takes::Resources), None) => Expect::Option(Takes::Resource),
            (Expect::Option(Takes::Providers), None) => Expect::Option(Takes::Provider),
            (Expect::Option(Takes::Aliases), None) => Expect::Record(&language::ALIAS, None),
            (Expect::Value(ty), Some(key)) if language::has_builtin_prefix(key) => {
                match (Builtin::find(key), language::short_invoke(key)) {
                    (Some(Builtin::Invoke), _) => Expect::Record(
                        &language::INVOKE,
                        field(step.node(), "function").and_then(|token| self.member(token, MemberKind::Function)),
                    ),
                    (Some(Builtin::Secret | Builtin::Unsecret), _) => Expect::Value(ty),
                    (_, Some(token)) => inputs(self.member(token, MemberKind::Function)),
                    _ => Expect::Value(Type::Any),
                }
            }
            (Expect::Value(ty), key) => {
                let property = key.and_then(|key| self.property(&ty, parent, key)).map(|property| property.ty.clone());
                let item = || {
                    ty.alternatives(self.view.schemas).into_iter().find_map(|each| match (each, key) {
                        (Type::List(item), None) | (Type::Map(item), Some(_)) => Some((*item).clone()),
                        _ => None,
                    })
                };
                Expect::Value(property.or_else(item).unwrap_or_default())
            }
            _ => Expect::Nothing,
        }
    }

    fn field(&self, record: &Record, word: &language::Keyword, parent: &Node, member: Option<Arc<Member>>) -> Expect {
        let member = if record.is(&language::RESOURCE) {
            field(parent, "type").and_then(|token| self.member(token, MemberKind::Resource))
        } else {
            member
        };
        let outputs = || member.as_ref().and_then(|member| member.output_fields().cloned()).unwrap_or_default();
        let each = |record| Expect::Each(Box::new(Expect::Record(record, None)));
        match word.name {
            "config" if record.is(&language::STACK_FILE) => Expect::StackKeys,
            "config" | "configuration" | "inputs" => each(&language::CONFIG_KEY),
            "resources" => each(&language::RESOURCE),
            "components" => each(&language::COMPONENT),
            "variables" | "outputs" => Expect::Each(Box::new(Expect::Value(Type::Any))),
            "pulumi" => Expect::Record(&language::SETTINGS, None),
            "runtime" => Expect::OneOf(&["yaml"]),
            "items" => Expect::Record(&language::CONFIG_KEY, None),
            "type" if record.is(&language::CONFIG_KEY) => {
                Expect::OneOf(&["string", "integer", "boolean", "array", "object"])
            }
            "type" => Expect::Token { kind: MemberKind::Resource },
            "function" => Expect::Token { kind: MemberKind::Function },
            "properties" | "arguments" => inputs(member),
            "options" if record.is(&language::RESOURCE) => Expect::Record(&language::RESOURCE_OPTIONS, member),
            "options" if record.is(&language::INVOKE) => Expect::Record(&language::INVOKE_OPTIONS, member),
            "get" => Expect::Record(&language::GET, member),
            "state" => Expect::Value(Type::Object(outputs())),
            "return" => Expect::NameIn(outputs()),
            "additionalSecretOutputs" => Expect::Names(outputs()),
            _ => match word.takes {
                Takes::LiteralStrings => Expect::Names(member.map(|member| member.inputs.clone()).unwrap_or_default()),
                Takes::Timeouts => Expect::Record(&language::TIMEOUTS, None),
                Takes::Bool | Takes::LiteralBool => Expect::OneOf(&["true", "false"]),
                takes => Expect::Option(takes),
            },
        }
    }

    /// The object types that a mapping may be: those that its constant fields do not rule out.
    pub fn objects(&self, ty: &Type, mapping: &Node) -> Vec<Arc<ObjectType>> {
        let all = ty
            .alternatives(self.view.schemas)
            .into_iter()
            .filter_map(|each| if let Type::Object(object) = each { Some(object) } else { None });
        let agrees = |property: &Arc<Property>| {
            property
                .constant
                .as_ref()
                .zip(mapping.get_string(&property.name))
                .is_none_or(|(constant, given)| constant == &**given)
        };
        let (agreeing, others): (Vec<_>, Vec<_>) = all.partition(|object| object.properties.iter().all(agrees));
        if agreeing.is_empty() { others } else { agreeing }
    }

    pub fn property(&self, ty: &Type, mapping: &Node, key: &str) -> Option<Arc<Property>> {
        self.objects(ty, mapping).iter().find_map(|object| object.property(key).cloned())
    }

    /// The package of a token, in the version that the declaration at this place uses.
    pub fn binding(&self, token: &str) -> Arc<Binding> {
        let declaration = self.view.declaration_at(self.at).map(|(_, declaration)| declaration);
        let nodes = declaration.into_iter().flat_map(|each| {
            each.resource()
                .and_then(TokenUse::of_resource)
                .into_iter()
                .chain(each.invokes.iter().map(|invoke| TokenUse::of_invoke(invoke)))
        });
        let node = nodes
            .chain(self.template.into_iter().flat_map(|template| template.token_uses()))
            .find(|node| package_of(&node.token.text) == package_of(token));
        let used = match (self.template, node) {
            (Some(template), Some(node)) => template.package_for(node),
            _ => self.template.map(|template| template.packages.clone()).unwrap_or_default().find(package_of(token)),
        };
        self.view.checked.analysis.catalog.binding(&used, self.view.schemas)
    }

    pub fn member(&self, token: &str, kind: MemberKind) -> Option<Arc<Member>> {
        Some(token).filter(|token| crate::schema::token::is_well_formed(token))?;
        self.binding(token).package()?.member(token, kind).found()
    }

    /// The names of the packages that the project uses or declares.
    pub fn packages_in_use(&self) -> Vec<String> {
        let tokens = self
            .template
            .into_iter()
            .flat_map(|template| template.token_uses())
            .filter(|node| node.token.text.contains(':') && !node.token.span.contains(self.at));
        let declared = self.template.into_iter().flat_map(|template| template.packages.names());
        let names: std::collections::BTreeSet<&str> =
            tokens.map(|node| package_of(&node.token.text)).chain(declared).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    pub fn provider_setting(&self, key: &str) -> Option<Arc<Property>> {
        let name = config_name(key, &self.view.project().name);
        let (package, setting) =
            name.split_once(':').filter(|(package, _)| self.packages_in_use().iter().any(|used| used == package))?;
        self.binding(package).package()?.config()?.property(setting).cloned()
    }
}

fn field<'n>(mapping: &'n Node, name: &str) -> Option<&'n str> {
    Some(mapping.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(name))?.value.string()?)
}

fn inputs(member: Option<Arc<Member>>) -> Expect {
    Expect::Value(member.map_or(Type::Any, |member| Type::Object(member.inputs.clone())))
}
