"""Programs that grow by what one rule compares. Each ends in a fault, to show that the rule read it all."""

from dimensions import Case, Dimension
from programs import program, queue, repeat, resource, stack_files, word


def subnets(size: int) -> Case:
    def subnet(key: str, number: int) -> str:
        block = f"10.{number // 256}.{number % 256}.0/24"
        return resource(key, "aws:ec2:Subnet", vpcId="${network.id}", cidrBlock=block)

    network = resource("network", "aws:ec2:Vpc", cidrBlock="10.0.0.0/8")
    text = network + repeat(size, lambda n: subnet(f"s{n}", n)) + subnet("last", 0)
    return Case(program(resources=text), {"[invalid-network]": 1})


def policy_statements(size: int) -> Case:
    def statement(name: str, effect: str) -> str:
        return f"\n            - {{Sid: {name}, Effect: {effect}, Action: 's3:GetObject', Resource: 'arn:aws:s3:::{name}/*'}}"

    statements = repeat(size, lambda n: statement(word(n), "Allow")) + statement("last", "allow")
    document = f"\n        fn::toJSON:\n          Version: '2012-10-17'\n          Statement:{statements}"
    return Case(program(resources=resource("reader", "aws:iam:Policy", policy=document)), {"[invalid-iam-policy]": 1})


def faults_in_policy_file(size: int) -> Case:
    statement = '{"Effect": "allow", "Action": "s3:GetObjcet", "Resource": "*"}'
    document = '{"Version": "2012-10-17", "Statement": [\n' + ",\n".join([statement] * size) + "]}"
    files = program(resources=resource("reader", "aws:iam:Policy", policy="{fn::readFile: policy.json}"))
    return Case(files | {"policy.json": document}, {"[invalid-iam-policy]": size * 2})


def physical_names(size: int) -> Case:
    """Each name is taken twice in each of two stacks."""
    buckets = repeat(size, lambda n: resource(f"b{n}", "aws:s3:Bucket", bucket=f"acme-{word(n // 2)}"))
    return Case(program(resources=buckets) | stack_files(2), {"[name-collision]": size})


def house_rules(size: int) -> Case:
    def rule(name: str, tags: str) -> str:
        return f"  {name}:\n    types: ['aws:sqs:Queue']\n    inputs:\n      properties:\n        tags: {tags}\n"

    rules = repeat(size, lambda n: rule(f"no-{word(n)}", f"{{not: {{required: [{word(n)}]}}}}"))
    settings = "house-rules:\n" + rules + rule("owner", "{required: [owner]}")
    files = program(resources=repeat(50, lambda n: queue(n, f"q{n}")))
    return Case(files | {".pulint.yml": settings}, {"[house/owner]": 50, "[house/": 50})


ALL = [
    Dimension("subnets of one network", 1000, subnets),
    Dimension("statements of one policy", 1000, policy_statements),
    Dimension("faulty statements of a policy in a file", 1000, faults_in_policy_file),
    Dimension("physical names that collide", 1000, physical_names),
    Dimension("house rules", 200, house_rules),
]
