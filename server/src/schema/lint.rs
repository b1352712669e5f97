//! Faults in a schema itself, for the provider's author.

use std::fmt;
use std::sync::Arc;

use serde::Serialize;

use super::{Lookup, MemberKind, ObjectType, Package, Schemas, Section, Type, secrets, token};
use crate::base::names;

pub fn lint(package: &Arc<Package>, schemas: &dyn Schemas) -> Vec<SchemaFinding> {
    let mut linter = Linter { package, schemas, findings: Vec::new() };
    for token in package.tokens(MemberKind::Resource) {
        linter.check_member(token, MemberKind::Resource);
    }
    linter.check_member(&token::of_provider(&package.name), MemberKind::Resource);
    for token in package.tokens(MemberKind::Function) {
        linter.check_member(token, MemberKind::Function);
    }
    for token in package.index.tokens(Section::Types) {
        linter.check_type(token);
    }
    if let Some(config) = package.config() {
        linter.check_fields(&config);
    }

    // A property that is both an input and an output is met twice.
    let mut findings = linter.findings;
    findings.sort_by(|left, right| left.key().cmp(&right.key()));
    findings.dedup_by(|left, right| left.key() == right.key());
    findings
}

#[derive(Serialize)]
pub struct SchemaFinding {
    pub rule: &'static str,
    #[serde(rename = "severity")]
    pub level: SchemaSeverity,
    pub token: String,
    pub property: Option<String>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SchemaSeverity {
    Error,
    Warning,
}

impl SchemaFinding {
    fn key(&self) -> (&str, Option<&str>, &str) {
        (&self.token, self.property.as_deref(), self.rule)
    }
}

impl SchemaSeverity {
    fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for SchemaSeverity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

struct Linter<'a> {
    package: &'a Arc<Package>,
    schemas: &'a dyn Schemas,
    findings: Vec<SchemaFinding>,
}

impl Linter<'_> {
    fn check_member(&mut self, token: &str, kind: MemberKind) {
        let member = match self.package.member(token, kind) {
            Lookup::Found(member) => member,
            Lookup::Damaged(cause) => return self.add_malformed(token, format!("it cannot be read: {cause}")),
            Lookup::Missing | Lookup::Omitted => {
                return self.add_malformed(token, "its token is not `package:module:name`".into());
            }
        };
        self.check_fields(&member.inputs);

        let Some(outputs) = member.output_fields() else {
            return self.check_references(&member.outputs, token, None);
        };
        self.check_fields(outputs);
        if kind == MemberKind::Resource {
            self.check_nested_secrets(outputs);
        }
    }

    fn check_type(&mut self, token: &str) {
        match self.package.named_type(token) {
            Some(Type::Object(object)) => self.check_fields(&object),
            Some(_) => {}
            None => self.add_malformed(token, "it cannot be read as a type".into()),
        }
    }

    fn check_fields(&mut self, object: &ObjectType) {
        for property in &object.properties {
            if object.is_left_in_snake_case(&property.name) {
                let camel = names::camel_case(&property.name);
                let message = format!(
                    "the bridge fills `{camel}`, so this name reads as null and that one is refused; rename it"
                );
                self.add("schema-casing", SchemaSeverity::Error, &object.token, Some(&property.name), message);
            }
            self.check_references(&property.ty, &object.token, Some(&property.name));
        }
    }

    fn check_references(&mut self, ty: &Type, token: &str, property: Option<&str>) {
        match ty {
            Type::List(item) | Type::Map(item) => self.check_references(item, token, property),
            Type::Union(union) => {
                for member in &union.members {
                    self.check_references(member, token, property);
                }
            }
            Type::Named(named) if named.external.is_none() && self.package.follow(named).is_none() => {
                let level = if named.fallback.is_some() { SchemaSeverity::Warning } else { SchemaSeverity::Error };
                let message = format!("it refers to `{}`, which the schema does not declare", named.token);
                self.add("dangling-reference", level, token, property, message);
            }
            _ => {}
        }
    }

    fn check_nested_secrets(&mut self, outputs: &ObjectType) {
        for property in &outputs.properties {
            let nested = secrets::nested(&property.ty, self.schemas);
            let Some(first) = nested.first() else { continue };

            let is_certain = first.is_certain && property.is_required;
            let level = if is_certain { SchemaSeverity::Error } else { SchemaSeverity::Warning };
            let lost = secrets::in_words(&nested);
            let message = format!(
                "YAML users cannot pass this output whole: {lost} would arrive as `{{}}`; \
                 mark the whole output secret in place of its fields"
            );
            self.add("secret-object", level, &outputs.token, Some(&property.name), message);
        }
    }

    fn add_malformed(&mut self, token: &str, message: String) {
        self.add("malformed-member", SchemaSeverity::Error, token, None, message);
    }

    fn add(&mut self, rule: &'static str, level: SchemaSeverity, token: &str, property: Option<&str>, message: String) {
        // The config is the one object that has no token.
        let token = if token.is_empty() { "config" } else { token };
        self.findings.push(SchemaFinding {
            rule,
            level,
            token: token.to_owned(),
            property: property.map(str::to_owned),
            message,
        });
    }
}
