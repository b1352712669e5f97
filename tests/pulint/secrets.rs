//! No output shows a secret, however the program around it is damaged.

use crate::support::case::small_schemas;
use crate::support::{Sandbox, root};

const SECRET: &str = "Zq7hunterXK9";
/// Its copies are not sought, so only masking by place can hide it.
const PLAIN_WORD: &str = "correcthorse";
const ROLE: &str = "resources:\n  db:\n    type: postgresql:Role\n";
const SECRET_KEY: &str = "config:\n  pw: {type: string, secret: true}\noutputs:\n  o: ${pw}\n";

fn project(body: &str) -> Sandbox {
    let sandbox = Sandbox::with_schemas(&small_schemas());
    sandbox.write_program("Pulumi.yaml", body);
    sandbox
}

#[track_caller]
fn assert_hidden(sandbox: &Sandbox, secret: &str) {
    let formats =
        ["text", "concise", "json", "github", "gitlab", "sarif"].map(|format| format!("check --format {format}"));
    let others = ["check --diff --unsafe-fixes", "eval", "eval --format json", "eval --format mermaid"];
    for command in formats.iter().map(String::as_str).chain(others) {
        let ran = sandbox.run(command).omits(secret);
        assert!(ran.status < 2, "{command}: {}", ran.err);
    }
}

/// Each program has a finding on or beside the line of `SECRET`.
#[test]
fn a_secret_in_a_program_is_hidden() {
    let programs = [
        format!("{ROLE}    properties:\n      password:\n        fn::join: ['', [SECRET, b]]\n"),
        "variables:\n  s:\n    fn::secret:\n      token: SECRET\nResources: {}\n".into(),
        "variables:\n  s: {fn::secret: {token: SECRET}}\n".into(),
        "variables:\n  host: a\n  s:\n    fn::secret: postgres://u:SECRET@${hots}/db\n".into(),
        "variables:\n  s:\n    fn::secret: @SECRET\n".into(),
        "variables:\n  s:\n    fn::secret: SECRET\n    other: 1\n".into(),
        "variables:\n  s:\n    fn::secret: |\n      first\n     SECRET\n".into(),
        format!("{ROLE}    properties: {{password: SECRET, name: ${{pulumi.stack}}}}\n"),
        format!("{ROLE}    properties:\n      password: *SECRET\n"),
        format!("{ROLE}    Properties:\n      password: &SECRET\n"),
        format!("{ROLE}    Properties:\n      password: #SECRET\n"),
        format!("{ROLE}    properties:\n      password: ab${{SECRET\n"),
        format!("{ROLE}    properties:\n      password: ab${{SECRET}}cd\n"),
        format!("{ROLE}    properties:\n      pasword: SECRET\n"),
        format!("{ROLE}    password: SECRET\n"),
        format!("{ROLE}    properties: {{}}\n    properties: {{password: SECRET}}\n"),
        format!("variables: {{word: SECRET}}\n{ROLE}    properties: {{password: '${{word}}'}}\n"),
        format!(
            "variables:\n  word:\n    fn::join: ['', [SECRET, x]]\n{ROLE}    properties: {{password: '${{word}}'}}\n"
        ),
        "variables:\n  word: SECRET\n  s:\n    fn::secret: ${word}\nOutputs:\n  o: ${word}\n".into(),
        "variables:\n  word: SECRET\n  password: ${word}\nOutputs:\n  o: ${password}\n".into(),
        format!("{ROLE}    properties: {{password: ab,SECRET}}\n"),
        format!("{ROLE}    properties:\n      password: {{SECRET}}\n"),
        format!("{ROLE}    properties:\n      name: a\n      password SECRET\n"),
        format!("{ROLE}    properties:\n      password: ab #SECRET\n"),
        format!("variables:\n  word: &word SECRET\n{ROLE}    properties:\n      password: *word\n"),
        "variables:\n  s:\n    fn::secrt: SECRET\n".into(),
        "config:\n  pw:\n    type: string\n    secret: true\n  default: SECRET\nOutputs: {}\n".into(),
        "resources:\n  s:\n    type: kubernetes:core/v1:Secrett\n    properties: {stringData: {k: SECRET}}\n".into(),
        "Outputs:\n  # password: SECRET\n  script: export DB_PASSWORD=SECRET && run\n".into(),
        "Outputs:\n  env: [{name: DB_PASSWORD, value: SECRET}]\n  json: '{\"apiKey\": \"SECRET\"}'\n".into(),
    ];
    for program in programs {
        assert_hidden(&project(&program.replace("SECRET", PLAIN_WORD)), PLAIN_WORD);
    }
}

#[test]
fn a_secret_in_a_stack_file_is_hidden() {
    let stacks = [
        "Config:\n  demo:pw:\n    secure: SECRET\n",
        "config:\n  demo:pw:\n\tsecure: SECRET\n",
        "config:\n  demo:pw: @SECRET\n",
        "config:\n  demo:pww: SECRET\n",
        "config:\n  demo:pw:SECRET\n",
        "config:\n  demo:pw: first-value\n  demo:pw: SECRET\n",
    ];
    for stack in stacks {
        let sandbox = project(SECRET_KEY);
        sandbox.write("Pulumi.dev.yaml", stack.replace("SECRET", PLAIN_WORD));
        assert_hidden(&sandbox, PLAIN_WORD);
    }
}

#[test]
fn the_project_with_a_secret_at_each_kind_of_place_shows_none() {
    let sandbox = Sandbox::new();
    sandbox.copy(&root().join("tests/secrets"), "");
    assert_hidden(&sandbox, SECRET);
}

#[test]
fn a_secret_that_is_used_as_a_key_is_hidden_in_messages() {
    let sandbox = project(
        "\
variables:
  name:
    fn::secret: {fn::readFile: key.txt}
resources:
  pet:
    type: random:RandomPet
    properties:
      keepers:
        ${name}: 1
",
    );
    sandbox.write("key.txt", PLAIN_WORD);
    sandbox.run("check").says("unquoted-map-value");
    assert_hidden(&sandbox, PLAIN_WORD);
}

#[test]
fn only_the_secret_place_is_masked() {
    let sandbox = project(
        "\
variables:
  host: a
outputs:
  all: {clientSecret: clientSecret, user: clientSecret, url: {fn::secret: 'pw@${hots}'}}
",
    );
    sandbox.run("check").says("{clientSecret: ************, user: clientSecret, url: {fn::secret: ****${hots}'}}");
    sandbox.run("eval").says("user: \"clientSecret\"").says("clientSecret: [withheld");
}

#[test]
fn a_value_from_the_command_line_is_hidden_like_a_stored_one() {
    let sandbox = project("config:\n  dbPassword: {type: string}\noutputs:\n  url: db://${dbPassword}\n");
    sandbox.run(&format!("eval --config dbPassword={PLAIN_WORD}")).exits(0).omits(PLAIN_WORD);
}

#[test]
fn what_is_secret_on_one_side_of_a_diff_is_hidden_on_both() {
    let program = |mark: &str, tag: &str| {
        format!(
            "config:\n  pw: {{type: string{mark}}}\nresources:\n  pet:\n    type: random:RandomPet\n    \
             properties:\n      keepers:\n        {tag}: {{fn::toBase64: '${{pw}}'}}\n        {tag}Plain: ${{pw}}\n"
        )
    };
    let sandbox = project(&program("", "old"));
    sandbox.write("Pulumi.dev.yaml", format!("config:\n  demo:pw: {PLAIN_WORD}\n"));
    sandbox.commit();

    sandbox.write_program("Pulumi.yaml", &program(", secret: true", "new"));
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:pw: {secure: abc}\n");
    for format in ["text", "json"] {
        let ran = sandbox.run(&format!("eval --against HEAD --format {format}")).says("keepers.oldPlain");
        ran.omits(PLAIN_WORD).omits("Y29ycmVjdGhvcnNl");
    }
}

#[test]
fn a_saved_plan_shows_no_value_that_has_since_become_secret() {
    let sandbox =
        project(&format!("variables: {{word: {PLAIN_WORD}}}\noutputs:\n  kept: ${{word}}\n  gone: ${{word}}\n"));
    sandbox.write("plan.json", sandbox.run("eval --format json").says(PLAIN_WORD).out);

    sandbox.write_program("Pulumi.yaml", &format!("outputs:\n  kept: {{fn::secret: {PLAIN_WORD}}}\n"));
    sandbox.run("eval --against plan.json").says("~ kept").says("- gone").omits(PLAIN_WORD);
}

#[test]
fn a_key_stays_secret_when_its_declaration_is_damaged() {
    let sandbox = project("config:\n  pw: {type: string, secret: true\n");
    sandbox.write("Pulumi.dev.yaml", format!("config:\n  demo:pw: @{PLAIN_WORD}\n"));
    assert_hidden(&sandbox, PLAIN_WORD);
}

#[test]
fn a_piece_or_a_copy_that_is_unmistakable_is_hidden() {
    let piece =
        format!("variables: {{a: {SECRET}}}\n{ROLE}    properties:\n      password: x-${{a}}\noutputs:\n  o: ${{a}}\n");
    assert_hidden(&project(&piece), SECRET);

    let copy = format!("{ROLE}    properties: {{password: CorrectHorse}}\noutputs:\n  o: u:CorrectHorse@host\n");
    assert_hidden(&project(&copy), "CorrectHorse");
}

#[test]
fn what_only_stands_near_a_secret_is_shown() {
    let program = "variables:\n  s: {fn::secret: us-east-1}\noutputs:\n  s: ${s}\n  bucket: logs-us-east-1\n  \
                   prompt: \"read -p 'Enter password: ' x; echo one\"\n";

    project(program).run("eval").exits(0).says("logs-us-east-1").says("echo one");
}

#[test]
fn a_credential_is_hidden_for_its_shape_even_with_its_rule_off() {
    let sandbox = project(&format!("Outputs:\n  url: postgres://orders:{SECRET}@db.internal/orders\n"));
    sandbox.write(".pulint.yml", "rules:\n  plaintext-secret: off\n");
    assert_hidden(&sandbox, SECRET);
}
