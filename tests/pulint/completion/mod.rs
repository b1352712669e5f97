//! What completion offers, and what accepting it writes. `‸` in a text is the cursor.

mod parses;
mod structure;
mod values;

pub use parses::assert_accepted_items_parse;
use serde_json::{Value, json};

use crate::support::lsp::{Client, every_capability, position};
use crate::support::{HEAD, Sandbox, number, text};

const FILE: &str = "Pulumi.yaml";
const CURSOR: &str = "‸";
const SCHEMA: &str = r##"
name: aws
types:
  aws:ec2/Rule:Rule:
    type: object
    required: [fromPort, protocol]
    properties:
      fromPort: {type: integer}
      protocol: {$ref: "#/types/aws:ec2/Protocol:Protocol"}
      cidrBlocks: {type: array, items: {type: string}}
      description: {type: string}
  aws:ec2/Protocol:Protocol: {type: string, enum: [{value: tcp}, {value: udp}]}
  aws:ec2/Policy:Policy:
    type: object
    required: [rules]
    properties:
      rules: {type: array, items: {$ref: "#/types/aws:ec2/Rule:Rule"}}
resources:
  aws:ec2/vpc:Vpc:
    inputProperties: {cidrBlock: {type: string}}
    properties: {arn: {type: string}}
  aws:ec2/subnet:Subnet:
    inputProperties: {vpcId: {type: string}}
    properties: {arn: {type: string}, vpcId: {type: string}}
  aws:ec2/securityGroup:SecurityGroup:
    inputProperties:
      vpcId: {type: string}
      ingress: {type: array, items: {$ref: "#/types/aws:ec2/Rule:Rule"}}
  aws:ec2/firewall:Firewall:
    requiredInputs: [policy, subnetIds]
    inputProperties:
      policy: {$ref: "#/types/aws:ec2/Policy:Policy"}
      subnetIds: {type: array, items: {type: string}}
  aws:iam/role:Role:
    properties: {arn: {type: string}, name: {type: string}}
  aws:lambda/function:Function:
    inputProperties: {role: {type: string}}
functions:
  aws:ec2/getAmi:getAmi:
    inputs: {required: [owners], properties: {owners: {type: array, items: {type: string}}}}
    outputs: {properties: {id: {type: string}}}
"##;

/// A project file in an editor that takes snippets, and opens the list when it is asked to.
struct Editor {
    client: Client,
    sandbox: Sandbox,
}

impl Editor {
    fn new() -> Self {
        let mut capabilities = every_capability();
        capabilities["experimental"] = json!({"commands": {"commands": ["editor.action.triggerSuggest"]}});
        Self::with(capabilities)
    }

    fn with(capabilities: Value) -> Self {
        let mut sandbox = Sandbox::with_schemas(&[]);
        let schema: Value = serde_yaml::from_str(SCHEMA).unwrap();
        sandbox.write("schemas/aws-7.1.0.json", schema.to_string()).write_program(FILE, "");
        sandbox.write("schemas/aws-6.2.0.json", schema.to_string());
        sandbox.write("schemas/other-1.0.0.json", schema.to_string().replace("aws", "other"));
        sandbox.use_schemas_in("schemas");

        let mut client = Client::spawn(&sandbox, sandbox.command("serve --stdio"));
        client.initialize(json!({"capabilities": capabilities}));
        Self { client, sandbox }
    }

    fn labels(&mut self, body: &str) -> Vec<String> {
        let items = offered(&mut self.client, &format!("{HEAD}{body}"));
        items.iter().map(|item| text(&item["label"]).to_owned()).collect()
    }

    #[track_caller]
    fn item(&mut self, file: &str, label: &str) -> Value {
        let items = offered(&mut self.client, file);
        let labels: Vec<_> = items.iter().map(|item| &item["label"]).collect();
        let found = items.iter().find(|item| item["label"] == label);
        found.unwrap_or_else(|| panic!("no {label} among {labels:?} in:\n{file}")).clone()
    }

    /// The body after accepting an item, with the snippet's stops left in.
    #[track_caller]
    fn accept(&mut self, body: &str, label: &str) -> String {
        let file = format!("{HEAD}{body}");
        accepted(&file, &self.item(&file, label)).replacen(HEAD, "", 1)
    }
}

fn offered(client: &mut Client, with_cursor: &str) -> Vec<Value> {
    let content = with_cursor.replace(CURSOR, "");
    client.open(FILE, &content);
    let place = client.place(FILE, &position(&content, with_cursor.find(CURSOR).unwrap()));
    client.request("textDocument/completion", place)["items"].as_array().cloned().unwrap_or_default()
}

/// Writes an item as editors do: a snippet's later lines get the blanks that lead the cursor's line.
fn accepted(with_cursor: &str, item: &Value) -> String {
    let start = with_cursor[..with_cursor.find(CURSOR).unwrap()].rfind('\n').map_or(0, |end| end + 1);
    let content = with_cursor.replace(CURSOR, "");
    let offset = |place: &Value| {
        let units: Vec<u16> = content[start..].encode_utf16().take(number(&place["character"])).collect();
        start + String::from_utf16(&units).unwrap().len()
    };

    let edit = &item["textEdit"];
    let mut lead = content[start..offset(&edit["range"]["start"])].to_owned();
    for other in item["additionalTextEdits"].as_array().into_iter().flatten() {
        let range = offset(&other["range"]["start"]) - start..offset(&other["range"]["end"]) - start;
        lead.replace_range(range, text(&other["newText"]));
    }

    let blanks = &lead[..lead.len() - lead.trim_start().len()];
    let written = text(&edit["newText"]).replace('\n', &format!("\n{blanks}"));
    [&content[..start], &lead, &written, &content[offset(&edit["range"]["end"])..]].concat()
}
