//! A client is sent only what it declares that it can take.

use serde_json::{Value, json};

use crate::support::lsp::{Client, every_capability, position};
use crate::support::{Sandbox, items, text};

const FILE: &str = "Pulumi.yaml";
const PROGRAM: &str = "\
variables:
  unused: ${pulumi.Stack}
  twice: 1
  twice: 2
resources:
  a:
    type: own:Thing
    properties:
      size: big
      old: x
  b:
    type: own:Th
";
const SCHEMA: &str = r##"{
  "name": "own",
  "types": {"own:index:Size": {"type": "string", "enum": [{"value": "big"}]}},
  "resources": {"own:index:Thing": {
    "description": "See [this](https://a.test).",
    "requiredInputs": ["size"],
    "inputProperties": {"size": {"$ref": "#/types/own:index:Size"}, "old": {"type": "string", "deprecationMessage": "No."}}
  }}
}"##;

#[test]
fn each_extra_is_sent_only_if_it_is_declared() {
    let extras = [
        ("/hover", "```yaml"),
        ("/completion/completionItem/documentationFormat", r#""documentation":{"kind":"markdown""#),
        ("/completion/completionItem/snippetSupport", "insertTextFormat"),
        ("/completion/completionItem/insertTextModeSupport", "insertTextMode"),
        ("/completion/completionItem/tagSupport", r#""tags":[1]"#),
        ("/completion/completionItemKind", r#""kind":20"#),
        ("/publishDiagnostics/relatedInformation", "relatedInformation"),
        ("/publishDiagnostics/tagSupport", r#""tags":[2]"#),
        ("/publishDiagnostics/versionSupport", r#""version":"#),
        ("/documentSymbol/hierarchicalDocumentSymbolSupport", "children"),
        ("/documentSymbol/symbolKind", r#""kind":19"#),
        ("/codeAction/codeActionLiteralSupport", "quickfix"),
        ("/codeAction/isPreferredSupport", "isPreferred"),
        ("/rename", "prepareProvider"),
        ("/semanticTokens", "semanticTokensProvider"),
    ];
    let to_the_able = transcript(every_capability());

    for (pointer, sign) in extras {
        let mut capabilities = every_capability();
        *capabilities["textDocument"].pointer_mut(pointer).unwrap() = Value::Null;
        // Docs have code blocks too.
        if pointer == "/hover" {
            capabilities["textDocument"]["completion"] = Value::Null;
        }

        assert!(to_the_able.contains(sign), "no {sign} in {to_the_able}");
        assert!(!transcript(capabilities).contains(sign), "{sign} without {pointer}");
    }
}

#[test]
fn a_plain_client_still_gets_docs_and_symbols() {
    let mut editor = Editor::new(json!({}));

    let hover = &editor.ask("hover", "own:Thi")["contents"];
    assert_eq!(hover["kind"], "plaintext");
    assert!(text(&hover["value"]).contains("See this (https://a.test)."), "{hover}");

    let symbols = editor.ask("documentSymbol", "");
    assert!(items(&symbols).iter().any(|symbol| symbol["name"] == "b" && symbol["containerName"] == "resources"));
}

#[test]
fn a_client_that_does_not_indent_gets_no_snippet() {
    let completion = json!({"insertTextMode": 1, "completionItem": {"snippetSupport": true}});
    let mut editor = Editor::new(json!({"textDocument": {"completion": completion}}));

    assert_eq!(editor.ask("completion", "b:\n    type: own:Th")["items"][0]["textEdit"]["newText"], "own:Thing");
}

#[test]
fn tokens_are_of_the_types_that_it_knows() {
    let mut capabilities = every_capability();
    capabilities["textDocument"]["semanticTokens"]["tokenTypes"] = json!(["comment", "property"]);
    let mut editor = Editor::new(capabilities);

    assert_eq!(editor.offered["semanticTokensProvider"]["legend"]["tokenTypes"], json!(["property"]));
    assert_eq!(editor.ask("semanticTokens/full", "")["data"], json!([3, 19, 5, 0, 0]));
}

/// All that the server says in a session that uses each feature.
fn transcript(capabilities: Value) -> String {
    let mut editor = Editor::new(capabilities);
    let types = editor.ask("completion", "b:\n    type: own:Th");
    let said = [
        editor.client.request("completionItem/resolve", types["items"][0].clone()),
        types,
        editor.ask("completion", "      ol"),
        editor.ask("completion", "size: b"),
        editor.ask("hover", "own:Thi"),
        editor.ask("documentSymbol", ""),
        editor.ask("codeAction", "pulumi.St"),
        editor.offered.clone(),
    ];

    // Both kinds of tag are numbers, so the ones that could pass for a completion's are left out.
    let findings = editor.client.wait_for(|message| message["method"] == "textDocument/publishDiagnostics");
    let own_tags = |json: Value| json.to_string().replace(r#""tags":[1]"#, "");
    let (completions, others) = said.split_at(4);
    format!("{}{}{}", json!(completions), own_tags(json!(others)), own_tags(findings))
}

struct Editor {
    client: Client,
    /// The server's capabilities.
    offered: Value,
    sandbox: Sandbox,
}

impl Editor {
    fn new(capabilities: Value) -> Self {
        let mut sandbox = Sandbox::with_program(PROGRAM);
        sandbox.use_schemas_in("schemas");
        sandbox.write("schemas/own-1.0.0.json", SCHEMA);

        let mut client = Client::spawn(&sandbox, sandbox.command("serve"));
        let offered = client.initialize(json!({"capabilities": capabilities}));
        client.open(FILE, &sandbox.read(FILE));
        Self { client, offered, sandbox }
    }

    /// Asks with the cursor at the end of `before`.
    fn ask(&mut self, method: &str, before: &str) -> Value {
        let program = self.sandbox.read(FILE);
        let cursor = position(&program, program.find(before).unwrap() + before.len());
        self.client.request(&format!("textDocument/{method}"), self.client.place(FILE, &cursor))
    }
}
