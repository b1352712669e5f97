//! What holds for a few names, fixes or files holds for many.

use crate::support::Sandbox;
use crate::support::case::small_schemas;

fn repeat(count: usize, text: impl Fn(&str) -> String) -> String {
    (0..count).map(|number| text(&word(number))).collect()
}

/// Eight letters for each number, seldom like those of another.
fn word(number: usize) -> String {
    let scattered = (number as u64 + 1) * 2_654_435_761_007;
    (0..8).map(|place| char::from(b'a' + (scattered / 26_u64.pow(place) % 26) as u8)).collect()
}

#[test]
fn each_missing_key_is_told_with_its_slip() {
    const KEYS: usize = 1100;
    let sandbox =
        Sandbox::with_program(&format!("config:\n{}", repeat(KEYS, |key| format!("  {key}Size: {{type: string}}\n"))));
    sandbox.write("Pulumi.dev.yaml", format!("config:\n{}", repeat(KEYS, |key| format!("  {key}Szie: a\n"))));

    let found = sandbox.run("check --format json --ignore unused-declaration").diagnostics();
    assert_eq!(found.len(), KEYS);
    assert!(found.iter().all(|each| each["rule"] == "missing-config" && each["related"][0].is_object()));
}

#[test]
fn the_last_of_many_outputs_is_suggested() {
    let sandbox = crate::references::repository("  a: ${network.outputs.zoneNmae}\n");
    sandbox.replace(
        "network/Pulumi.yaml",
        "outputs:\n",
        &format!("outputs:\n{}", repeat(600, |key| format!("  {key}: a\n"))),
    );
    sandbox.run("check app").says("did you mean `zoneName`?");
}

fn buckets(count: usize, properties: &str) -> String {
    repeat(count, |key| format!("  {key}: {{type: 'cloud:storage:Bucket', properties: {{{properties}}}}}\n"))
}

#[test]
fn of_each_pair_of_fixes_that_collide_one_is_applied() {
    let sandbox = Sandbox::with_program(&format!("resources:\n{}", buckets(400, "tagz: {}, tagss: {}")));
    sandbox.run("check --fix --unsafe-fixes --format concise").says(" 400 fixed");
    assert_eq!(sandbox.read("Pulumi.yaml").matches("{tags: {}, tagss: {}}").count(), 400);
}

#[test]
fn a_harmless_fix_is_found_among_many_that_bring_errors() {
    let harmless = "  site: {type: 'cloud:storage:Bucket', properties: {bucket_name: a}}\n";
    let sandbox = Sandbox::with_program(&format!("resources:\n{}{harmless}", buckets(300, "bucket_name: {a: b}")));

    let ran = sandbox.run("check --fix --format concise --verbose").says(" 1 fixed");
    assert!(ran.err.matches("applied fixes in memory").count() < 20);
}

#[test]
fn stack_files_that_are_named_together_each_find_their_own_project() {
    let sandbox = Sandbox::new();
    for name in ["one", "two", "three"] {
        sandbox.write_program(
            &format!("{name}/Pulumi.yaml"),
            &format!("stackConfigDir: ../{name}-stacks\nconfig:\n  {name}: {{type: string}}\n"),
        );
        sandbox.write(format!("{name}-stacks/Pulumi.dev.yaml"), "config: {}\n");
    }
    let ran = sandbox.run("check one-stacks/Pulumi.dev.yaml three-stacks/Pulumi.dev.yaml");
    ran.says("Checked 2 projects").says("`one` is not set").says("`three` is not set");
}

#[test]
fn each_fault_of_a_long_policy_names_its_own_line() {
    let statements = repeat(50, |name| {
        format!("{{\"Sid\": \"{name}\", \"Action\": \"*\", \"Resource\": \"*\",\n\"Effect\": \"allow\"}},\n")
    });
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write(
        "p.json",
        format!("{{\"Version\": \"2012-10-17\", \"Statement\": [\n{}]}}", statements.trim_end_matches([',', '\n'])),
    );
    sandbox.write_program(
        "Pulumi.yaml",
        "resources:\n  a: {type: 'aws:iam:Policy', properties: {policy: {fn::readFile: p.json}}}\n",
    );

    let ran = sandbox.run("check --format concise");
    ran.says("`Statement[0].Effect` on line 3 of the JSON").says("`Statement[49].Effect` on line 101 of the JSON");
}

#[test]
fn each_call_gets_the_first_mock_that_fits_it() {
    let call = |name: &str| {
        format!(
            "  {name}: {{fn::invoke: {{function: 'cloud:dns:getZone', arguments: {{name: {name}}}, return: id}}}}\n"
        )
    };
    let mock = |name: &str| {
        format!(
            "  - {{function: 'cloud:dns/getZone:getZone', arguments: {{name: {name}}}, result: {{id: of-{name}}}}}\n"
        )
    };
    let sandbox = Sandbox::with_program(&format!("outputs:\n{}{}", repeat(50, call), call("other")));
    let rest = "invokes:\n  cloud:dns:getZone: {id: any}\n";
    sandbox.write("mocks.yaml", format!("calls:\n{}{}{rest}", repeat(50, mock), mock("unused")));

    let plan = sandbox.run("eval --mocks mocks.yaml --format json").json();
    assert_eq!(plan["outputs"][word(49)], format!("of-{}", word(49)));
    assert_eq!(plan["outputs"]["other"], "any");
    assert_eq!(plan.to_string().matches("has these arguments").count(), 1);
}

#[test]
fn a_slip_is_found_among_many_kubernetes_resources() {
    let pod = |name: &str, more: &str| {
        let spec = format!("{{containers: [{{name: a, {more}}}]}}");
        format!(
            "  {name}Pod: {{type: 'kubernetes:core/v1:Pod', properties: {{metadata: {{labels: {{app: {name}}}}}, spec: {spec}}}}}\n"
        )
    };
    let map = |name: &str, data: &str| {
        format!(
            "  {name}: {{type: 'kubernetes:core/v1:ConfigMap', properties: {{metadata: {{name: {name}}}, data: {{{data}}}}}}}\n"
        )
    };
    let read = |name: &str, key: &str| {
        format!("{{name: {key}, valueFrom: {{configMapKeyRef: {{name: {name}, key: {key}}}}}}}")
    };

    let mut body = format!("resources:\n{}", repeat(250, |name| pod(name, "") + &map(name, "")));
    body += &map("settings", &(repeat(250, |key| format!("{key}: a, ")) + "timeout: a"));
    body += &pod("storefront", &format!("env: [{}, {}]", read("setings", "other"), read("settings", "timeuot")));
    body += "  web: {type: 'kubernetes:core/v1:Service', properties: {spec: {selector: {app: storefornt}}}}\n";

    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", &body);
    let mut ran = sandbox.run("check --format concise --select unmatched-name");
    for meant in ["settings", "timeout", "storefront"] {
        ran = ran.says(&format!("did you mean `{meant}`?"));
    }
}

#[test]
fn the_last_of_many_fields_is_suggested() {
    let fields = repeat(600, |key| format!("    {key}: a\n"));
    let reads = "outputs:\n  near: ${all.zoneNmae}\n  far: ${all.x1}\n";
    let sandbox = Sandbox::with_program(&format!("variables:\n  all:\n{fields}    zoneName: a\n{reads}"));
    sandbox.run("check").says("did you mean `zoneName`?").says("none of its 601 keys is like that");
}

#[test]
fn a_slip_for_one_of_many_secret_keys_is_hidden() {
    let keys = repeat(600, |key| format!("  {key}: {{default: a, secret: true}}\n"));
    let sandbox = Sandbox::with_program(&format!("config:\n{keys}  signature: {{type: string, secret: true}}\n"));
    sandbox.write("Pulumi.dev.yaml", "config:\n  isgnatuer: correcthorse\n  isgnatuer: correcthorse\n");
    sandbox.run("check").says("isgnatuer: ").omits("correcthorse");
}

#[test]
fn the_last_of_the_keys_that_come_to_one_name_counts() {
    let fields = repeat(600, |key| format!("    ${{key}}{key}: lost\n    {key}: kept\n"));
    let sandbox = Sandbox::with_program(&format!("variables:\n  key: ''\noutputs:\n  all:\n{fields}"));
    sandbox.run("eval").says("kept").omits("lost");
}
