//! Programs at and past the limits.

use crate::support::Sandbox;

#[test]
fn a_long_chain_of_variables_is_evaluated() {
    let sandbox = Sandbox::with_program(&chain_of_variables("end", 10_000, "LAST"));
    assert_eq!(sandbox.run("eval --format json").exits(0).json()["outputs"]["last"], "end");
}

#[test]
fn a_long_chain_of_resources_is_checked() {
    let mut program = "resources:\n".to_owned();
    for number in 0..10_000 {
        let next = number + 1;
        program += &format!("  r{number}:\n    type: cloud:storage:Bucket\n");
        program += &format!("    properties:\n      bucketName: ${{r{next}.endpoint}}\n");
    }

    assert_eq!(Sandbox::with_program(&program).findings(), ["Pulumi.yaml:40003 undefined-reference"]);
}

#[test]
fn a_fault_far_along_a_line_is_located() {
    let long = "x".repeat(1 << 20);
    let sandbox = Sandbox::with_program(&format!("outputs:\n  a: {{b: \"{long}\", c: \"${{pulumi.stak}}\"}}\n"));

    sandbox.run("check").exits(1).says(&format!("Pulumi.yaml:4:{}", long.len() + 27));
}

#[cfg(target_os = "linux")]
#[test]
fn values_that_grow_without_end_are_refused_in_little_memory() {
    use crate::support::{after_shell, run};

    let growths = [
        ("LASTLAST", 60, "32 MiB"),
        ("['LAST', 'LAST']", 60, "32 MiB"),
        ("{fn::toJSON: ['LAST', 'LAST']}", 60, "MiB"),
        ("['LAST']", 10_000, "200 levels"),
    ];
    for (step, count, limit) in growths {
        let sandbox = Sandbox::with_program(&chain_of_variables("some text", count, step));
        for arguments in ["check", "eval"] {
            let mut command = after_shell("ulimit -d 400000", &sandbox.command(arguments));
            run(&mut command).exits(1).says(limit).says(" 1 error");
        }
    }
}

/// A program of `count` variables. Each but the first is `step`, where `LAST` reads the one before it.
pub fn chain_of_variables(first: &str, count: usize, step: &str) -> String {
    let reference = |number: usize| format!("${{v{number}}}");

    let mut program = format!("variables:\n  v0: {first}\n");
    for number in 1..count {
        program += &format!("  v{number}: {}\n", step.replace("LAST", &reference(number - 1)));
    }
    program + &format!("outputs:\n  last: {}\n", reference(count - 1))
}
