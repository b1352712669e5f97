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

#[test]
fn a_file_of_too_many_parts_is_refused() {
    let many = |part: &str| part.repeat(2_000_000);
    let programs = [
        format!("outputs:\n  a: [{}]\n", many("1,")),
        format!("variables:\n{}", many(" a:\n")),
        format!("variables:\n{}", many(" a: @\n")),
        many("#\n"),
        format!("outputs:\n  a: {}\n", many("${a}")),
        format!("outputs:\n  a: ${{pulumi{}}}\n", many(".a")),
    ];
    for program in programs {
        let ran = Sandbox::with_program(&program).run("check --format json").exits(1).says("limit of 250000 entries");
        assert_eq!(ran.findings(), ["Pulumi.yaml:1 yaml-syntax"]);
    }
}

#[test]
fn json_in_config_that_has_too_many_parts_draws_a_note() {
    let json = format!("'[{}1]'", "1,".repeat(300_000));
    let sandbox = Sandbox::with_program(&format!("config:\n  a: {json}\noutputs:\n  both: ['${{a}}', '${{b}}']\n"));
    sandbox.write("Pulumi.dev.yaml", format!("config:\n  b: {json}\n"));

    assert_eq!(sandbox.findings(), ["Pulumi.dev.yaml:2 not-checked", "Pulumi.yaml:4 not-checked"]);
}

#[test]
fn aliases_count_against_the_limits_wherever_they_stand() {
    let sandbox = Sandbox::with_program("");
    let mut in_keys = "config:\n  a0: &a0 [1]\n".to_owned();
    for last in 0..40 {
        in_keys += &format!("  a{0}: &a{0} [{{*a{last} : 1}}, {{*a{last} : 1}}]\n", last + 1);
    }
    sandbox.write("Pulumi.dev.yaml", in_keys);
    sandbox.run("check").exits(1).says("expands too far");

    let wide = format!("config:\n  a: &a [{}]\n  b: [{}]\n", "1,".repeat(400), "*a,".repeat(400));
    for stack in ["a", "b", "c", "d", "dev"] {
        sandbox.write(format!("Pulumi.{stack}.yaml"), &wide);
    }
    let ran = sandbox.run("check --format json").says("limit of 500000 entries");
    assert_eq!(ran.findings(), ["Pulumi.dev.yaml:1 invalid-project"]);
}

#[test]
fn stacks_share_one_limit_unless_they_take_turns() {
    let sandbox = Sandbox::with_program(&chain_of_variables("${pulumi.stack}-some-text", 20, "LASTLAST"));
    for number in 0..100 {
        sandbox.write(format!("Pulumi.s{number}.yaml"), "");
    }

    sandbox.run("check").exits(0);
    sandbox.run("check --fix --stack s0").exits(0);
    sandbox.run("check --fix").exits(1).says("limit of 1024 MiB").says(" 1 error");
}

#[cfg(target_os = "linux")]
#[test]
fn components_that_multiply_are_refused() {
    use crate::support::{after_shell, run};

    let mut plugin = "name: parts\nruntime: yaml\npackages: {parts: .}\ncomponents:\n".to_owned();
    for level in 0..15 {
        plugin += &format!("  Level{level}:\n    resources:\n");
        for child in 0..10 {
            plugin += &format!("      child{child}: {{type: parts:index:Level{}}}\n", level + 1);
        }
    }
    plugin += "  Level15:\n    outputs: {a: b}\n";
    let sandbox = Sandbox::with_program("packages: {parts: ./parts}\nresources:\n  top: {type: parts:index:Level0}\n");
    sandbox.write("parts/PulumiPlugin.yaml", plugin);

    let mut command = after_shell("ulimit -d 2000000", &sandbox.command("check Pulumi.yaml"));
    run(&mut command).exits(1).says("limit of 256 MiB").says(" 1 error");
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

#[test]
fn findings_past_the_limit_are_left_out_with_a_note() {
    let sandbox = Sandbox::with_program(&format!("variables:\n{}", "  a: 1\n".repeat(25_010)));

    sandbox.run("check --format concise").exits(1).says("`duplicate-key` has passed the limit of 25000 findings");
}

#[test]
fn json_that_is_spliced_into_itself_without_end_draws_a_note() {
    let sandbox = Sandbox::with_program(&chain_of_variables("'[1]'", 300, "'[LAST]'"));

    sandbox.run("check").exits(0).says("note[not-checked]");
}
