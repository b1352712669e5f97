//! What the language or a schema expects at each place of a file. It needs only the syntax tree, however broken.

use std::sync::Arc;

use super::View;
use super::packages::PackagesAt;
use crate::base::{FileId, Span};
use crate::program::language::{self, Builtin, Keyword, Record, Takes};
use crate::schema::{Member, MemberKind, ObjectType, Property, Type};
use crate::syntax::{Node, Step};

pub const OPTIONS_WITH_INPUT_PATHS: [&str; 3] = ["ignoreChanges", "replaceOnChanges", "hideDiffs"];

pub enum Expect {
    /// A mapping with the language's own keys, and the resource or function that they are about.
    Record(&'static Record, Option<Arc<Member>>),
    /// A mapping with names of the user's choosing.
    Each(Box<Expect>),
    Value(Type),
    Token {
        kind: MemberKind,
    },
    /// One of these properties' names.
    NameIn(Arc<ObjectType>),
    /// A list of these properties' names.
    Names(Arc<ObjectType>),
    /// The value of a resource's or a call's option.
    Option(Takes),
    OneOf(&'static [&'static str]),
    /// The `config` of a stack file.
    StackKeys,
    Nothing,
}

/// Follows the way down a file's tree to a place.
pub struct Walker<'a> {
    pub view: &'a View<'a>,
    pub packages: PackagesAt<'a>,
    file: FileId,
}

impl<'a> Walker<'a> {
    pub fn new(view: &'a View<'a>, at: Span) -> Self {
        Self { view, packages: PackagesAt::new(view, at), file: at.file }
    }

    /// What is expected of the node that `steps` lead to from `root`.
    pub fn follow(&self, root: &Node, steps: &[Step]) -> Expect {
        let top = if self.is_in_stack_file() { &language::STACK_FILE } else { &language::TOP_LEVEL };
        let mut expect = Expect::Record(top, None);
        let mut parent = root;
        for step in steps {
            expect = match step.key() {
                Some(key) => self.of_entry(expect, parent, key, step.node()),
                None => self.of_item(expect),
            };
            parent = step.node();
        }
        expect
    }

    pub fn is_in_stack_file(&self) -> bool {
        self.view.project().stacks.iter().any(|stack| stack.file == self.file)
    }

    /// The object types that a mapping may be: those that its constant fields do not rule out.
    pub fn objects(&self, ty: &Type, mapping: &Node) -> Vec<Arc<ObjectType>> {
        let mut agreeing = Vec::new();
        let mut others = Vec::new();
        for alternative in ty.alternatives(self.view.schemas) {
            let Type::Object(object) = alternative else { continue };
            if object.properties.iter().any(|property| contradicts(mapping, property)) {
                others.push(object);
            } else {
                agreeing.push(object);
            }
        }
        if agreeing.is_empty() { others } else { agreeing }
    }

    pub fn property(&self, ty: &Type, mapping: &Node, key: &str) -> Option<Arc<Property>> {
        self.objects(ty, mapping).iter().find_map(|object| object.property(key).cloned())
    }

    /// From what is expected of a mapping, to what is expected of the value of one of its keys.
    fn of_entry(&self, expect: Expect, mapping: &Node, key: &str, value: &Node) -> Expect {
        match expect {
            Expect::Record(record, mut member) => {
                let Some(word) = record.find(key) else { return Expect::Nothing };
                if record.is(&language::RESOURCE) {
                    member = self.member_named_by(mapping, "type", MemberKind::Resource);
                }
                of_keyword(record, word, member)
            }
            Expect::Each(inner) => *inner,
            Expect::StackKeys => match self.packages.setting(key) {
                Some(setting) => Expect::Value(setting.ty.clone()),
                None => Expect::Nothing,
            },
            Expect::Value(ty) if language::has_builtin_prefix(key) => self.of_argument(ty, key, value),
            Expect::Value(ty) => Expect::Value(self.field_type(&ty, mapping, key)),
            _ => Expect::Nothing,
        }
    }

    /// From what is expected of a list, to what is expected of its items.
    fn of_item(&self, expect: Expect) -> Expect {
        match expect {
            Expect::Names(object) => Expect::NameIn(object),
            Expect::Option(Takes::Resources) => Expect::Option(Takes::Resource),
            Expect::Option(Takes::Providers) => Expect::Option(Takes::Provider),
            Expect::Option(Takes::Aliases) => Expect::Record(&language::ALIAS, None),
            Expect::Value(ty) => Expect::Value(self.item_type(&ty)),
            _ => Expect::Nothing,
        }
    }

    /// What is expected under the key `fn::...`, whose result should be a `result`.
    fn of_argument(&self, result: Type, key: &str, argument: &Node) -> Expect {
        match Builtin::find(key) {
            Some(Builtin::Invoke) => {
                Expect::Record(&language::INVOKE, self.member_named_by(argument, "function", MemberKind::Function))
            }
            Some(Builtin::Secret | Builtin::Unsecret) => Expect::Value(result),
            _ => {
                inputs(language::short_invoke(key).and_then(|token| self.packages.member(token, MemberKind::Function)))
            }
        }
    }

    fn field_type(&self, ty: &Type, mapping: &Node, key: &str) -> Type {
        if let Some(property) = self.property(ty, mapping, key) {
            return property.ty.clone();
        }

        for alternative in ty.alternatives(self.view.schemas) {
            if let Type::Map(value) = alternative {
                return (*value).clone();
            }
        }
        Type::Any
    }

    fn item_type(&self, ty: &Type) -> Type {
        for alternative in ty.alternatives(self.view.schemas) {
            if let Type::List(item) = alternative {
                return (*item).clone();
            }
        }
        Type::Any
    }

    /// The resource or function whose token is the value of a key, in any case.
    pub fn member_named_by(&self, mapping: &Node, key: &str, kind: MemberKind) -> Option<Arc<Member>> {
        let entry = mapping.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(key))?;
        self.packages.member(entry.value.string()?, kind)
    }
}

/// What is expected under one of the language's own keys.
fn of_keyword(record: &Record, word: &Keyword, member: Option<Arc<Member>>) -> Expect {
    const CONFIG_TYPES: &[&str] = &["string", "integer", "boolean", "array", "object"];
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
        "type" if record.is(&language::CONFIG_KEY) => Expect::OneOf(CONFIG_TYPES),
        "type" => Expect::Token { kind: MemberKind::Resource },
        "function" => Expect::Token { kind: MemberKind::Function },
        "properties" | "arguments" => inputs(member),
        "options" if record.is(&language::RESOURCE) => Expect::Record(&language::RESOURCE_OPTIONS, member),
        "options" if record.is(&language::INVOKE) => Expect::Record(&language::INVOKE_OPTIONS, member),
        "get" => Expect::Record(&language::GET, member),
        "state" => Expect::Value(Type::Object(outputs())),
        "replacementTrigger" => Expect::Value(Type::Any),
        "return" => Expect::NameIn(outputs()),
        "additionalSecretOutputs" => Expect::Names(outputs()),
        _ => of_option(word.takes, member),
    }
}

fn of_option(takes: Takes, member: Option<Arc<Member>>) -> Expect {
    match takes {
        Takes::LiteralStrings => Expect::Names(member.map(|member| member.inputs.clone()).unwrap_or_default()),
        Takes::Timeouts => Expect::Record(&language::TIMEOUTS, None),
        Takes::Bool => Expect::Value(Type::Bool),
        Takes::LiteralBool => Expect::OneOf(&["true", "false"]),
        _ => Expect::Option(takes),
    }
}

fn inputs(member: Option<Arc<Member>>) -> Expect {
    Expect::Value(member.map_or(Type::Any, |member| Type::Object(member.inputs.clone())))
}

/// Whether a mapping gives a constant property some other value.
fn contradicts(mapping: &Node, property: &Property) -> bool {
    let Some(constant) = &property.constant else { return false };
    mapping.get_string(&property.name).is_some_and(|given| constant != &**given)
}
