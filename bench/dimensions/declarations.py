"""Programs that grow by their declarations."""

from dimensions import CLEAN, Case, Dimension
from programs import Files, program, queue, queues_reading_config, repeat, resource, stack_files, word


def resources(size: int) -> Case:
    return Case({"Pulumi.yaml": queues_reading_config(size)}, CLEAN)


def chain(size: int) -> Files:
    return program(resources=repeat(size, lambda n: queue(n, f"${{q{n - 1}.arn}}" if n else "first")))


def chain_checked(size: int) -> Case:
    return Case(chain(size), CLEAN)


def chain_evaluated(size: int) -> Case:
    return Case(chain(size), {"delaySeconds": size}, "eval")


def resources_changed(size: int) -> Case:
    before = queues_reading_config(size)
    after = before.replace("platform", "payments")
    return Case({"Pulumi.yaml": after}, {"payments": size}, "diff", committed={"Pulumi.yaml": before})


def config_variables_and_outputs(size: int) -> Case:
    files = program(
        config=repeat(size, lambda n: f"  {word(n)}: {{type: string}}\n"),
        variables=repeat(size, lambda n: f"  v{n}: a-${{{word(n)}}}\n"),
        outputs=repeat(size, lambda n: f"  o{n}: ${{v{n}}}\n"),
    )
    return Case(files | {"Pulumi.dev.yaml": "config:\n" + repeat(size, lambda n: f"  {word(n)}: text\n")}, CLEAN)


def stacks(size: int) -> Case:
    return Case({"Pulumi.yaml": queues_reading_config(20)} | stack_files(size), CLEAN)


def stacks_changed(size: int) -> Case:
    before = stacks(size).files
    after = before | {"Pulumi.yaml": before["Pulumi.yaml"].replace("platform", "payments")}
    return Case(after, {f"{size} changed": 1}, "diff", committed=before)


def mocked_invokes(size: int) -> Case:
    def mock(number: int) -> str:
        return f"  - {{function: 'aws:sqs:getQueue', arguments: {{name: q{number}}}, result: {{arn: mocked}}}}\n"

    files = program(
        variables=repeat(size, lambda n: f"  v{n}:\n    fn::aws:sqs:getQueue: {{name: q{n}}}\n"),
        outputs=repeat(size, lambda n: f"  o{n}: ${{v{n}.arn}}\n"),
    )
    return Case(files | {"mocks.yaml": "calls:\n" + repeat(size, mock)}, {'"mocked"': size}, "eval --mocks mocks.yaml")


def components(size: int) -> Case:
    inside = "{type: 'aws:sqs:Queue', properties: {name: '${name}'}}"
    body = f"    inputs:\n      name: {{type: string}}\n    resources:\n      queue: {inside}\n"
    plugin = "name: parts\nruntime: yaml\ncomponents:\n" + repeat(size, lambda n: f"  Part{n}:\n{body}")
    uses = repeat(size, lambda n: resource(f"u{n}", f"parts:Part{n}", name=word(n)))
    files = program(packages="  parts: ./parts\n", resources=uses + resource("last", "parts:Part0", name="a b"))
    return Case(files | {"parts/PulumiPlugin.yaml": plugin}, {"[invalid-name]": 1})


ALL = [
    Dimension("resources", 1000, resources),
    Dimension("resources in one chain", 1000, chain_checked),
    Dimension("`eval`: resources in one chain", 1000, chain_evaluated),
    Dimension("`diff`: changed resources", 300, resources_changed),
    Dimension("config keys, variables and outputs", 1000, config_variables_and_outputs),
    Dimension("`eval`: invokes, each with a mock", 500, mocked_invokes),
    Dimension("stacks", 50, stacks),
    Dimension("`diff`: stacks of one project", 20, stacks_changed),
    Dimension("components, each with a use", 300, components),
]
