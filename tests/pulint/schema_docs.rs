//! A schema's examples, fields and values, in a hover and in `schema show`.

use serde_json::json;

use crate::support::lsp::{Client, position};
use crate::support::{Sandbox, run, text};

const DESCRIPTION: &str = "Runs code.\n\n## Example Usage\n\n```python\nsnake\n```\n```yaml\n{}\n```\n\
    ```yaml\nresources:\n  first: {type: 'lab:run:Job'}\n```\n```yaml\nsecond: 2\n```\n";
const PROGRAM: &str = "resources:\n  a:\n    type: lab:run:Job\n    properties:\n      steps: [{shell: Bash}]\n";

fn lab() -> Sandbox {
    let named = |name: &str| json!({"$ref": format!("#/types/lab:run:{name}")});
    let step = json!({"shell": named("Shell"), "workDir": {"type": "string", "description": "Where it runs. More."}});
    let inputs = json!({"steps": {"type": "array", "items": named("Step")}});
    let schema = json!({
        "name": "lab",
        "resources": {"lab:run/job:Job": {"description": DESCRIPTION, "inputProperties": inputs}, "lab:run:JobQueue": {}},
        "types": {
            "lab:run:Step": {"type": "object", "properties": step, "required": ["shell"]},
            "lab:run:Shell": {"type": "string", "enum": [{"value": "Bash", "description": "The usual."}, {"value": "Zsh"}]},
        },
    });

    let mut sandbox = Sandbox::with_program(PROGRAM);
    sandbox.write("schemas/lab-1.0.0.json", schema.to_string());
    sandbox.use_schemas_in("schemas");
    sandbox
}

#[test]
fn a_hover_has_the_first_example_the_fields_and_the_values() {
    let sandbox = lab();
    let program = sandbox.read("Pulumi.yaml");
    let mut client = Client::start(&sandbox);
    client.open("Pulumi.yaml", &program);

    for (word, part) in [
        ("lab:", "Runs code.\n\nExample:\n\n```yaml\nresources:\n  first: {type: 'lab:run:Job'}\n```\n\n[Registry]"),
        ("steps", "Fields of `Step`:\n\n- `shell: Shell` (required)\n- `workDir: string`: Where it runs.\n"),
        ("shell", "Values:\n\n- `Bash`: The usual.\n- `Zsh`\n"),
    ] {
        let place = client.place("Pulumi.yaml", &position(&program, program.find(word).unwrap()));
        let hover = client.request("textDocument/hover", place);
        assert!(text(&hover["contents"]["value"]).contains(part), "{hover}");
    }
}

#[test]
fn show_searches_by_a_word_or_terraforms_name() {
    let sandbox = lab();
    let show = |query: &str| sandbox.run(&format!("schema show {query}"));

    let listed = "lab:run:Job (resource, lab 1.0.0)\n    Runs code.\nlab:run:JobQueue (resource, lab 1.0.0)\n";
    assert_eq!(show("job").exits(0).out, listed);
    show("lab_run_job").exits(0).says("  first: {type").says("Inputs").omits("second");
    assert_eq!(show("lab_job").exits(0).out, listed, "without its module, the name may be another's");
    show("lab_batch_job").exits(0).says("lab:run:Job (");
    show("bucket").exits(0).says("cloud:storage:Bucket");
    show("nothing_like_it").exits(2).says("anything like `nothing_like_it`");
}

#[test]
fn show_drills_down_to_a_field() {
    let sandbox = lab();
    let show = |query: &str| sandbox.run(&format!("schema show {query}"));

    show("lab:run:Job.").exits(0).says("Inputs");
    show("Job.steps").exits(0).says("lab:run:Job.steps (list<Step>, lab 1.0.0)").says("  shell (Shell, required)");
    show("lab:run:Job.steps[0].shell@1.0.0").exits(0).says("Values\n  \"Bash\"\n      The usual.\n  \"Zsh\"\n");
    show("lab_run_job.steps.work_dir").exits(0).says("Where it runs. More.");
    show("Bucket.endpoint").exits(0).says("The host that serves it.");
    show("Job.stepz").exits(2).says("did you mean `steps`?");
}

#[test]
fn show_wraps_prose_and_leaves_code_whole() {
    let sandbox = lab();
    let narrow = |query: &str| run(sandbox.command(&format!("schema show {query}")).env("COLUMNS", "20")).exits(0);
    narrow("Job.steps").says("      Where it runs.\n      More.\n");
    narrow("lab:run:Job").says("\n  first: {type: 'lab:run:Job'}\n");
}

#[test]
fn show_knows_the_projects_own_components() {
    let sandbox = Sandbox::with_program("packages:\n  parts: ./parts\n");
    let component = "components:\n  Site:\n    inputs:\n      label: {type: string, description: Its name.}\n";
    sandbox.write("parts/PulumiPlugin.yaml", format!("name: parts\nruntime: yaml\n{component}"));

    for query in ["parts:Site", "site", "Site.label"] {
        sandbox.run(&format!("schema show {query}")).exits(0).says("Its name.").omits("registry");
    }
}
