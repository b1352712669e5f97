//! Files as people really save them, files that are broken, and the limits.

use std::process::Stdio;

use crate::support::{HEAD, Sandbox, root, text};

#[test]
fn the_same_program_in_any_form_gives_the_same_findings() {
    let original = std::fs::read_to_string(root().join("corpus/website-typos/Pulumi.yaml")).unwrap()
        + "  list:\n    - ${nope.x}\n";
    let findings = |name: &str, bytes: Vec<u8>, with_places: bool| {
        let found = Sandbox::new().write(name, bytes).run("check --format json").diagnostics();
        let place = |each: &serde_json::Value| if with_places { each["range"].to_string() } else { String::new() };
        found
            .iter()
            .map(|each| format!("{} {} {} {}", each["rule"], each["node"], text(&each["message"]), place(each)))
            .collect::<Vec<_>>()
    };
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{original}").encode_utf16().flat_map(unit).collect::<Vec<u8>>();
    let in_place = [
        format!("\u{feff}{original}").into(),
        original.replace('\n', "\r\n").into(),
        original.replace('\n', "\r").into(),
        original.trim_end().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    let expected = findings("Pulumi.yaml", original.clone().into(), true);
    assert_eq!(expected.len(), 6);
    for (number, bytes) in in_place.into_iter().enumerate() {
        assert_eq!(findings("Pulumi.yaml", bytes, true), expected, "form {number}");
    }
    assert_eq!(findings("mon projet é/Pulumi.yml", original.clone().into(), true), expected);

    let each_line =
        |change: &dyn Fn(&str) -> String| original.lines().map(|line| change(line) + "\n").collect::<String>();
    let quote_key = |line: &str| {
        line.trim_start()
            .split_once(": ")
            .map_or(line.to_owned(), |(key, _)| line.replacen(key, &format!("\"{key}\""), 1))
    };
    let flow = serde_json::to_string_pretty(
        &serde_yaml::from_str::<serde_json::Value>(&original.replace("15.10", "VERSION")).unwrap(),
    )
    .unwrap();
    let moved = [
        each_line(&|line| format!("{}{line}", " ".repeat(line.len() - line.trim_start().len()))),
        each_line(&|line| format!("# é: [\n{line} # \"😀")),
        each_line(&quote_key),
        original.replace("    - ", "  - "),
        format!("---\n{original}...\n"),
        flow.replace("\"VERSION\"", "15.10"),
    ];
    let expected = findings("Pulumi.yaml", original.clone().into(), false);
    for form in moved {
        assert_eq!(findings("Pulumi.yaml", form.clone().into(), false), expected, "{form}");
    }
}

#[test]
fn a_bad_file_names_its_cause_and_the_rest_is_still_checked() {
    let sandbox = Sandbox::new();
    sandbox
        .write("bytes/Pulumi.yaml", [HEAD.as_bytes(), b"description: caf\xe9\noutputs: {a: '${pulumi.x}'}\n"].concat());
    sandbox.write("deep/Pulumi.yaml", format!("{HEAD}outputs:\n  a:\n    {}x\n", "- ".repeat(300)));
    sandbox.write("empty/Pulumi.yaml", "").write("folder/Pulumi.yaml", HEAD).write("folder/Pulumi.dev.yaml/x", "");
    sandbox.write("large/Pulumi.yaml", vec![b'#'; 17 << 20]);
    sandbox.write("unmarked/Pulumi.yaml", HEAD.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    let ran = sandbox
        .run("check --format json")
        .exits(1)
        .says("not UTF-8")
        .says("100 levels")
        .says("limit of 16 MiB")
        .says("not a regular file")
        .says("UTF-16");
    let expected = [
        "bytes/Pulumi.yaml:3 yaml-syntax",
        "bytes/Pulumi.yaml:4 unknown-attribute",
        "deep/Pulumi.yaml:5 yaml-syntax",
        "empty/Pulumi.yaml:1 invalid-project",
        "folder/Pulumi.dev.yaml:1 invalid-project",
        "large/Pulumi.yaml:1 invalid-project",
        "unmarked/Pulumi.yaml:1 yaml-syntax",
    ];
    assert_eq!(ran.findings(), expected);
    sandbox.run("check --fix").exits(1).omits("panicked");
}

#[test]
fn a_damaged_schema_is_named_and_the_others_still_serve() {
    let mut sandbox = Sandbox::with_program(
        "resources:\n  a: {type: cut:Widget}\n  b: {type: odd:Widget}\n  c: {type: cloud:storage:Bucket}\n",
    );
    sandbox.write("schemas/cut-1.0.0.json.gz", b"\x1f\x8b\x08\x00cut");
    sandbox.write(
        "schemas/odd-1.0.0.json",
        r#"{"name": "odd", "resources": {"odd:index:Widget": {"inputProperties": 3}}}"#,
    );
    sandbox.schemas.push(sandbox.path.join("schemas"));
    let ran = sandbox.run("check --format json").says("cut-1.0.0.json.gz cannot be used").says("is damaged");
    assert_eq!(
        ran.findings(),
        ["Pulumi.yaml:4 schema-unavailable", "Pulumi.yaml:5 schema-unavailable", "Pulumi.yaml:6 missing-property"]
    );
    sandbox
        .write("schemas/cut-1.0.0.json.gz", "name: cut\nresources: {'cut:index:Widget': {}}\n")
        .run("check")
        .omits("cut-1.0.0");
}

fn variables(first: &str, count: usize, next: impl Fn(String) -> String) -> Sandbox {
    let rest: String =
        (1..count).map(|number| format!("  v{number}: {}\n", next(format!("${{v{}}}", number - 1)))).collect();
    Sandbox::with_program(&format!("variables:\n  v0: {first}\n{rest}outputs:\n  last: ${{v{}}}\n", count - 1))
}

#[cfg(target_os = "linux")]
#[test]
fn values_that_grow_without_end_are_refused_in_little_memory() {
    type Growth = fn(String) -> String;
    let growths: [(Growth, usize, &str); 4] = [
        (|last| format!("{last}{last}"), 60, "32 MiB"),
        (|last| format!("['{last}', '{last}']"), 60, "32 MiB"),
        (|last| format!("{{fn::toJSON: ['{last}', '{last}']}}"), 60, "MiB"),
        (|last| format!("['{last}']"), 10_000, "200 levels"),
    ];
    for (next, count, limit) in growths {
        let sandbox = variables("some text", count, next);
        for command in ["check", "eval"] {
            let script = format!("ulimit -d 400000; exec \"$0\" {command}");
            crate::support::run(crate::support::isolated("sh").current_dir(&sandbox.path).args([
                "-c",
                &script,
                crate::support::PULINT,
            ]))
            .exits(1)
            .says(limit)
            .says(" 1 error");
        }
    }
}

#[test]
fn below_the_limits_everything_works() {
    assert_eq!(
        variables("end", 10_000, |last| last).run("eval --format json").exits(0).json()["outputs"]["last"],
        "end"
    );
    let long = "x".repeat(1 << 20);
    Sandbox::with_program(&format!("outputs:\n  a: {{b: \"{long}\", c: \"${{pulumi.stak}}\"}}\n"))
        .run("check")
        .exits(1)
        .says(&format!("Pulumi.yaml:4:{}", long.len() + 27));
    let record = |number: usize| {
        format!(
            "  r{number}:\n    type: cloud:storage:Bucket\n    properties:\n      bucketName: ${{r{}.endpoint}}\n",
            number + 1
        )
    };
    let chain = Sandbox::with_program(&format!("resources:\n{}", (0..10_000).map(record).collect::<String>()));
    assert_eq!(chain.findings(), ["Pulumi.yaml:40003 undefined-reference"]);
}

#[cfg(unix)]
#[test]
fn loops_of_links_end() {
    let sandbox = Sandbox::with_program("packages: {own: ./again}\noutputs:\n  a: {fn::readFile: knot}\n");
    sandbox.write(
        "PulumiPlugin.yaml",
        "name: own\nruntime: yaml\npackages: {own: ./again}\ncomponents:\n  A:\n    resources: {a: {type: own:A}}\n",
    );
    for (link, target) in [("again", "."), ("knot", "knot")] {
        std::os::unix::fs::symlink(target, sandbox.path.join(link)).unwrap();
    }
    sandbox.run("check").exits(1).says("missing-file").says("components are nested past the limit");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_and_an_interrupt_end_it_quietly() {
    use std::os::unix::process::ExitStatusExt;
    let sandbox = variables("${pulumi.x}", 2000, |last| format!("{last}${{pulumi.x}}"));
    let mut child = sandbox.command("check").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));

    // A job in the background inherits an ignored interrupt, so Python sets it back before it runs pulint.
    let script = "import os, signal, sys; signal.signal(2, signal.SIG_DFL); print(flush=True); os.execv(sys.argv[1], sys.argv[1:])";
    let mut command = crate::support::isolated("python3");
    command.current_dir(&sandbox.path).args(["-c", script, crate::support::PULINT, "serve"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _open_input = child.stdin.take();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.signal(), output.stderr), (Some(2), Vec::new()));
}
