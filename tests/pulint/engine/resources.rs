//! What the dry run sends for resources and their options, and the fixes for those.

use serde_json::{Value, json};

use crate::support::case::small_schemas;
use crate::support::{Sandbox, items};

fn sandbox(program: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", program);
    sandbox
}

fn planned(plan: &Value, key: &str) -> Value {
    items(&plan["resources"]).iter().find(|resource| resource["key"] == key).unwrap().clone()
}

#[test]
fn nulls_are_dropped_from_maps_and_outputs_but_not_from_lists() {
    let sandbox = sandbox(
        "resources:
  pet:
    type: random:RandomPet
    properties:
      keepers: {owner: web, spare: null}
outputs:
  nothing: null
  nested: {a: null, list: [1, null]}
",
    );
    let plan = sandbox.run("eval --format json").json();
    assert_eq!(planned(&plan, "pet")["inputs"], json!({"keepers": {"owner": "web"}}));
    assert_eq!(plan["outputs"], json!({"nested": {"list": [1, null]}}));
}

#[test]
fn get_with_no_id_creates_with_no_inputs() {
    let sandbox = sandbox("resources:\n  tag:\n    type: digitalocean:Tag\n    get:\n      state: {name: web}\n");
    let tag = planned(&sandbox.run("eval --format json").exits(1).json(), "tag");
    assert_eq!((&tag["inputs"], tag.get("read")), (&json!({}), None));
}

#[test]
fn a_provider_of_another_package_is_not_applied() {
    let sandbox = sandbox(
        "resources:
  dice:
    type: pulumi:providers:random
  pet:
    type: random:RandomPet
    options:
      provider: ${dice}
  tag:
    type: digitalocean:Tag
    options:
      provider: ${dice}
",
    );
    let plan = sandbox.run("eval --format json").json();
    assert_eq!(planned(&plan, "pet")["options"], json!({"provider": {"$resource": "dice"}}));
    assert_eq!(planned(&plan, "tag")["options"], json!({}));
}

#[test]
fn the_fixes_of_options_leave_a_program_that_deploys() {
    let sandbox = sandbox(
        "variables:
  keep: true
resources:
  pet:
    type: random:RandomPet
    options:
      protect: ${keep}
      deletedWith: ${owner}
      customTimeouts:
        create: 10 minutes
      aliases:
        - oldPet
  owner:
    type: random:RandomPet
",
    );
    sandbox.run("check --fix --unsafe-fixes").exits(0);

    let expected = json!({
        "protect": true,
        "deletedWith": {"$resource": "owner"},
        "customTimeouts": {"create": "10m"},
        "aliases": [{"name": "oldPet"}],
        "dependsOn": [{"$resource": "owner"}],
    });
    assert_eq!(planned(&sandbox.run("eval --format json").json(), "pet")["options"], expected);
}

#[test]
fn an_alias_that_is_withheld_is_not_described() {
    let sandbox = sandbox(
        "resources:
  pet:
    type: random:RandomPet
    options:
      aliases:
        - fn::secret: hunter2
",
    );
    let report = sandbox.run("check --format json").exits(1).json();
    assert_eq!(report["diagnostics"][0]["message"], "an alias that is a string must be a whole URN");
}
