//! Extracting values, moving secrets, and renaming a component's inputs and outputs.

use serde_json::{Value, json};

use crate::support::lsp::{Client, apply, position};
use crate::support::{HEAD, Sandbox, items, text};

const FILE: &str = "Pulumi.yaml";
const PLUGIN: &str = "parts/PulumiPlugin.yaml";
const APP: &str = "app/Pulumi.yaml";
const SHOP: &str = "shop/Pulumi.yaml";

const SITE: &str =
    "resources:\n  site:\n    type: cloud:storage:Bucket\n    properties:\n      bucketName: www # ours\n";
const COMPONENT: &str = "name: parts
runtime: yaml
components:
  Site:
    inputs:
      label: {type: string, default: www}
    resources:
      cloud:
        type: pulumi:providers:cloud
        properties:
          apiToken: hunter2-made-up
      files:
        type: cloud:storage:Bucket
        properties:
          bucketName: ${label}
          tier: Archive
    outputs:
      host: ${files.endpoint}
";
const USER: &str = "runtime: yaml
packages:
  parts: ../parts
resources:
  web:
    type: parts:Site
    properties: {\"label\": a} # mine
    options:
      ignoreChanges: [label]
outputs:
  label: https://${web.host}/
";

#[test]
fn a_value_becomes_a_variable_with_its_comments_and_style() {
    let extract = |body: &str, word: &str| extracted(&format!("{SITE}{body}"), word, "Extract to variable");
    let replaced = SITE.replace("www", "${siteBucketName}");
    assert_eq!(extract("", "www"), format!("variables:\n  siteBucketName: www\n{replaced}"));

    assert_eq!(
        extract("      tags: # all\n        # first\n        a: 'b' # last\n", "tags"),
        format!("variables:\n  siteTags: # all\n    # first\n    a: 'b' # last\n{SITE}      tags: ${{siteTags}}\n")
    );
    assert_eq!(
        extract("      tags: {team: core, b: c}\n", "core"),
        format!("variables:\n  siteTeam: core\n{SITE}      tags: {{team: \"${{siteTeam}}\", b: c}}\n")
    );
    assert!(
        extract("outputs:\n  o: |\n    one\n\n      ${site.id}\n", "one").contains("  oValue: |\n    one\n\n      $")
    );
    assert!(
        extract("outputs:\n  o:\n    - fn::toJSON:\n        a: 1\n", "fn::")
            .contains("\n    fn::toJSON:\n      a: 1\n")
    );
    assert!(
        extract("variables: {x: 1}\noutputs:\n  o:\n    - ${x}\n    - a, b\n", "a, b").contains("oValue: \"a, b\"}")
    );
}

#[test]
fn the_new_name_is_free_in_the_program_and_its_stacks() {
    let sandbox = Sandbox::with_program("variables:\n  oValue: 1\noutputs:\n  o: [word, '${oValue}']\n");
    sandbox.write("Pulumi.dev.yaml", "config:\n  demo:oValue2: a\n");
    assert_eq!(titles(&sandbox, FILE, "word"), ["Extract to variable `oValue3`", "Extract to config key `oValue3`"]);
}

#[test]
fn a_value_becomes_the_default_of_a_key_of_its_type() {
    for (value, declared, reference) in [
        ("word", "type: string\n    default: word", "oValue"),
        ("30", "type: integer\n    default: 30", "oValue"),
        ("true", "type: boolean\n    default: true", "oValue"),
        ("1.5", "default: 1.5", "oValue"),
        ("[a, b]", "type: array\n    items:\n      type: string\n    default: [a, b]", "oValue"),
        ("{a: 1}", "type: object\n    default: {a: 1}", "oValue"),
        ("\"1.20\"", "type: object\n    default:\n      value: \"1.20\"", "oValue.value"),
    ] {
        assert_eq!(
            extracted(&format!("outputs:\n  o: {value}\n"), " o:", "Extract to config"),
            format!("config:\n  oValue:\n    {declared}\noutputs:\n  o: ${{{reference}}}\n")
        );
    }
}

#[test]
fn what_would_change_the_program_is_not_offered() {
    let sandbox = Sandbox::with_program(&format!(
        "{SITE}    options:\n      protect: true\n      ignoreChanges: [tier]\noutputs:\n  o: at ${{site.id}}\n"
    ));
    assert_eq!(titles(&sandbox, FILE, "true"), ["Extract to config key `siteProtect`"], "a variable comes too late");
    assert_eq!(titles(&sandbox, FILE, "at $"), ["Extract to variable `oValue`"]);
    for word in ["[tier]", "cloud:storage", "properties"] {
        assert_eq!(titles(&sandbox, FILE, word), [""; 0], "{word}");
    }
}

#[test]
fn a_block_scalar_keeps_its_last_lines_in_an_input() {
    let sandbox = repository();
    sandbox.replace(PLUGIN, "bucketName: ${label}", "bucketName: |+\n            kept\n");
    let before = plan(&sandbox, "app");
    act(&sandbox, PLUGIN, "kept", "Extract to input");
    assert_eq!(plan(&sandbox, "app"), before);
}

#[test]
fn an_environment_does_not_hide_that_a_default_would_differ() {
    let sandbox = Sandbox::with_program("outputs:\n  o: {day: 2020-01-01}\n");
    sandbox.write("Pulumi.dev.yaml", "environment: [shared]\n");
    assert_eq!(titles(&sandbox, FILE, " o:"), ["Extract to variable `oValue`"]);
}

#[test]
fn a_value_in_a_component_becomes_its_variable_or_input() {
    let sandbox = repository();
    let before = plan(&sandbox, "app");
    act(&sandbox, PLUGIN, "Archive", "Extract to input");
    act(&sandbox, PLUGIN, "${files.endpoint}", "Extract to variable");

    let after = sandbox.read(PLUGIN);
    assert!(after.contains("      filesTier:\n        type: string\n        default: Archive\n"), "{after}");
    assert!(after.contains("    variables:\n      hostValue: ${files.endpoint}\n"), "{after}");
    assert_eq!(plan(&sandbox, "app"), before);
}

#[test]
fn a_password_moves_to_secret_config_and_is_written_nowhere() {
    let provider =
        "resources:\n  main:\n    type: pulumi:providers:cloud\n    properties: {apiToken: hunter2-made-up}\n";
    let sandbox = Sandbox::with_program(provider);
    assert_eq!(
        titles(&sandbox, FILE, "hunter2"),
        ["Move to secret config (then run `pulumi config set --secret mainApiToken`)"]
    );

    act(&sandbox, FILE, "hunter2", "Move to secret");
    let moved = provider.replace("hunter2-made-up", "\"${mainApiToken}\"");
    assert_eq!(
        sandbox.read(FILE),
        format!("{HEAD}config:\n  mainApiToken:\n    type: string\n    secret: true\n{moved}")
    );
    assert_eq!(sandbox.findings(), [""; 0]);

    sandbox.write_program(FILE, &provider.replace("hunter2-made-up", "{fn::secret: hunter2-made-up}"));
    act(&sandbox, FILE, "apiToken", "Move to secret");
    assert!(sandbox.read(FILE).ends_with("{apiToken: {fn::secret: \"${mainApiToken}\"}}\n"));
}

#[test]
fn the_comments_around_a_password_stay() {
    let provider = "resources:\n  main:\n    type: pulumi:providers:cloud\n    properties:\n      apiToken:";
    for (before, after) in [
        ("\n        # ask us\n        hunter2-made-up # old\n", "\n        # ask us\n        ${mainApiToken} # old\n"),
        (" | # old\n        hunter2-made-up\n      # end\n", " ${mainApiToken} # old\n      # end\n"),
        (" |\n        hunter2-made-up\n\noutputs: {}\n", " ${mainApiToken}\n\noutputs: {}\n"),
    ] {
        let sandbox = Sandbox::with_program(&format!("{provider}{before}"));
        act(&sandbox, FILE, "hunter2", "Move to secret");
        assert_eq!(sandbox.read(FILE).split_once(provider).unwrap().1, after);
    }
}

#[test]
fn a_components_password_comes_from_each_users_config() {
    let sandbox = repository();
    act(&sandbox, PLUGIN, "hunter2", "Move to secret");
    for file in [PLUGIN, APP, SHOP] {
        let after = sandbox.read(file);
        assert!(after.contains("secret: true") && after.contains("${cloudApiToken}") && !after.contains("hunter2"));
    }
    assert_eq!(sandbox.findings(), [""; 0]);
}

#[test]
fn an_input_is_renamed_from_either_side_in_every_user() {
    for (file, word) in [(PLUGIN, "label:"), (PLUGIN, "label}"), (APP, "label\"")] {
        let sandbox = repository();
        let before = plan(&sandbox, "shop").to_string();
        rename(&sandbox, file, word, "title").unwrap();

        assert_eq!(sandbox.read(PLUGIN), COMPONENT.replace("label", "title"));
        assert_eq!(sandbox.read(SHOP), format!("name: shop\n{}", USER.replacen("label", "title", 2)));
        assert_eq!(plan(&sandbox, "shop").to_string().replace("title", "label"), before);
    }
}

#[test]
fn an_output_is_renamed_from_either_side_in_every_user() {
    for file in [PLUGIN, APP] {
        let sandbox = repository();
        let before = plan(&sandbox, "shop");
        rename(&sandbox, file, "host", "address").unwrap();

        assert_eq!(sandbox.read(PLUGIN), COMPONENT.replace("host", "address"));
        assert_eq!(sandbox.read(SHOP), format!("name: shop\n{}", USER.replace("host", "address")));
        assert_eq!(plan(&sandbox, "shop"), before);
    }
}

#[test]
fn a_rename_that_could_break_a_user_is_refused_with_the_reason() {
    let given = "{\"label\": a}";
    for (old, new, word, name, reason) in [
        ("yaml", "nodejs", "label", "title", "shop/Pulumi.yaml"),
        (given, "${inputs}", "label", "title", "`web` in `shop`"),
        (given, "{}\n    name: n\nconfig:\n  label: b\nx:\n    y: z", "label", "title", "config key `label`"),
        (given, "{label: [a}", "label", "title", "syntax errors"),
        (given, given, "label", "files", "taken by a resource"),
        (given, given, "host", "id", "`id`"),
        ("https://${web.host}/", "${web}", "host", "address", "`label` in `shop`"),
    ] {
        let sandbox = repository();
        sandbox.replace(SHOP, old, new);
        let message = rename(&sandbox, PLUGIN, word, name).unwrap_err();
        assert!(message.contains(reason), "{new}: {message}");
    }
}

#[test]
fn a_local_component_links_to_its_file() {
    let sandbox = repository();
    let hover = ask(&sandbox, APP, "parts:Site", "hover", json!({}));
    assert!(text(&hover["result"]["contents"]["value"]).ends_with("parts/PulumiPlugin.yaml#L4)"), "{hover}");
    let links = ask(&sandbox, APP, "parts:Site", "documentLink", json!({}));
    assert!(text(&links["result"][0]["target"]).ends_with(PLUGIN), "{links}");
}

fn repository() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write(PLUGIN, COMPONENT)
        .write(APP, format!("name: app\n{USER}"))
        .write(SHOP, format!("name: shop\n{USER}"));
    sandbox
}

/// A program's body after an action, which must leave its plan as it was.
#[track_caller]
fn extracted(body: &str, word: &str, title: &str) -> String {
    let sandbox = Sandbox::with_program(body);
    let before = plan(&sandbox, ".");
    act(&sandbox, FILE, word, title);
    assert_eq!(plan(&sandbox, "."), before);
    sandbox.read(FILE).replace(HEAD, "")
}

#[track_caller]
fn plan(sandbox: &Sandbox, folder: &str) -> Value {
    let mut plan = sandbox.run(&format!("eval {folder} --format json")).exits(0).json();
    // Findings move with their lines.
    plan["diagnostics"].take();
    plan["resources"].as_array_mut().unwrap().sort_by_key(|resource| resource["key"].to_string());
    plan
}

fn titles(sandbox: &Sandbox, file: &str, word: &str) -> Vec<String> {
    actions(sandbox, file, word).iter().map(|action| text(&action["title"]).to_owned()).collect()
}

#[track_caller]
fn act(sandbox: &Sandbox, file: &str, word: &str, title: &str) {
    let offered = actions(sandbox, file, word);
    let Some(action) = offered.iter().find(|action| text(&action["title"]).starts_with(title)) else {
        panic!("no {title:?} at {word:?} of:\n{}", sandbox.read(file));
    };
    write_edit(sandbox, &action["edit"]);
}

fn actions(sandbox: &Sandbox, file: &str, word: &str) -> Vec<Value> {
    let context = json!({"context": {"diagnostics": [], "only": ["refactor"]}});
    items(&ask(sandbox, file, word, "codeAction", context)["result"]).to_vec()
}

fn rename(sandbox: &Sandbox, file: &str, word: &str, new: &str) -> Result<(), String> {
    let response = ask(sandbox, file, word, "rename", json!({"newName": new}));
    if let Some(message) = response["error"]["message"].as_str() {
        return Err(message.into());
    }
    write_edit(sandbox, &response["result"]);
    Ok(())
}

/// The cursor is just inside the first `word` of the file.
fn ask(sandbox: &Sandbox, file: &str, word: &str, method: &str, more: Value) -> Value {
    let content = sandbox.read(file);
    let mut client = Client::start(sandbox);
    client.open(file, &content);

    let mut params = client.place(file, &position(&content, content.find(word).unwrap() + 1));
    params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    client.ask(&format!("textDocument/{method}"), params)
}

fn write_edit(sandbox: &Sandbox, edit: &Value) {
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        let file = [PLUGIN, APP, SHOP, FILE].into_iter().find(|file| uri.ends_with(file)).unwrap();
        sandbox.write(file, apply(&sandbox.read(file), edits));
    }
}
