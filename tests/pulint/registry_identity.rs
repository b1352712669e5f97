//! A package is its source, publisher and name: in resolution, in the cache and in the lock.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::support::registry::{Fault, Registry, WIDGET, schema};
use crate::support::{Sandbox, items};

const BRIDGED: &str = "packages: {gadgets: {source: terraform-provider, parameters: [zeta/gadgets, 1.2.0]}}\n";
const FORKED: &str = "    options: {version: 1.2.0, pluginDownloadURL: 'github://api.github.com/fork'}\n";

/// It passes only with the schema that has this input.
fn widget_with(input: &str) -> String {
    format!("{WIDGET}    properties: {{{input}: a}}\n")
}

/// Four publishers have a `gadgets` 1.2.0, and a project wants each.
fn namesakes() -> (Registry, Sandbox) {
    let registry = Registry::start();
    registry.publish("opentofu", "zeta", "gadgets", "1.2.0");
    registry.publish("pulumi", "fork", "gadgets", "1.2.0");
    registry.publish("pulumi", "named", "gadgets", "1.2.0");

    let sandbox = Sandbox::new();
    sandbox
        .write(".git/HEAD", "")
        .write_program("usual/Pulumi.yaml", &widget_with("pulumi1x2x0"))
        .write_program("bridged/Pulumi.yaml", &(widget_with("zeta1x2x0") + BRIDGED))
        .write_program("forked/Pulumi.yaml", &(widget_with("fork1x2x0") + FORKED))
        .write_program("named/Pulumi.yaml", &(widget_with("named1x2x0") + "packages: {gadgets: named/gadgets}\n"));
    (registry, sandbox)
}

#[track_caller]
fn assert_passes(registry: &Registry, sandbox: &Sandbox, arguments: &str) {
    registry.run(sandbox, &format!("check --require-schemas {arguments}")).exits(0).says("no findings");
}

fn lock_of(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read("pulint.lock")).unwrap()
}

#[test]
fn namesakes_are_kept_apart_in_the_cache() {
    let (registry, sandbox) = namesakes();
    for arguments in ["usual", "bridged", "forked", "named", ". --offline"] {
        assert_passes(&registry, &sandbox, arguments);
    }
}

#[test]
fn namesakes_are_kept_apart_in_the_lock_and_when_vendored() {
    let (registry, sandbox) = namesakes();
    registry.run(&sandbox, "schema lock").exits(0).says("Locked 4 schemas");
    let lock = lock_of(&sandbox);
    let publishers: Vec<_> =
        items(&lock["packages"]).iter().map(|each| json!([each["source"], each["publisher"]])).collect();
    let fork = "github.com/fork/pulumi-gadgets";
    assert_eq!(
        json!(publishers),
        json!([["opentofu", "zeta"], ["pulumi", "named"], ["pulumi", "pulumi"], ["url", fork]])
    );

    // What is vendored first must not pass for its namesakes.
    registry.run(&sandbox, "schema vendor usual").exits(0).says(".pulint/schemas/gadgets-1.2.0.json.gz");
    registry.run(&sandbox, "schema vendor").exits(0).says(".pulint/schemas/opentofu/zeta/gadgets-1.2.0.json.gz");
    registry.run(&sandbox, "schema clean");
    assert_passes(&registry, &sandbox, "--offline");

    registry.run(&sandbox, "schema lock --offline").exits(0);
    assert_eq!(lock_of(&sandbox), lock);
}

#[test]
fn with_no_exact_match_nothing_stands_in_and_the_message_names_the_others() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write(".home/schemas/gadgets-1.0.0.json", schema("gadgets", "usual"));
    assert_passes(&registry, &sandbox, ".");

    for source in
        [BRIDGED, FORKED, "packages: {gadgets: pulumi/zeta/gadgets}\n", "packages: {gadgets: zeta/gadgets@1.0.0}\n"]
    {
        sandbox.write_program("Pulumi.yaml", &(widget_with("own") + source));
        for _ in ["asked", "remembered"] {
            let ran = registry.run(&sandbox, "check --format json").says("if you mean `pulumi/pulumi/gadgets`");
            assert_eq!(ran.findings(), ["Pulumi.yaml:5 schema-unavailable"]);
        }
    }
}

#[test]
fn a_bare_name_is_never_a_terraform_provider_or_a_strangers() {
    let registry = Registry::start();
    registry.publish("opentofu", "civo", "civo", "1.0.0");
    registry.publish("pulumi", "stranger", "parts", "1.0.0");
    registry.publish("pulumi", "stranger", "time", "9.0.0");
    registry.publish("pulumi", "pulumiverse", "time", "1.0.0");
    let sandbox =
        Sandbox::with_program("resources: {a: {type: civo:Widget}, b: {type: parts:Widget}, c: {type: time:Widget}}\n");

    let ran = registry.run(&sandbox, "check").says("Schemas: time 1.0.0.");
    ran.says("if you mean `opentofu/civo/civo`").says("if you mean `pulumi/stranger/parts`");
}

#[test]
fn a_terraform_provider_that_is_not_listed_needs_its_plugin() {
    let packages = "packages: {key: {source: terraform-provider, parameters: [zeta/rare]}}\n";
    let sandbox = Sandbox::with_program(&format!("resources: {{a: {{type: rare:Widget}}}}\n{packages}"));
    Registry::start().run(&sandbox, "check").exits(0).says("from `opentofu/zeta`").says("--run-plugins");
}

#[test]
fn a_declarations_parameter_tells_the_terraform_provider_in_the_registry_and_in_pulumis_cache() {
    let parameter = |owner: &str| {
        BASE64_STANDARD.encode(json!({"remote": {"url": format!("registry.opentofu.org/{owner}/gadgets")}}).to_string())
    };
    let (registry, sandbox) = namesakes();
    let declaration = json!({
        "packageDeclarationVersion": 1,
        "name": "terraform-provider",
        "parameterization": {"name": "gadgets", "version": "1.2.0", "value": parameter("zeta")},
    });
    let namesake =
        json!({"name": "gadgets", "version": "1.2.0", "parameterization": {"parameter": parameter("other")}});
    sandbox
        .write_program("bridged/Pulumi.yaml", &widget_with("zeta1x2x0"))
        .write("bridged/sdks/gadgets.yaml", declaration.to_string())
        .write(".home/schemas/terraform-provider-1.0.0-0123456789ab.json", namesake.to_string());

    assert_passes(&registry, &sandbox, "bridged");
}

#[test]
fn pulumis_cache_gives_a_fork_only_to_those_that_name_its_url() {
    let (registry, sandbox) = namesakes();
    let hash = hex::encode(&Sha256::digest("github://api.github.com/fork")[..6]);
    sandbox.write(format!(".home/schemas/gadgets-1.2.0-{hash}.json"), schema("gadgets", "fork1x2x0"));

    assert_passes(&registry, &sandbox, "forked --offline");
    registry.run(&sandbox, "check usual --offline").exits(0).says("schema-unavailable");
}

#[test]
fn one_resources_download_url_serves_the_others() {
    let (registry, sandbox) = namesakes();
    let other = "  b: {type: gadgets:Widget, properties: {fork1x2x0: a}}\n";
    sandbox.write_program("forked/Pulumi.yaml", &format!("{WIDGET}{FORKED}{other}"));
    assert_passes(&registry, &sandbox, "forked");
}

#[test]
fn a_lock_holds_for_a_copy_that_was_serialised_again() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    let on_github =
        r#"{"resources": {"gadgets:index:Widget": {"description": "é", "type": "object"}}, "name": "gadgets"}"#;
    sandbox.write(".pulint/schemas/gadgets-3.0.0.json", on_github);
    registry.run(&sandbox, "schema lock").exits(0);
    let hash = lock_of(&sandbox)["packages"][0]["sha256"].clone();

    sandbox.remove(".pulint/schemas/gadgets-3.0.0.json");
    registry.publish("pulumi", "pulumi", "gadgets", "3.0.0");
    registry.set_schema(
        r#"{"name":"gadgets","version":"3.0.0","resources":{"gadgets:index:Widget":{"type":"object","description":"\u00e9"}}}"#,
    );
    assert_passes(&registry, &sandbox, ".");
    registry.run(&sandbox, "schema lock").exits(0);
    assert_eq!(lock_of(&sandbox)["packages"][0]["sha256"], hash);

    sandbox.write(".pulint/schemas/gadgets-3.0.0.json", on_github.replace('é', "e"));
    registry.run(&sandbox, "check").exits(1).says("another SHA-256");
}

#[test]
fn pulumis_copy_is_not_locked_when_the_registry_cannot_be_asked() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write(".home/schemas/gadgets-1.2.0.json", schema("gadgets", "fromPlugin"));
    registry.fail("/", Fault::Status(503), usize::MAX);

    for arguments in ["schema lock", "schema lock --offline"] {
        registry.run(&sandbox, arguments).exits(2);
        assert!(!sandbox.path.join("pulint.lock").exists());
    }
}

#[test]
fn a_lock_of_release_1_binds_a_download_unless_it_invented_the_version() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    let lock = |version: &str, schema: String| {
        let entry = json!({"name": "gadgets", "version": version, "sha256": hex::encode(Sha256::digest(schema)), "default": true});
        sandbox.write("pulint.lock", json!({"version": 1, "packages": [entry]}).to_string());
        registry.run(&sandbox, "check")
    };

    lock("1.0.0", schema("gadgets", "pulumi1x0x0")).exits(0).says("Schemas: gadgets 1.0.0.");
    lock("1.0.0", schema("gadgets", "other")).exits(1).says("another SHA-256");
    lock("0.0.0", schema("gadgets", "site")).exits(0).says("is no release").says("Schemas: gadgets 1.2.0.");
}

#[test]
fn azure_natives_api_versions_are_unknown_only_where_the_plugin_lacks_them() {
    let registry = Registry::start();
    for (version, module) in [("1.0.0", "storage/v20200101"), ("2.0.0", "storage"), ("3.0.0", "storage")] {
        registry.publish("pulumi", "pulumi", "azure-native", version);
        registry
            .set_schema(json!({"name": "azure-native", "resources": {format!("azure-native:{module}:Account"): {}}}));
    }
    let check = |module: &str, version: &str| {
        let resource = format!("{{type: 'azure-native:{module}:Account', options: {{version: {version}}}}}");
        registry.run(&Sandbox::with_program(&format!("resources: {{a: {resource}}}\n")), "check")
    };

    check("storage/v20230101", "2.0.0").exits(0).says("note[schema-unavailable]").says("leaves out API versions");
    check("storage/vague", "2.0.0").exits(1).says("unknown-type");
    check("storage/v20230101", "1.0.0").exits(1).says("unknown-type");
    check("storage/v20230101", "3.0.0").exits(1).says("pulumi package add azure-native storage v20230101");
}

#[test]
fn an_api_version_among_the_parameters_is_no_version_of_the_package() {
    let registry = Registry::start();
    let packages = "packages: {gadgets: {source: azure-native, version: 3.0.0, parameters: [storage, v20240101]}}\n";
    let sandbox = Sandbox::with_program(&(widget_with("own") + packages));
    registry.run(&sandbox, "check").exits(0).says("no schema for package `gadgets`,").says("--run-plugins");

    sandbox.write(".pulint/schemas/gadgets-3.0.0.json", schema("gadgets", "own"));
    assert_passes(&registry, &sandbox, ".");
}

#[test]
fn a_published_schema_may_have_overlays_and_merges() {
    let registry = Registry::start();
    registry.publish("pulumi", "pulumi", "gadgets", "3.0.0");
    registry.set_schema(
        "\
name: gadgets
first: &first {size: {type: integer}, label: {type: integer}}
second: &second {<<: *first, colour: {type: string}}
resources:
  gadgets:index:Widget:
    inputProperties: {<<: [*second, {size: {type: boolean}}], label: {type: string}}
  gadgets:index:Helper: {isOverlay: true}
",
    );
    let rest = "    properties: {size: 1, label: a, colour: b}\n  b: {type: gadgets:Helper}\n";

    let ran = registry.run(&Sandbox::with_program(&format!("{WIDGET}{rest}")), "check --format json");
    assert_eq!(ran.says("only in the SDKs").findings(), ["Pulumi.yaml:7 unknown-type"]);
}

#[test]
fn what_is_vendored_keeps_its_publisher_with_no_lock_to_tell_it() {
    for is_in_pulumis_cache in [false, true] {
        let (registry, sandbox) = namesakes();
        if is_in_pulumis_cache {
            sandbox.write(".home/schemas/gadgets-1.2.0.json", schema("gadgets", "pulumi1x2x0"));
            registry.run(&sandbox, "schema vendor usual --offline").exits(0);
        }
        registry.run(&sandbox, "schema vendor usual").exits(0);
        assert_passes(&registry, &sandbox, ".");

        registry.run(&sandbox, "schema lock usual").exits(0);
        assert_eq!(lock_of(&sandbox)["packages"][0]["publisher"], "pulumi");
        assert_passes(&registry, &sandbox, ".");
    }
}

#[test]
fn a_file_that_release_1_vendored_serves_beside_a_newer_one() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    registry.run(&sandbox, "schema vendor").exits(0);

    sandbox.write(".pulint/schemas/gadgets-0.5.0.json", schema("gadgets", "old"));
    sandbox.write_program("Pulumi.yaml", &(widget_with("old") + "    options: {version: 0.5.0}\n"));
    assert_passes(&registry, &sandbox, "--offline");
}

#[test]
fn a_lock_of_release_1_does_not_give_its_version_to_a_namesake() {
    let (registry, sandbox) = namesakes();
    let hash = hex::encode(Sha256::digest(schema("gadgets", "pulumi1x0x0")));
    let entry = json!({"name": "gadgets", "version": "1.0.0", "sha256": hash, "default": true});
    sandbox
        .write("pulint.lock", json!({"version": 1, "packages": [entry]}).to_string())
        .write_program("usual/Pulumi.yaml", &widget_with("pulumi1x0x0"))
        .write_program("bridged/Pulumi.yaml", &(widget_with("zeta1x2x0") + &BRIDGED.replace(", 1.2.0", "")));

    registry.run(&sandbox, "check bridged --offline").says("in pulint.lock").says("--update");
    registry.run(&sandbox, "check bridged --require-schemas").exits(0).says("no findings").says("is passed over");

    registry.run(&sandbox, "schema lock bridged").exits(0);
    assert_passes(&registry, &sandbox, "usual bridged");
}
