//! The judgement of random schemas and values, held against a validator.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value as Json, json};

use crate::support::case::small_schemas;
use crate::support::{Sandbox, number, text};

const KEYS: [&str; 3] = ["a", "b", "c"];
/// Stands where a value is not known.
const HOLE: &str = "${hole}";

#[test]
fn known_values_are_judged_as_a_validator_does() {
    let mut rng = Rng::with_seed(1);
    let schemas: Vec<Json> = (0..150).map(|_| schema(&mut rng, 3)).collect();
    let values: Vec<Json> = (0..60).map(|_| value(&mut rng, 2, &scalar)).collect();
    let refused = refusals(&schemas, &values, "0");

    for (rule, schema) in schemas.iter().enumerate() {
        let validator = validator(schema);
        for (resource, value) in values.iter().enumerate() {
            let is_valid = validator.is_valid(&json!({"it": value}));
            assert_eq!(refused.contains(&(rule, resource)), !is_valid, "{schema}\non {value}");
        }
    }
}

#[test]
fn no_finding_depends_on_what_is_unknown_or_secret() {
    let mut rng = Rng::with_seed(2);
    let schemas: Vec<Json> = (0..150).map(|_| schema(&mut rng, 3)).collect();
    let leaf = |rng: &mut Rng| if rng.u8(..3) == 0 { HOLE.into() } else { scalar(rng) };
    let mut values: Vec<Json> = (0..90).map(|_| value(&mut rng, 2, &leaf)).collect();
    values.retain(|value| value.to_string().contains(HOLE));

    let by_secret = refusals(&schemas, &values, "{fn::secret: x}");
    assert_eq!(by_secret, refusals(&schemas, &values, "{fn::secret: [1, 2]}"));
    let by_unknown = refusals(&schemas, &values, "${source.anything}");
    assert!(by_unknown.len() > 100, "known parts beside a hole are judged");

    for &(rule, resource) in by_unknown.union(&by_secret) {
        let validator = validator(&schemas[rule]);
        let may_be_null = by_unknown.contains(&(rule, resource));
        for _ in 0..30 {
            let filled = filled(&values[resource], &mut rng, may_be_null);
            let whole = if filled.is_null() { json!({}) } else { json!({"it": filled}) };
            assert!(!validator.is_valid(&whole), "{}\non {}\nas {filled}", schemas[rule], values[resource]);
        }
    }
}

fn for_inputs(schema: &Json) -> Json {
    json!({"properties": {"it": schema}})
}

fn validator(schema: &Json) -> jsonschema::Validator {
    jsonschema::draft202012::new(&for_inputs(schema)).unwrap()
}

/// Each schema and value, by their places, that draw a finding together.
fn refusals(schemas: &[Json], values: &[Json], hole: &str) -> BTreeSet<(usize, usize)> {
    /// The lines before the first resource, and one.
    const FIRST_LINE: usize = 7;

    let mut settings = "house-rules:\n".to_owned();
    for (place, schema) in schemas.iter().enumerate() {
        settings += &format!("  r{place}: {{types: ['acme:Thing'], inputs: {}}}\n", for_inputs(schema));
    }
    let mut program = format!("variables:\n  hole: {hole}\nresources:\n  source: {{type: acme:Source}}\n");
    for (place, value) in values.iter().enumerate() {
        program += &format!("  t{place}: {{type: acme:Thing, properties: {{it: {value}}}}}\n");
    }

    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write(".pulint.yml", settings).write_program("Pulumi.yaml", &program);
    let found = sandbox.run("check --format json --select house").exits(0).diagnostics();
    let pair = |found: &Json| {
        let rule = text(&found["rule"]).strip_prefix("house/r").unwrap().parse().unwrap();
        (rule, number(&found["range"]["start"]["line"]) - FIRST_LINE)
    };
    found.iter().map(pair).collect()
}

fn filled(holed: &Json, rng: &mut Rng, may_be_null: bool) -> Json {
    match holed {
        _ if holed == HOLE && may_be_null && rng.u8(..4) == 0 => Json::Null,
        _ if holed == HOLE => value(rng, 1, &scalar),
        Json::Array(items) => items.iter().map(|item| filled(item, rng, may_be_null)).collect(),
        Json::Object(fields) => {
            let fields = fields.iter().map(|(name, field)| (name, filled(field, rng, may_be_null)));
            fields.filter(|(_, field)| !field.is_null()).collect()
        }
        _ => holed.clone(),
    }
}

fn scalar(rng: &mut Rng) -> Json {
    rng.choice([json!(1), json!(2), json!(2.5), json!("x"), json!("xy"), json!(true)]).unwrap()
}

fn value(rng: &mut Rng, depth: usize, leaf: &dyn Fn(&mut Rng) -> Json) -> Json {
    match rng.u8(..5) {
        _ if depth == 0 => leaf(rng),
        0 => leaf(rng),
        1 | 2 => (0..rng.u8(..4)).map(|_| value(rng, depth - 1, leaf)).collect(),
        _ => {
            let keys: Vec<&str> = KEYS.into_iter().filter(|_| rng.bool()).collect();
            keys.into_iter().map(|key| (key, value(rng, depth - 1, leaf))).collect()
        }
    }
}

fn schema(rng: &mut Rng, depth: usize) -> Json {
    let key = rng.choice(KEYS).unwrap();
    let size = rng.u8(1..3);
    if depth == 0 || rng.u8(..5) == 0 {
        let simple = [
            json!(rng.bool()),
            json!({"type": rng.choice(["string", "integer", "number", "array", "object"])}),
            json!({"const": value(rng, 1, &scalar)}),
            json!({"enum": [scalar(rng), value(rng, 1, &scalar)]}),
            json!({"pattern": "y$", "exclusiveMinimum": 1}),
            json!({"maxLength": 1, "multipleOf": 2}),
            json!({"minItems": size, "minProperties": size}),
            json!({"maxItems": size, "maxProperties": size}),
            json!({"required": [key]}),
            json!({"uniqueItems": true, "dependentRequired": {key: ["a"]}}),
        ];
        return rng.choice(simple).unwrap();
    }

    let [one, two, three] = [(); 3].map(|()| schema(rng, depth - 1));
    let compound = [
        json!({"not": one}),
        json!({"allOf": [one, two]}),
        json!({"anyOf": [one, two]}),
        json!({"oneOf": [one, two, three]}),
        json!({"if": one, "then": two, "else": three}),
        json!({"contains": one, "minContains": size - 1, "maxContains": size}),
        json!({"contains": one, "propertyNames": {"enum": ["a", key]}}),
        json!({"prefixItems": [one], "items": two, "dependentSchemas": {key: three}}),
        json!({"properties": {key: one}, "patternProperties": {"^b": two}, "additionalProperties": three}),
    ];
    rng.choice(compound).unwrap()
}
