//! The inputs that hold a policy. Many others are named `policy` too, but have a language of their own.

use super::{
    BUCKET, ENDPOINT, Grammar, IDENTITY, IOT, KEY, RESOURCE, RESOURCE_CONTROL, SERVICE_CONTROL, SESSION, TRUST,
};

/// The function that builds a policy from its arguments.
pub const BUILDER: &str = "aws:iam:getPolicyDocument";

pub struct PolicyInput {
    /// The resource's token, in the short form.
    kind: &'static str,
    pub path: &'static str,
    pub grammar: &'static Grammar,
    pub condition: Option<Condition>,
}

/// Another input that must have one of some values. `None` stands for not being set.
pub struct Condition {
    pub path: &'static str,
    pub values: &'static [Option<&'static str>],
}

pub fn inputs_of(kind: &str) -> impl Iterator<Item = &'static PolicyInput> {
    INPUTS.iter().filter(move |input| input.kind == kind)
}

const fn input(kind: &'static str, path: &'static str, grammar: &'static Grammar) -> PolicyInput {
    PolicyInput { kind, path, grammar, condition: None }
}

impl PolicyInput {
    const fn when(self, path: &'static str, values: &'static [Option<&'static str>]) -> Self {
        Self { condition: Some(Condition { path, values }), ..self }
    }
}

static INPUTS: &[PolicyInput] = &[
    input("aws:acmpca:Policy", "policy", &RESOURCE),
    input("aws:amp:ResourcePolicy", "policyDocument", &RESOURCE),
    input("aws:apigateway:DomainName", "policy", &RESOURCE),
    input("aws:apigateway:RestApi", "policy", &RESOURCE),
    input("aws:apigateway:RestApiPolicy", "policy", &RESOURCE),
    input("aws:backup:VaultPolicy", "policy", &RESOURCE),
    input("aws:cloudsearch:DomainServiceAccessPolicy", "accessPolicy", &RESOURCE),
    input("aws:cloudwatch:EventBusPolicy", "policy", &RESOURCE),
    input("aws:cloudwatch:LogDestinationPolicy", "accessPolicy", &RESOURCE),
    input("aws:cloudwatch:LogResourcePolicy", "policyDocument", &RESOURCE),
    input("aws:codeartifact:DomainPermissions", "policyDocument", &RESOURCE),
    input("aws:codeartifact:RepositoryPermissionsPolicy", "policyDocument", &RESOURCE),
    input("aws:codebuild:ResourcePolicy", "policy", &RESOURCE),
    input("aws:dsql:ClusterPolicy", "policy", &RESOURCE),
    input("aws:dynamodb:ResourcePolicy", "policy", &RESOURCE),
    input("aws:ec2:VpcEndpoint", "policy", &ENDPOINT),
    input("aws:ec2:VpcEndpointPolicy", "policy", &ENDPOINT),
    input("aws:ecr:RegistryPolicy", "policy", &RESOURCE),
    input("aws:ecr:RepositoryCreationTemplate", "repositoryPolicy", &RESOURCE),
    input("aws:ecr:RepositoryPolicy", "policy", &RESOURCE),
    input("aws:ecrpublic:RepositoryPolicy", "policy", &RESOURCE),
    input("aws:efs:FileSystemPolicy", "policy", &RESOURCE),
    input("aws:eks:PodIdentityAssociation", "policy", &SESSION),
    input("aws:elasticsearch:Domain", "accessPolicies", &RESOURCE),
    input("aws:elasticsearch:DomainPolicy", "accessPolicies", &RESOURCE),
    input("aws:glacier:Vault", "accessPolicy", &RESOURCE),
    input("aws:glacier:VaultLock", "policy", &RESOURCE),
    input("aws:glue:ResourcePolicy", "policy", &RESOURCE),
    input("aws:iam:GroupPolicy", "policy", &IDENTITY),
    input("aws:iam:Policy", "policy", &IDENTITY),
    input("aws:iam:Role", "assumeRolePolicy", &TRUST),
    input("aws:iam:Role", "inlinePolicies.policy", &IDENTITY),
    input("aws:iam:RolePolicy", "policy", &IDENTITY),
    input("aws:iam:UserPolicy", "policy", &IDENTITY),
    input("aws:iot:Policy", "policy", &IOT),
    input("aws:kinesis:ResourcePolicy", "policy", &RESOURCE),
    input("aws:kms:ExternalKey", "policy", &KEY),
    input("aws:kms:Key", "policy", &KEY),
    input("aws:kms:KeyPolicy", "policy", &KEY),
    input("aws:kms:ReplicaExternalKey", "policy", &KEY),
    input("aws:kms:ReplicaKey", "policy", &KEY),
    input("aws:lambda:ResourcePolicy", "policy", &RESOURCE),
    input("aws:mediastore:ContainerPolicy", "policy", &RESOURCE),
    input("aws:msk:ClusterPolicy", "policy", &RESOURCE),
    input("aws:networkfirewall:ResourcePolicy", "policy", &RESOURCE),
    input("aws:oam:SinkPolicy", "policy", &RESOURCE),
    input("aws:opensearch:Domain", "accessPolicies", &RESOURCE),
    input("aws:opensearch:DomainPolicy", "accessPolicies", &RESOURCE),
    input("aws:organizations:Policy", "content", &RESOURCE_CONTROL).when("type", &[Some("RESOURCE_CONTROL_POLICY")]),
    input("aws:organizations:Policy", "content", &SERVICE_CONTROL)
        .when("type", &[None, Some("SERVICE_CONTROL_POLICY")]),
    input("aws:organizations:ResourcePolicy", "content", &RESOURCE),
    input("aws:redshift:ResourcePolicy", "policy", &RESOURCE),
    input("aws:s3:AccessPoint", "policy", &BUCKET),
    input("aws:s3:Bucket", "policy", &BUCKET),
    input("aws:s3:BucketPolicy", "policy", &BUCKET),
    input("aws:s3:BucketV2", "policy", &BUCKET),
    input("aws:s3control:AccessPointPolicy", "policy", &BUCKET),
    input("aws:s3control:BucketPolicy", "policy", &BUCKET),
    input("aws:s3control:MultiRegionAccessPointPolicy", "details.policy", &RESOURCE),
    input("aws:s3control:ObjectLambdaAccessPointPolicy", "policy", &RESOURCE),
    input("aws:s3tables:TableBucketPolicy", "resourcePolicy", &RESOURCE),
    input("aws:s3tables:TablePolicy", "resourcePolicy", &RESOURCE),
    input("aws:sagemaker:ModelPackageGroupPolicy", "resourcePolicy", &RESOURCE),
    input("aws:schemas:RegistryPolicy", "policy", &RESOURCE),
    input("aws:secretsmanager:Secret", "policy", &RESOURCE),
    input("aws:secretsmanager:SecretPolicy", "policy", &RESOURCE),
    input("aws:ses:IdentityPolicy", "policy", &RESOURCE),
    input("aws:sesv2:EmailIdentityPolicy", "policy", &RESOURCE),
    input("aws:sns:Topic", "policy", &RESOURCE),
    input("aws:sns:TopicPolicy", "policy", &RESOURCE),
    input("aws:sqs:Queue", "policy", &RESOURCE),
    input("aws:sqs:QueuePolicy", "policy", &RESOURCE),
    input("aws:ssoadmin:PermissionSetInlinePolicy", "inlinePolicy", &IDENTITY),
    input("aws:transfer:Access", "policy", &SESSION),
    input("aws:transfer:User", "policy", &SESSION),
    input("aws:vpclattice:AuthPolicy", "policy", &RESOURCE),
    input("aws:vpclattice:ResourcePolicy", "policy", &RESOURCE),
    input("aws:xray:ResourcePolicy", "policyDocument", &RESOURCE),
    input("aws-native:apigateway:RestApi", "policy", &RESOURCE),
    input("aws-native:aps:ResourcePolicy", "policyDocument", &RESOURCE),
    input("aws-native:backup:BackupVault", "accessPolicy", &RESOURCE),
    input("aws-native:cloudtrail:ResourcePolicy", "resourcePolicy", &RESOURCE),
    input("aws-native:codeartifact:Domain", "permissionsPolicyDocument", &RESOURCE),
    input("aws-native:codeartifact:Repository", "permissionsPolicyDocument", &RESOURCE),
    input("aws-native:ec2:VpcEndpoint", "policyDocument", &ENDPOINT),
    input("aws-native:ecr:RegistryPolicy", "policyText", &RESOURCE),
    input("aws-native:ecr:Repository", "repositoryPolicyText", &RESOURCE),
    input("aws-native:efs:FileSystem", "fileSystemPolicy", &RESOURCE),
    input("aws-native:eks:PodIdentityAssociation", "policy", &SESSION),
    input("aws-native:events:EventBus", "policy", &RESOURCE),
    input("aws-native:eventschemas:RegistryPolicy", "policy", &RESOURCE),
    input("aws-native:iam:Group", "policies.policyDocument", &IDENTITY),
    input("aws-native:iam:GroupPolicy", "policyDocument", &IDENTITY),
    input("aws-native:iam:ManagedPolicy", "policyDocument", &IDENTITY),
    input("aws-native:iam:Role", "assumeRolePolicyDocument", &TRUST),
    input("aws-native:iam:Role", "policies.policyDocument", &IDENTITY),
    input("aws-native:iam:RolePolicy", "policyDocument", &IDENTITY),
    input("aws-native:iam:User", "policies.policyDocument", &IDENTITY),
    input("aws-native:iam:UserPolicy", "policyDocument", &IDENTITY),
    input("aws-native:iot:Policy", "policyDocument", &IOT),
    input("aws-native:kinesis:ResourcePolicy", "resourcePolicy", &RESOURCE),
    input("aws-native:kms:Key", "keyPolicy", &KEY),
    input("aws-native:kms:ReplicaKey", "keyPolicy", &KEY),
    input("aws-native:lambda:ResourcePolicy", "policyDocument", &RESOURCE),
    input("aws-native:logs:Destination", "destinationPolicy", &RESOURCE),
    input("aws-native:logs:ResourcePolicy", "policyDocument", &RESOURCE),
    input("aws-native:msk:ClusterPolicy", "policy", &RESOURCE),
    input("aws-native:oam:Sink", "policy", &RESOURCE),
    input("aws-native:opensearchservice:Domain", "accessPolicies", &RESOURCE),
    input("aws-native:organizations:Policy", "content", &RESOURCE_CONTROL)
        .when("type", &[Some("RESOURCE_CONTROL_POLICY")]),
    input("aws-native:organizations:Policy", "content", &SERVICE_CONTROL)
        .when("type", &[None, Some("SERVICE_CONTROL_POLICY")]),
    input("aws-native:organizations:ResourcePolicy", "content", &RESOURCE),
    input("aws-native:s3:AccessPoint", "policy", &BUCKET),
    input("aws-native:s3:BucketPolicy", "policyDocument", &BUCKET),
    input("aws-native:s3express:BucketPolicy", "policyDocument", &BUCKET),
    input("aws-native:secretsmanager:ResourcePolicy", "resourcePolicy", &RESOURCE),
    input("aws-native:sns:TopicInlinePolicy", "policyDocument", &RESOURCE),
    input("aws-native:sns:TopicPolicy", "policyDocument", &RESOURCE),
    input("aws-native:sqs:QueueInlinePolicy", "policyDocument", &RESOURCE),
    input("aws-native:ssm:ResourcePolicy", "policy", &RESOURCE),
    input("aws-native:sso:PermissionSet", "inlinePolicy", &IDENTITY),
    input("aws-native:transfer:User", "policy", &SESSION),
    input("aws-native:vpclattice:AuthPolicy", "policy", &RESOURCE),
    input("aws-native:vpclattice:ResourcePolicy", "policy", &RESOURCE),
    input("aws-native:xray:ResourcePolicy", "policyDocument", &RESOURCE),
];
