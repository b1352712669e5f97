//! `pulint diff`, and what `eval --against` shares with it.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_valid, items, read, root, text};

const APP: &str = "infra/app/Pulumi.yaml";
const NETWORK: &str = "infra/network/Pulumi.yaml";
const STORE: &str = "components/store/PulumiPlugin.yaml";

pub fn monorepo() -> Sandbox {
    let sandbox = Sandbox::with_schemas(&[]);
    sandbox.copy(&root().join("corpus/monorepo"), "");
    sandbox.commit();
    sandbox
}

fn report(sandbox: &Sandbox, arguments: &str) -> Value {
    let report = sandbox.run(format!("diff --format json {arguments}").trim()).json();
    assert_valid(&read(root().join("schemas/diff.schema.json")), &report);
    report
}

/// Each stack as `project/stack status: action name, ...`.
pub fn outline(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for stack in items(&report(sandbox, arguments)["stacks"]) {
        let resources = items(&stack["changes"]["resources"]).iter();
        let steps: Vec<_> =
            resources.map(|each| format!("{} {}", text(&each["action"]), text(&each["name"]))).collect();
        let (project, name) = (text(&stack["project"]), stack["stack"].as_str().unwrap_or("-"));
        lines.push(format!("{project}/{name} {}: {}", text(&stack["status"]), steps.join(", ")).trim().to_owned());
    }
    lines
}

#[test]
fn the_example_is_clean_and_a_clean_tree_has_no_change() {
    let sandbox = monorepo();
    assert_eq!(sandbox.findings(), [""; 0]);
    sandbox.run("diff --fail-on change").exits(0).says("6 stacks: 0 changed, 6 unchanged.");

    sandbox.replace(APP, "resources:", "# A comment.\nresources:");
    sandbox.replace(NETWORK, "10.0.0.0/16", "'10.0.0.0/16'");
    assert_eq!(outline(&sandbox, ""), [""; 0]);
}

#[test]
fn the_page_on_reviews_shows_what_its_commands_print() {
    let sandbox = monorepo();
    sandbox.replace("infra/network/Pulumi.prod.yaml", "10.0.3.0/24", "10.0.4.0/22");
    sandbox.replace(STORE, "keepDays: 7", "keepDays: 30");

    let page = read(root().join("docs/review.md"));
    for command in ["diff", "diff infra/network --format markdown"] {
        let printed = format!("$ pulint {command}\n{}", sandbox.run(command).exits(0).out);
        assert!(page.contains(&printed), "docs/review.md lacks:\n{printed}");
    }
}

#[test]
fn a_replaced_id_reaches_the_stack_that_refers_to_it_even_from_outside_the_paths() {
    let sandbox = monorepo();
    sandbox.replace("infra/network/Pulumi.prod.yaml", "10.0.3.0/24", "10.0.4.0/22");

    assert_eq!(outline(&sandbox, ""), ["app/prod kept: replace web", "network/prod kept: replace private"]);
    assert_eq!(outline(&sandbox, "infra/app"), ["app/prod kept: replace web"]);
    assert_eq!(outline(&sandbox, "infra/network/Pulumi.prod.yaml"), outline(&sandbox, ""));
    assert_eq!(outline(&sandbox, "--stack dev --stack staging"), [""; 0]);

    let alone = sandbox.run("eval infra/app --stack prod --against HEAD --format json").exits(0).json();
    assert_eq!(alone["changes"], report(&sandbox, "")["stacks"][0]["changes"]);
}

#[test]
fn a_change_reaches_what_reads_all_of_a_stacks_outputs() {
    let sandbox = monorepo();
    sandbox.replace(APP, "${network.outputs[\"subnetId\"]}", "{fn::toJSON: '${network.outputs}'}");
    sandbox.commit();
    sandbox.replace("infra/network/Pulumi.prod.yaml", "10.0.3.0/24", "10.0.4.0/22");
    assert_eq!(outline(&sandbox, "infra/app"), ["app/prod kept: replace web"]);
}

#[test]
fn a_doubt_about_an_output_reaches_the_stack_that_reads_it() {
    let sandbox = monorepo();
    let resources = "resources:
  app: {type: pulumi:pulumi:StackReference, properties: {name: shop/app/prod}}
  probe: {type: sky:net:Subnet, properties: {networkId: '${app.outputs.url}', range: a}}
";
    sandbox.write_program("watch/Pulumi.yaml", resources).write("watch/Pulumi.prod.yaml", "config: {}\n").commit();
    sandbox.replace("infra/network/Pulumi.prod.yaml", "10.0.3.0/24", "10.0.4.0/22");
    sandbox.run("diff watch --fail-on change").exits(0).says("`url` may change in `shop/app/prod`").says("probe");
}

#[test]
fn a_change_travels_along_a_chain_and_around_a_cycle() {
    let sandbox = monorepo();
    let link = |name: &str, from: &str| {
        let reference = format!("{{type: pulumi:pulumi:StackReference, properties: {{name: shop/{from}/prod}}}}");
        let subnet = "{type: sky:net:Subnet, properties: {networkId: '${up.outputs.subnetId}', range: a}}";
        let resources = format!("resources:\n  up: {reference}\n  part: {subnet}\n");
        let program = format!("name: {name}\nruntime: yaml\n{resources}outputs:\n  subnetId: ${{part.id}}\n");
        sandbox.write(format!("{name}/Pulumi.yaml"), program).write(format!("{name}/Pulumi.prod.yaml"), "config: {}\n");
    };
    for (name, from) in [("c", "network"), ("b", "c"), ("a", "b"), ("x", "y"), ("y", "x")] {
        link(name, from);
    }
    sandbox.commit();

    sandbox.replace(NETWORK, "10.0.0.0/16", "10.0.0.0/8");
    assert_eq!(outline(&sandbox, "a"), ["a/prod kept: replace part"]);

    sandbox.replace("x/Pulumi.yaml", "range: a", "range: b");
    assert_eq!(outline(&sandbox, "y"), ["y/prod kept: replace part"]);
}

#[test]
fn a_project_changes_with_whatever_it_reads() {
    let sandbox = monorepo();
    sandbox.replace(APP, "shop/web:1.4", "{fn::readFile: ../../image.txt}");
    let code = "outputs:\n  code: {fn::fileArchive: ../../code}";
    sandbox.replace(NETWORK, "outputs:", code);
    sandbox.write("image.txt", "one").write("code/lib/main.js", "one").commit();
    assert_eq!(outline(&sandbox, ""), [""; 0]);

    for (file, content, changed) in [
        ("image.txt", "two".to_owned(), "app/dev kept: update web"),
        ("code/lib/main.js", "two".into(), "network/dev kept:"),
        ("code/lib/new.js", "new".into(), "network/dev kept:"),
        (STORE, sandbox.read(STORE).replace('7', "8"), "app/dev kept: update uploads-bucket"),
    ] {
        sandbox.write(file, content);
        assert_eq!(outline(&sandbox, "--stack dev"), [changed]);
        sandbox.commit();
    }
}

#[test]
fn the_gravest_comes_first_and_each_level_includes_the_graver() {
    let sandbox = monorepo();
    let statuses =
        || ["change", "replace", "delete"].map(|level| sandbox.run(&format!("diff --fail-on {level}")).status);

    sandbox.replace("infra/app/Pulumi.dev.yaml", "config:", "config:\n  replicas: 2");
    assert_eq!(statuses(), [1, 0, 0]);
    sandbox.replace("infra/network/Pulumi.prod.yaml", "3.0/24", "9.0/24");
    assert_eq!(statuses(), [1, 1, 0]);
    sandbox.remove("infra/app/Pulumi.staging.yaml");
    assert_eq!(statuses(), [1, 1, 1]);

    sandbox.run("diff").exits(0);
    let order: Vec<_> = outline(&sandbox, "").iter().map(|line| line.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(order, ["app/staging", "app/prod", "network/prod", "app/dev"]);
}

#[test]
fn stacks_with_one_change_are_told_once_even_if_it_holds_their_names() {
    let sandbox = monorepo();
    sandbox.replace(APP, "web:1.4", "web:prod");
    let ran = sandbox.run("diff").says("app (infra/app): dev, prod, staging").omits("<stack>");
    assert_eq!(ran.out.matches("\"shop/web:prod\"").count(), 1);

    sandbox.replace(APP, "web:prod", "web:${pulumi.stack}");
    sandbox.run("diff").says("app (infra/app): dev, prod, staging").says("=> \"shop/web:<stack>\"");
    assert_eq!(outline(&sandbox, "").len(), 3);

    // The text could not be had back from the placeholder.
    sandbox.replace(APP, "shop/web", "<stack>/web");
    sandbox.run("diff").says("<stack>/web:dev").says("<stack>/web:prod");

    sandbox.replace(APP, "<stack>/web:${pulumi.stack}", "shop/web:${replicas}");
    sandbox.run("diff").says("app (infra/app): dev, staging\n").says("app (infra/app): prod\n");
}

#[test]
fn a_moved_folder_changes_nothing() {
    let sandbox = monorepo();
    sandbox.replace(APP, "shop/web:1.4", "{fn::readFile: built.txt}");
    sandbox.write(".gitignore", "built.txt\n").write("infra/app/built.txt", "image").commit();

    sandbox.git("mv infra/app infra/shop");
    sandbox.git("mv infra platform");
    sandbox.git("mv platform/network network");
    for paths in ["", "infra", "platform", "infra/app/Pulumi.yaml"] {
        sandbox.run(format!("diff --fail-on change {paths}").trim()).exits(0).says(" 0 changed").omits("compared");
    }
    sandbox.run("eval platform/shop --stack dev --against HEAD").exits(0).says("0 to create").says("0 to delete");

    // Another project takes the folder.
    sandbox.write("infra/app/Pulumi.yaml", "name: other\nruntime: yaml\noutputs: {a: b}\n");
    assert_eq!(outline(&sandbox, ""), ["other/- new:"]);
}

#[test]
fn a_project_renamed_in_place_is_the_same_and_a_copy_is_new() {
    let sandbox = monorepo();
    sandbox.replace(APP, "name: app", "name: shop");
    sandbox.run("diff --stack dev").says("URN").omits("new stack").omits("removed");
    sandbox.run("eval infra/app --stack dev --against HEAD").says("URN");

    sandbox.git("checkout -q .");
    sandbox.copy(&sandbox.path.join("infra/network"), "infra/copy");
    assert_eq!(outline(&sandbox, "infra/copy --stack dev"), ["network/dev new: create main, create private"]);
}

#[test]
fn a_new_stack_creates_everything_and_a_removed_one_is_only_warned_of() {
    let sandbox = monorepo();
    sandbox.git("mv infra/network/Pulumi.dev.yaml infra/network/Pulumi.qa.yaml");
    let expected = ["network/dev removed: delete main, delete private", "network/qa new: create main, create private"];
    assert_eq!(outline(&sandbox, "infra/network"), expected);
    assert_eq!(outline(&sandbox, "infra/network --stack dev"), expected[..1]);
    sandbox.run("diff infra/network/Pulumi.dev.yaml").says("Pulumi deletes nothing until the stack is destroyed");
    sandbox.run("eval infra/network --stack qa --against HEAD").says("2 to create");

    sandbox.git("reset -q --hard");
    fs::remove_dir_all(sandbox.path.join("infra/app")).unwrap();
    for paths in ["", "infra/app", "infra/app/Pulumi.yaml"] {
        let ran = sandbox.run(format!("diff {paths}").trim()).exits(0);
        ran.says("app (infra/app): dev, prod, staging").says("the project is removed").says("3 to delete");
    }
    assert_eq!(outline(&sandbox, "infra/network"), [""; 0]);

    sandbox.write(".pulint.yml", "schemas: [schemas]\nexclude: [infra/app]\n");
    assert_eq!(outline(&sandbox, ""), [""; 0]);
}

#[test]
fn a_project_with_no_stack_file_is_compared_with_no_stack() {
    let sandbox = Sandbox::with_program("outputs: {a: 1}\n");
    sandbox.commit();
    sandbox.write_program("Pulumi.yaml", "outputs: {a: 2}\n");
    sandbox.run("diff").exits(0).says("demo (.): no stack").says("a: 1 => 2");
    assert_eq!(report(&sandbox, "")["stacks"][0]["stack"], Value::Null);
}

#[test]
fn a_side_that_does_not_evaluate_is_named_and_the_others_are_still_compared() {
    let sandbox = monorepo();
    let sound = sandbox.read(APP);
    sandbox.replace(NETWORK, "outputs:", "outputs:\n  more: 1");

    for (old, new, status) in [
        ("  web:\n", "  web: [\n", 1),
        ("name: app\n", "name: \"app\n", 1),
        ("    type: sky:run:Service\n", "", 1),
        ("shop/web:1.4", "${web.url}", 1),
        ("components/store", "components/stare", 1),
        (sound.as_str(), "", 1),
        ("runtime: yaml", "runtime: nodejs", 0),
    ] {
        sandbox.write(APP, sound.replace(old, new));
        assert_eq!(outline(&sandbox, "--stack dev"), ["network/dev kept:", "app/dev not-compared:"], "{new}");
        sandbox.run("diff").exits(status).says("not compared, since").omits("to delete");
    }

    sandbox.write(APP, sound.replace("  web:\n", "  web: [\n"));
    sandbox.run("eval infra/app --stack dev --against HEAD").exits(1).says("does not evaluate now").omits("to delete");
    sandbox.commit();
    sandbox.write(APP, &sound);
    sandbox.run("diff").exits(0).says("it does not evaluate at HEAD: Pulumi.yaml:").omits("to create");

    sandbox.commit();
    sandbox.write("infra/app/Pulumi.dev.yaml", "config: [\n");
    assert_eq!(outline(&sandbox, ""), ["app/dev not-compared:"]);
}

#[test]
fn todays_errors_fail_the_run_unless_the_baseline_has_them() {
    let sandbox = monorepo();
    sandbox.replace(APP, "replicas: ${", "replikas: ${");
    sandbox.run("diff").exits(1).says("error[unknown-property]").says("has 1 error now").says("replikas");
    assert_eq!(report(&sandbox, "")["diagnostics"], json!(sandbox.run("check --format json").diagnostics()));

    sandbox.commit();
    sandbox.run("diff").exits(1).says("error[unknown-property]");
    sandbox.run("check --write-baseline accepted.json").exits(0);
    sandbox.write(".pulint.yml", "schemas: [schemas]\nbaseline: accepted.json\n");
    sandbox.run("diff").exits(0).omits("error");
}

#[test]
fn an_unavailable_schema_is_said() {
    let sandbox = monorepo();
    sandbox.remove(".pulint.yml");
    sandbox.replace(APP, "1.4", "1.5");
    sandbox.run("diff").exits(0).says("warning[schema-unavailable]").says("a schema is unavailable for").says("1.5");
}

#[test]
fn a_project_in_another_language_is_named_if_its_files_have_changed() {
    let sandbox = monorepo();
    sandbox.write("infra/Pulumi.yaml", "name: dns\nruntime: nodejs\n").write("infra/src/index.ts", "one");
    sandbox.write(".gitignore", "bin/\n").commit();

    sandbox.write("infra/bin/index.js", "built").replace(APP, "1.4", "1.5");
    sandbox.run("diff").omits("dns");

    sandbox.write("infra/src/index.ts", "two");
    sandbox.run("diff").exits(0).says("dns (infra)\nnot compared");
    assert_eq!(report(&sandbox, "")["skipped"][0]["path"], "infra");
}

#[test]
fn what_either_side_treats_as_secret_is_hidden_on_both() {
    const WORD: &str = "marmalade";
    let program = |is_secret: bool, rest: &str| {
        format!("config:\n  motto: {{type: string, secret: {is_secret}}}\noutputs:\n  said: ${{motto}}\n{rest}")
    };
    let faulty = "resources:\n  a: {type: cloud:storage:Bucket, properties: {tier: '${motto}'}}\n";

    for (was_secret, is_secret) in [(true, false), (false, true)] {
        let sandbox = Sandbox::with_program(&program(was_secret, ""));
        sandbox.write("Pulumi.dev.yaml", format!("config:\n  motto: {WORD}\n")).commit();
        sandbox.write_program("Pulumi.yaml", &program(is_secret, &format!("  again: ${{motto}}\n{faulty}")));

        for format in ["text", "json", "markdown"] {
            sandbox.run(&format!("diff --format {format}")).says("again").omits(WORD);
        }
        for format in ["text", "json"] {
            sandbox.run(&format!("eval --against HEAD --format {format}")).says("again").omits(WORD);
        }
    }
}

#[test]
fn what_either_side_of_a_referenced_stack_treats_as_secret_is_hidden_in_its_readers() {
    let sandbox = monorepo();
    sandbox.replace(NETWORK, "outputs:", "outputs:\n  motto: ${motto}");
    sandbox.replace(NETWORK, "config:", "config:\n  motto: {type: string, secret: false}");
    sandbox.replace("infra/network/Pulumi.dev.yaml", "config:", "config:\n  motto: marmalade");
    sandbox.replace(APP, "shop/web:1.4", "${network.outputs.motto}");

    for (old, new) in [("secret: false", "secret: true"), ("secret: true", "secret: false")] {
        sandbox.commit();
        sandbox.replace(NETWORK, old, new);
        sandbox.replace(APP, "url: ", "url: a");
        sandbox.run("diff --stack dev").says("url").omits("marmalade");
        sandbox.run("eval infra/app --stack dev --against HEAD --format json").says("url").omits("marmalade");
    }
}

#[test]
fn a_stack_that_reads_one_which_does_not_evaluate_is_not_called_unchanged() {
    let sandbox = monorepo();
    sandbox.write("infra/network/Pulumi.dev.yaml", "config: [\n");
    assert_eq!(outline(&sandbox, "infra/app"), ["app/dev kept:"]);
    sandbox.run("diff infra/app").says("`network` could not be compared").says("1 perhaps changed, 2 unchanged");
}

#[test]
fn an_asset_that_git_ignores_may_have_changed() {
    let sandbox =
        Sandbox::with_program("resources:\n  a: {type: inhouse:Thing, properties: {code: {fn::fileAsset: out}}}\n");
    sandbox.write(".gitignore", "out\n").write("out", "built").commit();
    sandbox.run("diff --fail-on change").exits(0).says("1 perhaps changed");
    sandbox.run("diff --format markdown").says("1 resource may change, since git ignores `out`");
}

#[test]
fn a_components_file_or_folder_stands_for_its_users() {
    let sandbox = monorepo();
    sandbox.replace(STORE, "keepDays: 7", "keepDays: 8");
    assert_eq!(outline(&sandbox, &format!("{STORE} --stack dev")), ["app/dev kept: update uploads-bucket"]);
    assert_eq!(outline(&sandbox, "components infra/network --stack dev"), ["app/dev kept: update uploads-bucket"]);
    sandbox.write("notes.txt", "").run("diff notes.txt").exits(0).says("the paths stand for no project");
}

#[test]
fn a_wrong_path_or_stack_is_trouble_and_the_rest_is_still_compared() {
    let sandbox = monorepo();
    sandbox.replace(APP, "1.4", "1.5");
    sandbox.run("diff infra nowhere").exits(2).says("there is no file or folder nowhere").says("1.5");
    sandbox.run("diff --stack prd").exits(2).says("no project has a stack `prd`");
    sandbox.run("diff schemas").exits(2).says("there is no Pulumi project");
}

#[test]
fn a_project_that_is_excluded_is_named_if_it_has_changed() {
    let sandbox = monorepo();
    sandbox.write(".pulint.yml", "schemas: [schemas]\nexclude: [infra]\n");
    sandbox.run("diff").exits(0).omits("infra/app");

    sandbox.replace(APP, "1.4", "1.5");
    for format in ["text", "markdown", "json"] {
        let ran = sandbox.run(&format!("diff --format {format}")).exits(0);
        ran.says("infra/app").says("the settings exclude it").omits("infra/network");
    }
}

#[test]
fn a_projects_first_stack_file_hides_no_deletion() {
    let sandbox = monorepo();
    let program = "name: bare\nruntime: yaml\n";
    let resources = "resources:\n  net: {type: sky:net:Network, properties: {range: a}}\n";
    sandbox.write("bare/Pulumi.yaml", format!("{program}{resources}")).commit();

    sandbox.write("bare/Pulumi.prod.yaml", "config: {}\n");
    assert_eq!(outline(&sandbox, ""), ["bare/prod new: create net"]);
    sandbox.write("bare/Pulumi.yaml", program);
    assert_eq!(outline(&sandbox, ""), ["bare/- kept: delete net", "bare/prod new:"]);
}

#[test]
fn the_children_of_a_component_that_can_no_longer_be_seen_are_not_deleted() {
    let sandbox = monorepo();
    sandbox.replace(STORE, "runtime: yaml", "runtime: nodejs");
    let ran = sandbox.run("diff --fail-on delete").exits(0);
    ran.says("what the component `uploads` now makes cannot be seen").omits("to delete");
}

#[test]
fn a_new_or_removed_stack_hides_what_the_other_side_treats_as_secret() {
    let (hidden, shown) = ("outputs:\n  a: {fn::secret: hunter2aa}", "outputs:\n  a: hunter2aa");
    let sandbox = monorepo();
    sandbox.replace(NETWORK, "outputs:", hidden);
    sandbox.commit();

    sandbox.replace(NETWORK, hidden, shown);
    sandbox.write("infra/network/Pulumi.qa.yaml", sandbox.read("infra/network/Pulumi.dev.yaml"));
    sandbox.run("diff --stack qa").says("new stack").omits("hunter2aa");
    sandbox.commit();

    sandbox.replace(NETWORK, shown, hidden);
    sandbox.remove("infra/network/Pulumi.qa.yaml");
    sandbox.run("diff --stack qa").says("removed stack").omits("hunter2aa");
}
