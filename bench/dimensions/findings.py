"""Programs that grow by their faults."""

from functools import partial

from dimensions import Case, Dimension
from programs import Files, program, queue, repeat, resource, word

# What each format prints once for each finding.
FORMATS = {
    "text": "[undefined-reference]",
    "concise": "[undefined-reference]",
    "json": '"undefined-reference"',
    "github": "title=undefined-reference",
    "gitlab": '"check_name"',
    "sarif": '"ruleId"',
}


def faulty_queues(size: int) -> Files:
    return program(resources=repeat(size, lambda n: queue(n, f"${{qq{n}.name}}", "delaySecnds")))


def faulty_resources(size: int) -> Case:
    return Case(faulty_queues(size), {"[undefined-reference]": size, "[unknown-property]": size}, "check")


def on_one_line(output_format: str, size: int) -> Case:
    items = ", ".join(f"'é${{{word(n)}}}'" for n in range(size))
    return Case(
        program(outputs=f"  all: [{items}]\n"), {FORMATS[output_format]: size}, f"check --format {output_format}"
    )


def long_keys(size: int) -> Case:
    stem = "k" * 900
    variables = repeat(size, lambda n: f"  {stem}{n}: text\n")
    outputs = repeat(size, lambda n: f"  o{n}: ${{{stem}{n}x}}\n")
    return Case(program(variables=variables, outputs=outputs), {"[undefined-reference]": size})


def misspelt_config(size: int) -> Case:
    files = program(
        config=repeat(size, lambda n: f"  {word(n)}Size: {{default: 1}}\n"),
        outputs=repeat(size, lambda n: f"  o{n}: ${{{word(n)}Size}}\n"),
    )
    stack = "config:\n" + repeat(size, lambda n: f"  bench:{word(n)}Szie: 2\n")
    return Case(files | {"Pulumi.dev.yaml": stack}, {"[unknown-config]": size})


def missing_config(size: int) -> Case:
    case = misspelt_config(size)
    text = case.files["Pulumi.yaml"].replace("{default: 1}", "{type: integer}")
    return Case(case.files | {"Pulumi.yaml": text}, {"[missing-config]": size, "[unknown-config]": 0})


def missing_files(size: int) -> Case:
    outputs = repeat(size, lambda n: f"  o{n}:\n    fn::readFile: files/{word(n)}.txd\n")
    files = {f"files/{word(n)}.txt": "text" for n in range(size)}
    return Case(program(outputs=outputs) | files, {"[missing-file]": size, ".txt`": size})


def harmful_fixes(size: int) -> Case:
    """`check` tries each fix, so as to promise none that brings an error."""
    queues = repeat(size, lambda n: resource(f"q{n}", "aws:sqs:Queue", delay_seconds="soon"))
    return Case(program(resources=queues), {"[name-casing]": size, "can be fixed": 0})


def fixes(size: int) -> Case:
    files = program(resources=repeat(size, lambda n: queue(n, f"q{n}", "delaySecnds")))
    return Case(files, {f" {size} fixed": 1}, "check --fix --unsafe-fixes")


def colliding_fixes(size: int) -> Case:
    files = program(resources=repeat(size, lambda n: resource(f"q{n}", "aws:sqs:Queue", tagz="{}", tagss="{}")))
    return Case(files, {f" {size} fixed": 1}, "check --fix --unsafe-fixes --format concise")


def suppressed(size: int) -> Case:
    key = "# pulint: ignore[unknown-property] it is new\n      delaySecnds"
    return Case(program(resources=repeat(size, lambda n: queue(n, f"q{n}", key))), {"no findings": 1})


def baseline(size: int) -> Case:
    prints = {f" {size * 2} in the baseline": 1}
    return Case(faulty_queues(size), prints, "check --baseline old.json", "check --write-baseline old.json")


ALL = [
    Dimension("resources with two findings each", 500, faulty_resources),
    *(Dimension(f"findings on one line, as {name}", 2000, partial(on_one_line, name)) for name in FORMATS),
    Dimension("misspelt keys of 900 letters", 300, long_keys),
    Dimension("misspelt config keys", 500, misspelt_config),
    Dimension("misspelt config keys that are required", 500, missing_config),
    Dimension("misspelt files of one folder", 500, missing_files),
    Dimension("fixes that would bring errors", 300, harmful_fixes),
    Dimension("`--fix`: fixes", 200, fixes),
    Dimension("`--fix`: fixes that collide", 200, colliding_fixes),
    Dimension("suppression comments", 500, suppressed),
    Dimension("baseline entries", 500, baseline),
]
