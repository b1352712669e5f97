//! The keywords of draft 2020-12, and draft 7's spellings of them.

use super::read::Reader;
use super::{Bound, JsonKind, Keyword, Name, Properties, ScalarTest, Subschema};
use crate::base::{names, wording};
use crate::syntax::{Entry, Node};

const KNOWN: &str = "type enum const pattern format multipleOf minimum maximum exclusiveMinimum exclusiveMaximum \
    minLength maxLength minItems maxItems minProperties maxProperties required properties patternProperties \
    additionalProperties propertyNames dependencies dependentRequired dependentSchemas items prefixItems \
    additionalItems contains minContains maxContains uniqueItems allOf anyOf oneOf not if then else $ref $defs \
    definitions";

/// These say nothing of a value.
const ANNOTATIONS: &str = "$schema $id $comment title description default examples deprecated readOnly writeOnly";

const UNSUPPORTED: &str = "unevaluatedProperties unevaluatedItems $anchor $dynamicRef $dynamicAnchor $recursiveRef \
    $recursiveAnchor $vocabulary contentSchema contentEncoding contentMediaType";

/// Each does nothing without the other beside it.
const COMPANIONS: [(&str, &str); 5] = [
    ("then", "if"),
    ("else", "if"),
    ("minContains", "contains"),
    ("maxContains", "contains"),
    ("additionalItems", "items"),
];

impl<'a> Reader<'a> {
    pub(super) fn keywords(&mut self, schema: &'a Node) -> Subschema {
        let mut keywords = Vec::new();
        for entry in schema.entries() {
            self.check_name(entry, schema);
            keywords.extend(self.keyword(entry, schema));
            if matches!(entry.name(), "dependencies" | "dependentRequired" | "dependentSchemas") {
                keywords.extend(self.dependents(entry));
            }
        }
        keywords.extend(self.properties(schema));
        keywords.extend(self.items(schema));
        keywords
    }

    fn check_name(&mut self, entry: &Entry, schema: &Node) {
        let name = entry.name();
        let is_in = |list: &str| list.split(' ').any(|each| each == name);
        let span = entry.key.span;

        if is_in(UNSUPPORTED) {
            self.fault(span, format!("the keyword `{name}` is not supported"), None);
        } else if !is_in(KNOWN) && !is_in(ANNOTATIONS) {
            let near = names::nearest(name, KNOWN.split(' ').chain(ANNOTATIONS.split(' ')));
            let advice = if near.is_some() { "" } else { "; a property's name goes under `properties`" };
            self.fault(span, format!("JSON Schema has no keyword `{name}`{advice}"), near);
        } else if let Some((_, needed)) = COMPANIONS.iter().find(|(own, _)| *own == name)
            && schema.get(needed).is_none()
        {
            self.fault(span, format!("`{name}` does nothing without `{needed}`"), None);
        } else if name == "if" && schema.get("then").or(schema.get("else")).is_none() {
            self.fault(span, "`if` does nothing without `then` or `else`".into(), None);
        }
    }

    /// `None` for one that is faulty, asserts nothing, or is read with others.
    fn keyword(&mut self, entry: &'a Entry, schema: &'a Node) -> Option<Keyword> {
        let value = &entry.value;
        Some(match entry.name() {
            "type" => Keyword::Type(self.kinds(entry)?),
            "const" => Keyword::Among(vec![value.to_json()]),
            "enum" if value.items().is_empty() => return self.wants(entry, "a list of one or more values"),
            "enum" => Keyword::Among(value.items().iter().map(Node::to_json).collect()),
            "pattern" => Keyword::Scalar(self.pattern(value)?),
            "format" => self.scalar_test("format", entry, "a format of JSON Schema, such as `email` or `ipv4`")?,
            "multipleOf" => self.scalar_test("multipleOf", entry, "a number above 0")?,
            "minimum" => Keyword::Range(Bound::AtLeast(self.number(entry)?)),
            "maximum" => Keyword::Range(Bound::AtMost(self.number(entry)?)),
            "exclusiveMinimum" => Keyword::Range(Bound::Above(self.number(entry)?)),
            "exclusiveMaximum" => Keyword::Range(Bound::Below(self.number(entry)?)),
            "minLength" => self.size(entry, JsonKind::String, Bound::AtLeast)?,
            "maxLength" => self.size(entry, JsonKind::String, Bound::AtMost)?,
            "minItems" => self.size(entry, JsonKind::Array, Bound::AtLeast)?,
            "maxItems" => self.size(entry, JsonKind::Array, Bound::AtMost)?,
            "minProperties" => self.size(entry, JsonKind::Object, Bound::AtLeast)?,
            "maxProperties" => self.size(entry, JsonKind::Object, Bound::AtMost)?,
            "required" => Keyword::Required(self.names(entry)?),
            "propertyNames" => Keyword::PropertyNames(self.schema_in(entry)?),
            "uniqueItems" if value.boolean().is_none() => return self.wants(entry, "`true` or `false`"),
            "uniqueItems" if value.boolean() == Some(true) => Keyword::UniqueItems,
            "contains" => Keyword::Contains {
                least: schema.entry("minContains").and_then(|least| self.count(least)).unwrap_or(1),
                most: schema.entry("maxContains").and_then(|most| self.count(most)),
                schema: self.schema_in(entry)?,
            },
            "allOf" => Keyword::AllOf(self.schema_list(entry)?),
            "anyOf" => Keyword::AnyOf(self.schema_list(entry)?),
            "oneOf" => Keyword::OneOf(self.schema_list(entry)?),
            "not" => Keyword::Not(self.schema_in(entry)?),
            "if" => Keyword::If {
                then: self.schema_under(schema, "then"),
                otherwise: self.schema_under(schema, "else"),
                condition: self.schema_in(entry)?,
            },
            "$ref" => Keyword::AllOf(vec![self.reference(entry)?]),
            "$defs" | "definitions" => {
                for definition in self.entries(Some(entry)) {
                    self.schema_in(definition);
                }
                return None;
            }
            _ => return None,
        })
    }

    fn scalar_test(&mut self, keyword: &'static str, entry: &Entry, shape: &str) -> Option<Keyword> {
        ScalarTest::new(keyword, entry.value.to_json()).map(Keyword::Scalar).or_else(|| self.wants(entry, shape))
    }

    fn size(&mut self, entry: &Entry, of: JsonKind, bound: fn(f64) -> Bound) -> Option<Keyword> {
        Some(Keyword::Size(of, bound(self.count(entry)? as f64)))
    }

    fn kinds(&mut self, entry: &Entry) -> Option<Vec<JsonKind>> {
        let written = match entry.value.items() {
            [] => std::slice::from_ref(&entry.value),
            items => items,
        };

        let mut kinds = Vec::new();
        for node in written {
            let name = node.scalar().map_or("", |scalar| &scalar.text);
            let Some(&(_, kind)) = JsonKind::BY_NAME.iter().find(|(own, _)| *own == name) else {
                let all = JsonKind::BY_NAME.map(|(name, _)| name);
                self.fault(
                    node.span,
                    format!("`type` must be {}", wording::list(all, "or")),
                    names::nearest(name, all),
                );
                return None;
            };
            kinds.push(kind);
        }
        Some(kinds)
    }

    fn dependents(&mut self, entry: &'a Entry) -> Vec<Keyword> {
        let mut keywords = Vec::new();
        for dependent in self.entries(Some(entry)) {
            let takes_names = match entry.name() {
                "dependencies" => dependent.value.is_list(),
                other => other == "dependentRequired",
            };
            let schema = if takes_names {
                self.names(dependent).map(|names| self.add(vec![Keyword::Required(names)]))
            } else {
                self.schema_in(dependent)
            };
            keywords.extend(schema.map(|schema| Keyword::Dependent(name_of(dependent), schema)));
        }
        keywords
    }

    fn properties(&mut self, schema: &'a Node) -> Option<Keyword> {
        let mut named = Vec::new();
        for entry in self.entries(schema.entry("properties")) {
            named.extend(self.schema_in(entry).map(|id| (name_of(entry), id)));
        }
        let mut by_pattern = Vec::new();
        for entry in self.entries(schema.entry("patternProperties")) {
            by_pattern.extend(self.pattern(&entry.key).zip(self.schema_in(entry)));
        }
        let others = self.schema_under(schema, "additionalProperties");

        if named.is_empty() && by_pattern.is_empty() && others.is_none() {
            return None;
        }
        Some(Keyword::Properties(Properties { named, by_pattern, others }))
    }

    fn items(&mut self, schema: &'a Node) -> Option<Keyword> {
        let (first, rest) = match schema.entry("items") {
            Some(listed) if !listed.value.items().is_empty() => (Some(listed), "additionalItems"),
            _ => (schema.entry("prefixItems"), "items"),
        };
        let first = first.and_then(|first| self.schema_list(first)).unwrap_or_default();
        let rest = self.schema_under(schema, rest);
        if first.is_empty() && rest.is_none() { None } else { Some(Keyword::Items { first, rest }) }
    }
}

fn name_of(entry: &Entry) -> Name {
    Name { text: entry.name().into(), span: entry.key.span }
}
