//! Finding and downloading schemas, against a registry on loopback.

use crate::support::registry::{Fault, Published, Registry, schema};
use crate::support::{Sandbox, files_below, run};

pub const WIDGET: &str = "resources:\n  a:\n    type: gadgets:Widget\n";

fn gadgets(version: &'static str) -> String {
    schema(&Published { source: "", publisher: "local", name: "gadgets", version })
}

fn pinned(version: &str) -> Sandbox {
    Sandbox::with_program(&format!("{WIDGET}    properties: {{wrong: 1}}\n    options: {{version: {version}}}\n"))
}

#[test]
fn a_first_run_downloads_and_a_warm_run_asks_nothing() {
    let (registry, sandbox) =
        (Registry::start(), Sandbox::with_program(&format!("{WIDGET}  b:\n    type: nowhere:Widget\n")));
    for is_warm in [false, true] {
        registry
            .run(&sandbox, "check")
            .exits(0)
            .says("Schemas: gadgets 1.2.0.")
            .says("the registry has no such package");
        assert_eq!(registry.requests().is_empty(), is_warm);
    }
    registry.run(&sandbox, "check --offline").says("Schemas: gadgets 1.2.0.");
    registry.publish("pulumi", "pulumi", "gadgets", "2.0.0");
    for answer in files_below(&sandbox.path.join(".cache/schemas-v1/answers")) {
        std::fs::File::options().write(true).open(answer).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
    }
    registry.run(&sandbox, "check").says("Schemas: gadgets 2.0.0.");
}

#[test]
fn each_source_comes_before_the_next() {
    let (registry, mut sandbox) = (Registry::start(), pinned("1.0.0"));
    let source = |sandbox: &Sandbox| {
        registry.run(sandbox, "check --format json").json()["summary"]["packages"][0]["source"].take()
    };
    sandbox.write(".home/plugins/schema-gadgets-1.0.0-.json", gadgets("1.0.0"));
    assert_eq!(source(&sandbox), "Pulumi's cache");
    assert_eq!(registry.requests(), []);
    std::fs::remove_dir_all(sandbox.path.join(".home")).unwrap();
    assert_eq!(source(&sandbox), "registry");
    sandbox.write(".home/schemas/gadgets-1.0.0-0123456789ab.json", gadgets("1.0.0"));
    assert_eq!(source(&sandbox), "cache");
    sandbox.write(".pulint/schemas/gadgets-1.0.0.json", gadgets("1.0.0"));
    assert_eq!(source(&sandbox), "vendored");
    sandbox.write("own/gadgets-1.0.0.json", gadgets("1.0.0"));
    sandbox.schemas.push(sandbox.path.join("own"));
    assert_eq!(source(&sandbox), "schema folder");
}

#[test]
fn the_version_comes_from_wherever_the_project_gives_it() {
    let registry = Registry::start();
    registry.publish("opentofu", "example-org", "bridged", "3.0.0");
    registry.publish("opentofu", "example-org", "bridged", "3.1.0");
    let provider = "  p: {type: 'pulumi:providers:gadgets', defaultProvider: true, options: {version: v1.0}}\n";
    let bridged = "resources: {a: {type: bridged:Widget}}\npackages:\n  bridged: {source: terraform-provider, version: 0.9.0, parameters: [example-org/bridged, 3.0.0]}\n";
    let declaration = "packageDeclarationVersion: 1\nname: base\nversion: 0.1.0\nparameterization: {name: gadgets, version: 7.0.0, value: eA==}\n";
    type Files<'a> = &'a [(&'a str, String)];
    let rows: [(String, Files, &str); 7] = [
        (format!("{WIDGET}{provider}"), &[], "gadgets 1.0.0."),
        (format!("{WIDGET}packages: {{gadgets: gadgets@1.0.0}}\n"), &[], "gadgets 1.0.0."),
        (
            WIDGET.into(),
            &[(
                "sdks/gadgets/gadgets-1.0.0.yaml",
                "packageDeclarationVersion: 1\nname: gadgets\nversion: 1.0.0\n".into(),
            )],
            "gadgets 1.0.0.",
        ),
        (
            WIDGET.into(),
            &[
                (".home/plugins/resource-gadgets-v1.0.0/x", String::new()),
                (".home/plugins/resource-gadgets-v1.2.0-rc.1/x", String::new()),
            ],
            "gadgets 1.0.0.",
        ),
        (
            format!("{WIDGET}plugins: {{providers: [{{name: gadgets, path: bin}}]}}\n"),
            &[("bin/schema.json", gadgets("9"))],
            "gadgets (local).",
        ),
        (bridged.into(), &[], "bridged 3.0.0."),
        (
            WIDGET.into(),
            &[
                ("sdks/g.yaml", declaration.into()),
                (
                    ".home/schemas/base-0.1.0-0123456789ab.json",
                    gadgets("7").replacen('{', "{\"version\":\"7.0.0\",", 1),
                ),
            ],
            "gadgets 7.0.0.",
        ),
    ];
    for (program, files, used) in rows {
        let sandbox = Sandbox::with_program(&program);
        for (name, content) in files {
            sandbox.write(name, content);
        }
        registry.run(&sandbox, "check").exits(0).says(&format!("Schemas: {used}"));
    }
}

#[test]
fn a_version_that_cannot_be_had_gets_a_stand_in_of_its_major() {
    let (registry, sandbox) = (Registry::start(), pinned("1.1.0"));
    registry.run(&sandbox, "check").exits(0).says("no such package or version");
    sandbox
        .write(".pulint/schemas/gadgets-1.0.0.json", gadgets("1"))
        .write(".pulint/schemas/gadgets-2.0.0.json", gadgets("2"));
    registry.run(&sandbox, "check").exits(0).says("gadgets 1.0.0 stands in").says("warning[unknown-property]");
}

#[test]
fn the_publisher_is_chosen_across_pages_and_the_token_goes_to_the_api_alone() {
    let registry = Registry::start();
    registry.publish("pulumi", "zeta", "gadgets", "5.0.0");
    registry.publish("private", "mine", "gadgets", "6.0.0");
    let by_url =
        Sandbox::with_program(&format!("{WIDGET}    options: {{pluginDownloadURL: 'github://api.github.com/zeta'}}\n"));
    registry.run(&by_url, "check").says("gadgets 5.0.0");
    assert!(registry.requests().iter().any(|(path, _)| path.contains("continuationToken")));
    for (fault_times, version) in [(0, "gadgets 6.0.0"), (1, "gadgets")] {
        let sandbox = Sandbox::with_program(WIDGET);
        registry.fail("/api/", Fault::Redirect, fault_times);
        run(registry.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", "pul-secret"))
            .says(version)
            .omits("pul-secret");
        let requests = registry.requests();
        assert_eq!(requests.iter().filter(|(path, _)| path.starts_with("/moved")).count(), fault_times);
        assert!(requests.iter().all(|(path, has_token)| *has_token == path.starts_with("/api/")), "{requests:?}");
    }
}

#[test]
fn a_proxy_is_used() {
    let (registry, proxy, sandbox) = (Registry::start(), Registry::start(), Sandbox::with_program(WIDGET));
    run(registry.command(&sandbox, "check").env("HTTP_PROXY", &proxy.url)).says("gadgets 1.2.0");
    assert!(registry.requests().is_empty() && !proxy.requests().is_empty());
}

#[test]
fn each_fault_gives_one_message_and_leaves_the_cache_sound() {
    let rows = [
        ("/api/", Fault::Status(429), "too many requests"),
        ("/api/", Fault::Status(500), "HTTP 500"),
        ("/api/", Fault::Status(401), "PULUMI_ACCESS_TOKEN"),
        ("/api/", Fault::Html, "not the JSON"),
        ("/files/", Fault::Status(404), "HTTP 404"),
        ("/files/", Fault::Html, "a web page"),
        ("/files/", Fault::Cut, "cut short"),
        ("/files/", Fault::Stall, "stopped answering"),
        ("/files/", Fault::Huge, "limit of 512 MiB"),
    ];
    for (place, fault, cause) in rows {
        let (registry, sandbox) = (
            Registry::start(),
            Sandbox::with_program(&format!("{WIDGET}  b: {{type: gadgets:Widget}}\noutputs: {{a: '${{pulumi.x}}'}}\n")),
        );
        registry.fail(place, fault, usize::MAX);
        let timeout = if matches!(fault, Fault::Stall) { "1" } else { "60" };
        let ran = run(registry.command(&sandbox, "check --format json").env("PULINT_TIMEOUT", timeout)).says(cause);
        assert_eq!(
            ran.findings(),
            ["Pulumi.yaml:5 schema-unavailable", "Pulumi.yaml:7 unknown-attribute"],
            "{fault:?}"
        );
        registry.fail(place, fault, 0);
        registry.run(&sandbox, "check").says("Schemas: gadgets 1.2.0.");
    }
}

#[test]
fn a_passing_fault_is_retried_and_a_lasting_one_falls_back_on_the_cache() {
    let (registry, sandbox) = (Registry::start(), Sandbox::with_program(WIDGET));
    registry.fail("/", Fault::Status(503), 3);
    registry.run(&sandbox, "check").says("no findings");
    std::fs::remove_dir_all(sandbox.path.join(".cache/schemas-v1/answers")).unwrap();
    registry.fail("/", Fault::Status(503), usize::MAX);
    registry.run(&sandbox, "check --require-schemas").exits(0).says("gadgets 1.2.0 is used, and may not be the latest");
}

#[test]
fn eight_runs_at_once_download_once() {
    let (registry, sandbox) = (Registry::start(), Sandbox::with_program(WIDGET));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| registry.run(&sandbox, "check").exits(0).says("no findings"));
        }
    });
    assert_eq!(registry.requests().iter().filter(|(path, _)| path.starts_with("/files/")).count(), 1);
}

#[test]
fn a_cache_that_is_damaged_or_cannot_be_written_costs_only_time() {
    let (registry, sandbox) = (Registry::start(), Sandbox::with_program(WIDGET));
    sandbox.write(".cache", "a file where the folder should be");
    let ran = registry.run(&sandbox, "check").exits(0).says("gadgets 1.2.0").says("PULINT_CACHE_DIR");
    assert_eq!(ran.err.lines().count(), 1);
    std::fs::remove_file(sandbox.path.join(".cache")).unwrap();
    sandbox.write(".cache/schemas-v1/packages/gadgets-1.2.0.index", "half an ind");
    registry.run(&sandbox, "check").says("no findings");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_no_half_file() {
    let (registry, sandbox) = (Registry::start(), Sandbox::with_program(WIDGET));
    // Past the limit on a file's size a write fails if the signal is ignored, and kills the process if not.
    for (trap, status) in [("trap '' XFSZ;", 0), ("", -1)] {
        let mut shell = crate::support::isolated("sh");
        for (name, value) in registry.command(&sandbox, "check").get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        run(shell.current_dir(&sandbox.path).args([
            "-c",
            &format!("{trap} ulimit -c 0; ulimit -f 0; exec \"$0\" check"),
            crate::support::PULINT,
        ]))
        .exits(status);
        assert!(!sandbox.path.join(".cache/schemas-v1/packages/gadgets-1.2.0.index").exists());
    }
    registry.run(&sandbox, "check").says("no findings");
}

#[test]
fn a_name_or_version_cannot_lead_out_of_the_cache() {
    let registry = Registry::start();
    let sandbox = Sandbox::with_program(
        "resources:\n  a: {type: '../../escape:Widget'}\n  b: {type: 'pulumi:providers:/escape'}\n  c: {type: gadgets:Widget, options: {version: 1.0.0/../../../escape}}\n",
    );
    registry.run(&sandbox, "check").exits(1).says("not a valid name for a package").says("invalid-option");
    assert!(registry.requests().iter().all(|(path, _)| !path.contains("escape")));
    assert!(files_below(&sandbox.path).iter().all(|file| !file.to_string_lossy().contains("escape")));
}

#[cfg(unix)]
#[test]
fn a_plugin_runs_only_when_the_user_asks() {
    use std::os::unix::fs::PermissionsExt;
    let (registry, sandbox) = (
        Registry::start(),
        Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: 'example.com/org/gadgets@v4.0.0'}}\n")),
    );
    let script =
        format!("#!/bin/sh\necho \"$@\" > '{}/ran'\necho '{}'\nexit 1\n", sandbox.path.display(), gadgets("4"));
    std::fs::set_permissions(
        sandbox.write("bin/pulumi", script).path.join("bin/pulumi"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let check = |arguments| run(registry.command(&sandbox, arguments).env("PATH", sandbox.path.join("bin")));
    check("check --require-schemas").exits(0).says("note[not-checked]");
    assert!(!sandbox.path.join("ran").exists() && registry.requests().is_empty());
    check("check --run-plugins").says("Schemas: gadgets 4.0.0.");
    assert_eq!(sandbox.read("ran"), "package get-schema -- example.com/org/gadgets@v4.0.0\n");
}
