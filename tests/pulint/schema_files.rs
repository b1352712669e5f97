//! Schemas, indexes, locks and settings on disk that are damaged, changed by git, or not what they seem.

use std::fs;

use memchr::memmem;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::registry::{Registry, WIDGET, schema};
use crate::support::{Sandbox, files_below};

const VENDORED: &str = ".pulint/schemas/gadgets-1.2.0.json";

fn program() -> Sandbox {
    Sandbox::with_program(&format!("{WIDGET}    properties: {{pulumi1x2x0: a}}\n"))
}

/// Flips the bit that makes a letter a capital, at the last place where the cache has this text.
fn flip_bit_in_cache(sandbox: &Sandbox, text: &str) {
    let mut flipped = 0;
    for file in files_below(&sandbox.path.join(".cache")) {
        let mut bytes = fs::read(&file).unwrap();
        let Some(place) = memmem::rfind(&bytes, text.as_bytes()) else { continue };
        bytes[place] ^= 0x20;
        fs::write(file, bytes).unwrap();
        flipped += 1;
    }
    assert_eq!(flipped, 1);
}

#[test]
fn a_damaged_index_is_made_again_from_its_file() {
    let registry = Registry::start();
    let sandbox = program();
    sandbox.write(VENDORED, schema("gadgets", "pulumi1x2x0"));
    registry.run(&sandbox, "schema lock").exits(0);

    // A member, a token and the header. Each flip finds its text again only if the index was written anew.
    for text in ["pulumi1x2x0", "pulumi1x2x0", "index:Widget", "is_bridged"] {
        flip_bit_in_cache(&sandbox, text);
        registry.run(&sandbox, "check --offline --require-schemas").exits(0).says("no findings");
    }
}

#[test]
fn a_damaged_download_is_reported_never_vendored_and_fetched_again() {
    let registry = Registry::start();
    let sandbox = program();
    registry.run(&sandbox, "check").says("no findings");

    flip_bit_in_cache(&sandbox, "pulumi1x2x0");
    registry.run(&sandbox, "check --require-schemas").exits(2).says("cache is damaged").omits("unknown-property");
    registry.run(&sandbox, "check").says("no findings");

    flip_bit_in_cache(&sandbox, "pulumi1x2x0");
    registry.run(&sandbox, "schema vendor").exits(2).says("cache is damaged");
    registry.run(&sandbox, "check").says("no findings");

    flip_bit_in_cache(&sandbox, "index:Widget");
    registry.run(&sandbox, "check --offline").says("gadgets-1.2.0.index cannot be used");
    registry.run(&sandbox, "check").says("no findings");
}

#[test]
fn a_type_on_a_damaged_page_of_a_download_is_not_called_unknown() {
    let registry = Registry::start();
    // They fill two pages, which alone hold one token right after another.
    let mut resources = json!({"gadgets:index:Widget": {}});
    for number in 0..100 {
        resources[format!("gadgets:index:Widget{number}x")] = json!({});
    }
    registry.set_schema(json!({"name": "gadgets", "resources": resources}));
    let sandbox = Sandbox::with_program(WIDGET);
    let rule =
        "house-rules:\n  kept:\n    types: [gadgets:Widget]\n    options: {properties: {protect: {const: true}}}\n";
    sandbox.write(".pulint.yml", rule);
    registry.run(&sandbox, "check").says("no findings");

    flip_bit_in_cache(&sandbox, "Widgetgadgets");
    registry.run(&sandbox, "check").says("cache is damaged").omits("unknown-type").omits("matches no resource type");
    registry.run(&sandbox, "check").says("no findings");

    flip_bit_in_cache(&sandbox, "Widgetgadgets");
    registry.run(&sandbox, "schema show gadgets:Widget").exits(2).says("cache is damaged").omits("has no");
}

#[test]
fn line_endings_do_not_change_a_schemas_hash() {
    let with_lf = schema("gadgets", "pulumi1x2x0").replace(',', ",\n") + "\n";
    let with_crlf = with_lf.replace('\n', "\r\n");
    let sandbox = program();

    let mut locks = Vec::new();
    for checked_out in [&with_lf, &with_crlf] {
        sandbox.write(VENDORED, checked_out);
        sandbox.run("schema lock --update").exits(0);
        locks.push(sandbox.read("pulint.lock"));

        // Release 1 hashed the bytes as they were.
        for hashed in [&with_lf, &with_crlf] {
            let entry = json!({"name": "gadgets", "version": "1.2.0", "sha256": hex::encode(Sha256::digest(hashed))});
            sandbox.write("pulint.lock", json!({"version": 1, "packages": [entry]}).to_string());
            sandbox.run("check").exits(0).says("no findings");
        }
    }
    assert_eq!(locks[0], locks[1]);
}

#[test]
fn a_windows_path_is_a_local_package() {
    let registry = Registry::start();
    for path in [r"C:\src\x", "c:/src/x", r"C:\src@work\x", r".\x"] {
        let sandbox = Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: '{path}'}}\n"));
        registry.run(&sandbox, "check").exits(0).says("`gadgets` is not checked: it is a local");
    }
    assert_eq!(registry.requests(), []);
}

#[test]
fn a_type_that_cannot_be_read_is_reported() {
    let widget = json!({"inputProperties": {"pulumi1x2x0": {"$ref": "#/types/gadgets:index:Part"}}});
    let types = json!({"gadgets:index:Part": {"properties": 5}, "gadgets:index:Unused": {"properties": 5}});
    let sandbox = program();
    sandbox.write(
        VENDORED,
        json!({"name": "gadgets", "resources": {"gadgets:index:Widget": widget}, "types": types}).to_string(),
    );

    sandbox.run("check").says("`gadgets:index:Part` in the schema of gadgets 1.2.0 cannot be read").omits("Unused");
}

#[test]
fn an_unusable_file_that_is_passed_over_is_reported() {
    let registry = Registry::start();
    for (folder, options) in [(".pulint/schemas", "{version: 1.0.0}"), (".home/schemas", "{}")] {
        let sandbox = Sandbox::with_program(&format!("{WIDGET}    options: {options}\n"));
        sandbox.write(format!("{folder}/gadgets-1.1.0.json"), schema("gadgets", "a"));
        sandbox.write(format!("{folder}/gadgets-1.3.0.json"), "{");

        registry.run(&sandbox, "check --offline").says("gadgets 1.1.0").says("gadgets-1.3.0.json cannot be used");
    }
}

#[test]
fn a_folder_that_cannot_be_listed_is_reported() {
    let sandbox = program();
    sandbox.write(".pulint/schemas", "a file where the folder should be");
    sandbox.run("check").says("schemas cannot be listed");
}

#[cfg(unix)]
#[test]
fn a_link_must_lead_to_something_in_the_repository() {
    let elsewhere = Sandbox::new();
    let fill = |sandbox: &Sandbox| {
        sandbox
            .write("kept/.pulint.yml", "{}\n")
            .write("kept/pulint.lock", r#"{"version": 1, "packages": []}"#)
            .write(format!("kept/{VENDORED}"), schema("gadgets", "pulumi1x2x0"));
    };
    fill(&elsewhere);

    for name in [".pulint.yml", "pulint.lock", ".pulint", ".pulint/schemas", VENDORED] {
        let sandbox = program();
        fill(sandbox.write(".git/HEAD", ""));
        let link = sandbox.path.join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        let check_with_link_to = |target| {
            std::os::unix::fs::symlink(target, &link).unwrap();
            let ran = sandbox.run("check");
            sandbox.remove(name);
            ran
        };

        check_with_link_to(sandbox.path.join("gone"))
            .exits(2)
            .says(&format!("{name}: it is a link that cannot be followed"));
        check_with_link_to(elsewhere.path.join("kept").join(name))
            .exits(2)
            .says(&format!("{name}: it is a link, and what it leads to is not read"));
        check_with_link_to(sandbox.path.join("kept").join(name)).exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_local_packages_schema_is_not_read_through_a_link_out_of_the_repository() {
    let elsewhere = Sandbox::new();
    elsewhere.write("kept/schema.json", schema("gadgets", "size"));

    for (link, target) in [("local/schema.json", "kept/schema.json"), ("local", "kept")] {
        let sandbox =
            Sandbox::with_program(&format!("{WIDGET}    properties: {{sise: a}}\npackages: {{gadgets: ./local}}\n"));
        sandbox.write(".git/HEAD", "").write("kept/schema.json", schema("gadgets", "size"));
        let path = sandbox.path.join(link);
        fs::create_dir_all(path.parent().unwrap()).unwrap();

        std::os::unix::fs::symlink(elsewhere.path.join(target), &path).unwrap();
        sandbox.run("check").exits(0).says("note[not-checked]").says("schema.json is not read: it lies outside");

        fs::remove_file(&path).unwrap();
        std::os::unix::fs::symlink(sandbox.path.join(target), &path).unwrap();
        sandbox.run("check").exits(1).says("unknown-property");
    }
}
