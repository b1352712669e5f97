//! Faults in a schema itself, for the provider's author.

use std::sync::Arc;

use super::{Lookup, MemberKind, ObjectType, Package, Schemas, Section, Type, secrets};
use crate::base::{names, wording};

#[derive(serde::Serialize)]
pub struct SchemaFinding {
    pub rule: &'static str,
    pub severity: &'static str,
    pub token: String,
    pub property: Option<String>,
    pub message: String,
}

pub fn lint(package: &Arc<Package>, schemas: &dyn Schemas) -> Vec<SchemaFinding> {
    let mut linter = Linter { package, schemas, findings: Vec::new() };
    let provider = format!("pulumi:providers:{}", package.name);
    let resources =
        package.tokens(MemberKind::Resource).chain([provider.as_str()]).map(|token| (token, MemberKind::Resource));
    for (token, kind) in
        resources.chain(package.tokens(MemberKind::Function).map(|token| (token, MemberKind::Function)))
    {
        match package.member(token, kind) {
            Lookup::Found(member) => {
                linter.fields(&member.inputs);
                match member.output_fields() {
                    Some(outputs) if kind == MemberKind::Function => linter.fields(outputs),
                    Some(outputs) => {
                        linter.fields(outputs);
                        linter.whole_outputs(outputs);
                    }
                    None => linter.references(&member.outputs, token, None),
                }
            }
            Lookup::Damaged(cause) => {
                linter.add("malformed-member", true, token, None, format!("it cannot be read: {cause}"))
            }
            Lookup::Missing => {
                linter.add("malformed-member", true, token, None, "its token is not `package:module:name`".into())
            }
        }
    }
    for token in package.index.tokens(Section::Types) {
        match package.named_type(token) {
            Some(Type::Object(object)) => linter.fields(&object),
            Some(_) => {}
            None => linter.add("malformed-member", true, token, None, "it cannot be read as a type".into()),
        }
    }
    if let Some(config) = package.config() {
        linter.fields(&config);
    }
    let mut findings = linter.findings;
    findings.sort_by(|left, right| {
        (&left.token, &left.property, left.rule).cmp(&(&right.token, &right.property, right.rule))
    });
    findings.dedup_by(|left, right| {
        (&left.token, &left.property, left.rule) == (&right.token, &right.property, right.rule)
    });
    findings
}

struct Linter<'a> {
    package: &'a Arc<Package>,
    schemas: &'a dyn Schemas,
    findings: Vec<SchemaFinding>,
}

impl Linter<'_> {
    fn add(&mut self, rule: &'static str, is_error: bool, token: &str, property: Option<&str>, message: String) {
        let (severity, token) =
            (if is_error { "error" } else { "warning" }, if token.is_empty() { "config" } else { token });
        self.findings.push(SchemaFinding {
            rule,
            severity,
            token: token.to_owned(),
            property: property.map(str::to_owned),
            message,
        });
    }

    fn fields(&mut self, object: &ObjectType) {
        for property in &object.properties {
            if object.is_left_in_snake_case(&property.name) {
                let camel = names::camel_case(&property.name);
                let message = format!(
                    "the bridge fills `{camel}`, so this name reads as null and that one is refused; rename it"
                );
                self.add("schema-casing", true, &object.token, Some(&property.name), message);
            }
            self.references(&property.ty, &object.token, Some(&property.name));
        }
    }

    fn references(&mut self, ty: &Type, token: &str, property: Option<&str>) {
        match ty {
            Type::List(item) | Type::Map(item) => self.references(item, token, property),
            Type::Union(union) => union.members.iter().for_each(|member| self.references(member, token, property)),
            Type::Named(named) if named.external.is_none() && self.package.follow(named).is_none() => {
                let message = format!("it refers to `{}`, which the schema does not declare", named.token);
                self.add("dangling-reference", named.fallback.is_none(), token, property, message);
            }
            _ => {}
        }
    }

    fn whole_outputs(&mut self, outputs: &ObjectType) {
        for property in &outputs.properties {
            let nested = secrets::nested(&property.ty, self.schemas);
            if let Some(first) = nested.first() {
                let lost = wording::list(nested.iter().map(|secret| &secret.path), "and");
                let message = format!(
                    "YAML users cannot pass this output whole: {lost} would arrive as `{{}}`; mark the whole output secret in place of its fields"
                );
                self.add(
                    "secret-object",
                    first.is_certain && property.is_required,
                    &outputs.token,
                    Some(&property.name),
                    message,
                );
            }
        }
    }
}
