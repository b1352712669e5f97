//! Private packages, and where a token goes. Every backend is on loopback, and every token is made up.

use std::collections::BTreeSet;

use serde_json::json;

use crate::support::registry::{Registry, STALE_TOKEN, WIDGET};
use crate::support::{Sandbox, run};

const TOKEN: &str = "pul-from-environment";
const STORED_TOKEN: &str = "pul-from-login";
const PRIVATE: &str = "packages: {gadgets: private/acme/gadgets}\n";

fn backend() -> Registry {
    let backend = Registry::start();
    backend.publish("private", "acme", "gadgets", "6.0.0");
    backend
}

fn log_in(sandbox: &Sandbox, current: &str, url: &str) {
    let credentials = json!({"current": current, "accounts": {url: {"accessToken": STORED_TOKEN}}});
    sandbox.write(".home/credentials.json", credentials.to_string());
}

#[track_caller]
fn assert_saw_tokens(registry: &Registry, expected: &[&str]) {
    let seen: BTreeSet<String> = registry.requests().into_iter().filter_map(|request| request.token).collect();
    assert_eq!(Vec::from_iter(seen), expected);
}

#[test]
fn a_login_is_enough_and_its_token_stays_with_its_backend() {
    let public = Registry::start();
    public.publish("pulumi", "pulumi", "parts", "1.0.0");
    let backend = backend();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}  b: {{type: parts:Widget}}\n"));
    log_in(&sandbox, &backend.url, &backend.url);

    run(public.command(&sandbox, "check").env("PULINT_LOG", "debug"))
        .says("gadgets 6.0.0, parts 1.0.0")
        .omits(STORED_TOKEN);
    assert_saw_tokens(&backend, &[STORED_TOKEN]);
    assert_saw_tokens(&public, &[]);
}

#[test]
fn the_environments_token_belongs_to_the_backend_url_and_else_to_the_current_login() {
    let public = Registry::start();
    let current = backend();
    let chosen = backend();

    for (backend_url, asked, spared) in [("", &current, &chosen), (&*chosen.url, &chosen, &current)] {
        let sandbox = Sandbox::with_program(WIDGET);
        log_in(&sandbox, &current.url, &current.url);
        let mut command = public.command(&sandbox, "check");
        run(command.env("PULUMI_ACCESS_TOKEN", TOKEN).env("PULUMI_BACKEND_URL", backend_url)).says("gadgets 6.0.0");

        assert_saw_tokens(asked, &[TOKEN]);
        assert_saw_tokens(spared, &[]);
        assert_saw_tokens(&public, &[]);
    }
}

#[test]
fn a_project_cannot_redirect_a_token() {
    let public = Registry::start();
    let named = backend();

    for arguments in ["check", "schema fetch gadgets", "schema show gadgets:Widget"] {
        let sandbox = Sandbox::with_program(&format!("{WIDGET}backend: {{url: '{}'}}\n", named.url));
        log_in(&sandbox, &public.url, &public.url);
        run(public.command(&sandbox, arguments).env("PULUMI_ACCESS_TOKEN", TOKEN)).says("gadgets 1.2.0");

        assert_eq!(named.requests(), []);
        assert_saw_tokens(&public, &[]);
    }
}

#[test]
fn a_projects_backend_gets_only_the_token_of_a_login_to_it() {
    let public = Registry::start();
    let named = backend();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}backend: {{url: '{}/'}}\n", named.url));
    log_in(&sandbox, &public.url, &named.url);

    run(public.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", TOKEN)).says("gadgets 6.0.0");
    assert_saw_tokens(&named, &[STORED_TOKEN]);
    assert_saw_tokens(&public, &[]);
}

#[test]
fn no_token_is_sent_for_a_backend_without_a_registry_or_one_that_cannot_be_told() {
    let public = Registry::start();
    for (credentials, message) in
        [(r#"{"current": "file://~"}"#, "no findings"), (r#"{"accounts": "pul-x"}"#, "credentials.json")]
    {
        let sandbox = Sandbox::with_program(WIDGET);
        sandbox.write(".home/credentials.json", credentials);

        let ran = run(public.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", TOKEN));
        ran.says("gadgets 1.2.0").says(message).omits("pul-");
        assert_saw_tokens(&public, &[]);
    }
}

#[test]
fn a_stale_token_costs_only_the_private_packages() {
    let registry = backend();
    let sandbox = Sandbox::with_program(WIDGET);
    let check = |token| run(registry.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", token));

    check(STALE_TOKEN).exits(0).says("gadgets 1.2.0").says("refused the token");
    check(TOKEN).says("gadgets 6.0.0");

    let sandbox = Sandbox::with_program(&format!("{WIDGET}{PRIVATE}"));
    run(registry.command(&sandbox, "check").env("PULUMI_ACCESS_TOKEN", STALE_TOKEN)).says("HTTP 401");
}

#[test]
fn a_private_package_is_not_a_public_one_nor_another_backends() {
    let public = Registry::start();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: private/acme/gadgets@6.0.0}}\n"));
    public.run(&sandbox, "check").says("it is private").says("pulumi login");
    assert_eq!(public.requests(), []);

    let first = backend();
    log_in(&sandbox, &first.url, &first.url);
    public.run(&sandbox, "check").says("Schemas: gadgets 6.0.0.");
    public.run(&sandbox, "check --offline").says("Schemas: gadgets 6.0.0.");

    let second = Registry::start();
    log_in(&sandbox, &second.url, &second.url);
    public.run(&sandbox, "check").says("no such package from `private/acme`");
}

#[test]
fn a_name_does_not_choose_between_private_packages_nor_hide_one_that_the_cli_knows() {
    let registry = backend();
    registry.publish("private", "other", "gadgets", "7.0.0");
    registry.publish("private", "acme", "civo", "9.0.0");
    registry.publish("pulumi", "pulumi", "civo", "2.0.0");
    let sandbox = Sandbox::with_program(&format!("{WIDGET}  b: {{type: civo:Widget}}\n"));
    log_in(&sandbox, &registry.url, &registry.url);

    registry.run(&sandbox, "check").says("private/acme/gadgets, private/other/gadgets").says("Schemas: civo 2.0.0.");
}

#[test]
fn a_private_component_in_git_is_checked() {
    let registry = backend();
    registry.set_download_url("git://example.com/acme/gadgets.git");
    let declaration =
        "packageDeclarationVersion: 1\nname: gadgets\nversion: 6.0.0\ndownloadUrl: git://example.com/acme/gadgets\n";

    for packages in
        [PRIVATE, "packages: {gadgets: gadgets}\n", "packages: {gadgets: example.com/acme/gadgets@v6.0.0}\n", ""]
    {
        let sandbox = Sandbox::with_program(&format!("{WIDGET}    properties: {{wrong: 1}}\n{packages}"));
        sandbox.write("sdks/acme-gadgets/gadgets-6.0.0.yaml", declaration);
        log_in(&sandbox, &registry.url, &registry.url);

        registry.run(&sandbox, "check").exits(1).says("unknown-property").says("gadgets 6.0.0");
        registry.run(&sandbox, "check --offline").exits(1).says("unknown-property");
    }
}

#[test]
fn a_component_in_git_is_not_its_namesake_in_the_registry() {
    let registry = backend();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}packages: {{gadgets: example.com/other/gadgets@v6.0.0}}\n"));
    log_in(&sandbox, &registry.url, &registry.url);

    registry.run(&sandbox, "check --require-schemas").exits(0).says("note[not-checked]");
}

#[test]
fn what_is_found_after_a_refused_token_is_not_kept() {
    let registry = backend();
    let sandbox = Sandbox::with_program(WIDGET);
    let pulint = |arguments, token| run(registry.command(&sandbox, arguments).env("PULUMI_ACCESS_TOKEN", token));

    for arguments in ["schema lock", "schema vendor"] {
        pulint(arguments, STALE_TOKEN).exits(2).says("refused the token").says("is not kept");
    }
    pulint("check --offline", STALE_TOKEN).says("schema-unavailable");

    pulint("schema lock", TOKEN).exits(0);
    let lock = sandbox.read("pulint.lock");
    pulint("schema lock --update", STALE_TOKEN).exits(2);
    assert_eq!(sandbox.read("pulint.lock"), lock);
}

#[test]
fn a_token_that_is_kept_from_a_projects_backend_is_told_of() {
    let public = Registry::start();
    let named = backend();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}backend: {{url: '{}'}}\n", named.url));
    let pulint = |arguments| run(public.command(&sandbox, arguments).env("PULUMI_ACCESS_TOKEN", TOKEN));

    // What a run with no token has cached changes nothing.
    public.run(&sandbox, "check").omits("PULUMI_BACKEND_URL");
    pulint("check").exits(0).says("gadgets 1.2.0").says("PULUMI_BACKEND_URL");
    pulint("schema lock").exits(2).says("PULUMI_BACKEND_URL");

    sandbox.write_program("Pulumi.yaml", &format!("{WIDGET}backend: {{url: 'file://~'}}\n"));
    pulint("schema lock").exits(0).omits("PULUMI_BACKEND_URL");
}

#[test]
fn a_version_that_only_the_public_namesake_has_names_the_private_package() {
    let registry = backend();
    let sandbox = Sandbox::with_program(&format!("{WIDGET}    options: {{version: 1.0.0}}\n"));
    log_in(&sandbox, &registry.url, &registry.url);

    for _ in ["asked", "remembered"] {
        let ran = registry.run(&sandbox, "check").says("your private package `private/acme/gadgets`");
        ran.says("if you mean `pulumi/pulumi/gadgets`").omits("pulumi login");
    }
}
