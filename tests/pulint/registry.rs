//! Finding and downloading schemas, against a registry on loopback.

use std::fs::{self, File};
use std::thread;
use std::time::UNIX_EPOCH;

use crate::support::registry::{Fault, Registry, WIDGET, schema};
use crate::support::{Sandbox, files_below, run};

const ANSWERS: &str = ".cache/schemas-v3/answers";
const INDEX: &str = ".cache/schemas-v3/packages/pulumi/pulumi/gadgets-1.2.0.index";

fn gadgets() -> String {
    schema("gadgets", "local")
}

fn pinned(version: &str) -> Sandbox {
    Sandbox::with_program(&format!("{WIDGET}    properties: {{wrong: 1}}\n    options: {{version: {version}}}\n"))
}

#[test]
fn a_first_run_downloads_and_a_warm_run_asks_nothing() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}  b:\n    type: nowhere:Widget\n"));
    let requests_of_a_run = || {
        let ran = registry.run(&sandbox, "check").exits(0);
        ran.says("Schemas: gadgets 1.2.0.").says("the registry has no such package");
        registry.requests()
    };

    assert_ne!(requests_of_a_run(), []);
    assert_eq!(requests_of_a_run(), []);
    registry.run(&sandbox, "check --offline").says("Schemas: gadgets 1.2.0.");
}

#[test]
fn an_old_answer_is_asked_for_again() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    registry.run(&sandbox, "check").says("Schemas: gadgets 1.2.0.");

    registry.publish("pulumi", "pulumi", "gadgets", "2.0.0");
    for answer in files_below(&sandbox.path.join(ANSWERS)) {
        File::options().write(true).open(answer).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }

    registry.run(&sandbox, "check").says("Schemas: gadgets 2.0.0.");
}

#[test]
fn each_source_comes_before_the_next() {
    let registry = Registry::start();
    let mut sandbox = pinned("1.0.0");
    let source = |sandbox: &Sandbox| {
        registry.run(sandbox, "check --format json").json()["summary"]["packages"][0]["source"].take()
    };

    sandbox.write(".home/plugins/schema-gadgets-1.0.0-.json", gadgets());
    assert_eq!(source(&sandbox), "Pulumi's cache");
    assert_eq!(registry.requests(), []);

    sandbox.remove(".home/plugins/schema-gadgets-1.0.0-.json");
    assert_eq!(source(&sandbox), "registry");

    sandbox.write(".home/schemas/gadgets-1.0.0-0123456789ab.json", gadgets());
    assert_eq!(source(&sandbox), "cache");

    sandbox.write(".pulint/schemas/gadgets-1.0.0.json", gadgets());
    assert_eq!(source(&sandbox), "vendored");

    sandbox.write("own/gadgets-1.0.0.json", gadgets());
    sandbox.use_schemas_in("own");
    assert_eq!(source(&sandbox), "schema folder");
}

#[track_caller]
fn assert_uses(registry: &Registry, sandbox: &Sandbox, package: &str) {
    registry.run(sandbox, "check").exits(0).says(&format!("Schemas: {package}."));
}

#[test]
fn the_version_comes_from_the_default_provider() {
    let provider = "  p: {type: 'pulumi:providers:gadgets', defaultProvider: true, options: {version: v1.0}}\n";
    assert_uses(&Registry::start(), &Sandbox::with_program(&format!("{WIDGET}{provider}")), "gadgets 1.0.0");
}

#[test]
fn the_version_comes_from_the_packages_section() {
    let sandbox = Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: gadgets@1.0.0}}\n"));
    assert_uses(&Registry::start(), &sandbox, "gadgets 1.0.0");
}

#[test]
fn the_version_comes_from_a_package_declaration() {
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write("sdks/gadgets/gadgets-1.0.0.yaml", "packageDeclarationVersion: 1\nname: gadgets\nversion: 1.0.0\n");

    assert_uses(&Registry::start(), &sandbox, "gadgets 1.0.0");
}

#[test]
fn the_version_comes_from_the_latest_stable_plugin_that_is_installed() {
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write(".home/plugins/resource-gadgets-v1.0.0/x", "");
    sandbox.write(".home/plugins/resource-gadgets-v1.2.0-rc.1/x", "");

    assert_uses(&Registry::start(), &sandbox, "gadgets 1.0.0");
}

#[test]
fn a_local_plugin_brings_its_own_schema() {
    let sandbox = Sandbox::with_program(&format!("{WIDGET}plugins: {{providers: [{{name: gadgets, path: bin}}]}}\n"));
    sandbox.write("bin/schema.json", gadgets());

    assert_uses(&Registry::start(), &sandbox, "gadgets (local)");
}

#[test]
fn a_bridged_package_has_the_version_of_its_parameters() {
    let registry = Registry::start();
    registry.publish("opentofu", "example-org", "bridged", "3.0.0");
    registry.publish("opentofu", "example-org", "bridged", "3.1.0");
    let sandbox = Sandbox::with_program(
        "\
resources: {a: {type: bridged:Widget}}
packages:
  bridged: {source: terraform-provider, version: 0.9.0, parameters: [example-org/bridged, 3.0.0]}
",
    );

    assert_uses(&registry, &sandbox, "bridged 3.0.0");
}

#[test]
fn a_parameterized_schema_is_found_under_its_base_plugins_name() {
    let declaration = "\
packageDeclarationVersion: 1
name: base
version: 0.1.0
parameterization: {name: gadgets, version: 7.0.0, value: eA==}
";
    let versioned = gadgets().replacen('{', r#"{"version":"7.0.0","#, 1);
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write("sdks/g.yaml", declaration).write(".home/schemas/base-0.1.0-0123456789ab.json", versioned);

    assert_uses(&Registry::start(), &sandbox, "gadgets 7.0.0");
}

#[test]
fn a_version_that_cannot_be_had_gets_a_stand_in_of_its_major() {
    let registry = Registry::start();
    let sandbox = pinned("1.1.0");
    registry.run(&sandbox, "check").exits(0).says("no such package or version");

    sandbox.write(".pulint/schemas/gadgets-1.0.0.json", gadgets());
    sandbox.write(".pulint/schemas/gadgets-2.0.0.json", gadgets());
    registry.run(&sandbox, "check").exits(0).says("gadgets 1.0.0 stands in").says("warning[unknown-property]");
}

#[test]
fn the_publisher_is_chosen_across_pages() {
    let registry = Registry::start();
    registry.publish("pulumi", "zeta", "gadgets", "5.0.0");
    let sandbox =
        Sandbox::with_program(&format!("{WIDGET}    options: {{pluginDownloadURL: 'github://api.github.com/zeta'}}\n"));

    registry.run(&sandbox, "check").says("gadgets 5.0.0");
    assert!(registry.requests().iter().any(|request| request.path.contains("continuationToken")));
}

#[test]
fn the_token_goes_to_the_api_alone() {
    let registry = Registry::start();
    registry.publish("private", "mine", "gadgets", "6.0.0");

    for (redirects, used) in [(0, "gadgets 6.0.0"), (1, "gadgets")] {
        let sandbox = Sandbox::with_program(WIDGET);
        registry.fail("/api/", Fault::Redirect, redirects);
        run(registry.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", "pul-secret"))
            .says(used)
            .omits("pul-secret");

        let requests = registry.requests();
        assert_eq!(requests.iter().filter(|request| request.path.starts_with("/moved")).count(), redirects);
        for request in requests {
            assert_eq!(request.token.is_some(), request.path.starts_with("/api/"), "{request:?}");
        }
    }
}

#[test]
fn a_proxy_is_used() {
    let registry = Registry::start();
    let proxy = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);

    run(registry.command(&sandbox, "check").env("HTTP_PROXY", &proxy.url)).says("gadgets 1.2.0");
    assert_eq!(registry.requests(), []);
    assert_ne!(proxy.requests(), []);
}

#[test]
fn a_proxy_that_cannot_be_used_is_not_gone_around() {
    let registry = Registry::start();
    let host = registry.url.trim_start_matches("http://");

    for address in [format!("socks5://me:hunter2@{host}"), format!("ftp://{host}"), format!("http://a b@{host}")] {
        for variable in ["HTTPS_PROXY", "all_proxy"] {
            let sandbox = Sandbox::with_program(WIDGET);
            let ran = run(registry.command(&sandbox, "check --require-schemas").env(variable, &address)).exits(2);
            ran.says("is not the address of an HTTP or HTTPS proxy").omits("hunter2");
        }
    }
    assert_eq!(registry.requests(), []);
}

#[test]
fn a_host_in_no_proxy_is_asked_directly() {
    let registry = Registry::start();
    let proxy = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);

    let mut command = registry.command(&sandbox, "check");
    run(command.env("HTTPS_PROXY", &proxy.url).env("NO_PROXY", "localhost, 127.0.0.1")).says("gadgets 1.2.0");
    assert_eq!(proxy.requests(), []);
}

#[test]
fn an_invalid_timeout_is_reported() {
    let registry = Registry::start();
    for timeout in ["10s", "0", "NaN"] {
        let sandbox = Sandbox::with_program(WIDGET);
        let ran = run(registry.command(&sandbox, "check").env("PULINT_TIMEOUT", timeout));
        ran.says("PULINT_TIMEOUT is not a number of seconds").says("gadgets 1.2.0");
    }
}

#[test]
fn each_fault_gives_one_message_and_leaves_the_cache_sound() {
    let faults = [
        ("/api/", Fault::Status(429), "too many requests"),
        ("/api/", Fault::Status(500), "HTTP 500"),
        ("/api/", Fault::Status(401), "PULUMI_ACCESS_TOKEN"),
        ("/api/", Fault::Html, "not the JSON"),
        ("/api/", Fault::Body(r#"{"message": "busy"}"#), "not the JSON"),
        ("/files/", Fault::Body(r#"{"name": "gadgets", "message": "busy"}"#), "declares nothing"),
        ("/files/", Fault::Status(404), "HTTP 404"),
        ("/files/", Fault::Html, "a web page"),
        ("/files/", Fault::Cut, "cut short"),
        ("/files/", Fault::Stall, "stopped answering"),
        ("/files/", Fault::Huge, "limit of 512 MiB"),
    ];
    let program = format!("{WIDGET}  b: {{type: gadgets:Widget}}\noutputs: {{a: '${{pulumi.x}}'}}\n");
    let expected = ["Pulumi.yaml:5 schema-unavailable", "Pulumi.yaml:7 unknown-attribute"];

    for (place, fault, cause) in faults {
        let registry = Registry::start();
        let sandbox = Sandbox::with_program(&program);
        registry.fail(place, fault, usize::MAX);

        let timeout = if matches!(fault, Fault::Stall) { "1" } else { "60" };
        let ran = run(registry.command(&sandbox, "check --format json").env("PULINT_TIMEOUT", timeout)).says(cause);
        assert_eq!(ran.findings(), expected, "{fault:?}");

        registry.recover();
        registry.run(&sandbox, "check").says("Schemas: gadgets 1.2.0.");
    }
}

#[test]
fn a_passing_fault_is_retried_and_a_lasting_one_falls_back_on_the_cache() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    registry.fail("/", Fault::Status(503), 3);
    registry.run(&sandbox, "check").says("no findings");

    fs::remove_dir_all(sandbox.path.join(ANSWERS)).unwrap();
    registry.fail("/", Fault::Status(503), usize::MAX);
    registry.run(&sandbox, "check --require-schemas").exits(0).says("gadgets 1.2.0 is used, and may not be the latest");
}

#[test]
fn eight_runs_at_once_download_once() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);

    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| registry.run(&sandbox, "check").exits(0).says("no findings"));
        }
    });

    assert_eq!(registry.requests().iter().filter(|request| request.path.starts_with("/files/")).count(), 1);
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_costs_only_time() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);
    sandbox.write(".cache", "a file where the folder should be");
    let ran = registry.run(&sandbox, "check").exits(0).says("gadgets 1.2.0").says("PULINT_CACHE_DIR");
    assert_eq!(ran.err.lines().count(), 1);

    sandbox.remove(".cache");
    sandbox.write(INDEX, "half an ind");
    registry.run(&sandbox, "check").says("no findings");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_no_half_file() {
    use crate::support::after_shell;

    let registry = Registry::start();
    let sandbox = Sandbox::with_program(WIDGET);

    // Past the limit on a file's size a write fails if the signal is ignored, and kills the process if not.
    for (trap, status) in [("trap '' XFSZ;", 0), ("", -1)] {
        let limits = format!("{trap} ulimit -c 0; ulimit -f 0");
        run(&mut after_shell(&limits, &registry.command(&sandbox, "check"))).exits(status);
        assert!(!sandbox.path.join(INDEX).exists());
    }

    registry.run(&sandbox, "check").says("no findings");
    assert!(sandbox.path.join(INDEX).exists());
}

#[test]
fn a_name_or_version_cannot_lead_out_of_the_cache() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(
        "\
resources:
  a: {type: '../../escape:Widget'}
  b: {type: 'pulumi:providers:/escape'}
  c: {type: gadgets:Widget, options: {version: 1.0.0/../../../escape}}
",
    );

    registry.run(&sandbox, "check").exits(1).says("not a valid name for a package").says("invalid-option");
    assert!(registry.requests().iter().all(|request| !request.path.contains("escape")));
    assert!(files_below(&sandbox.path).iter().all(|file| !file.to_string_lossy().contains("escape")));
}

#[cfg(unix)]
#[test]
fn a_plugin_runs_only_when_the_user_asks() {
    use std::os::unix::fs::PermissionsExt;

    let registry = Registry::start();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: 'example.com/org/gadgets@v4.0.0'}}\n"));
    let script = format!("#!/bin/sh\necho \"$@\" > '{}/ran'\necho '{}'\nexit 1\n", sandbox.path.display(), gadgets());
    sandbox.write("bin/pulumi", script);
    fs::set_permissions(sandbox.path.join("bin/pulumi"), PermissionsExt::from_mode(0o755)).unwrap();
    let check = |arguments| run(registry.command(&sandbox, arguments).env("PATH", sandbox.path.join("bin")));

    check("check --require-schemas").exits(0).says("note[not-checked]");
    assert!(!sandbox.path.join("ran").exists());
    assert_eq!(registry.requests(), []);

    check("check --run-plugins").says("Schemas: gadgets 4.0.0.");
    assert_eq!(sandbox.read("ran"), "package get-schema -- example.com/org/gadgets@v4.0.0\n");
}
