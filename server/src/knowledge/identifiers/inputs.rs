//! Which identifier an input takes: by a table, else by its name.

use super::{Cloud, Entity, Form, Wanted, ends_with_words, entities};
use crate::schema::token;

/// An input of a resource, at any depth.
pub struct Input<'a> {
    /// The resource's short token.
    pub kind: &'a str,
    /// The names on the way to it, joined by `.`.
    pub path: &'a str,
}

/// `supplier` is the short token of the resource that the value is read from.
pub fn wanted(input: &Input, supplier: Option<&str>) -> Option<Wanted> {
    let cloud = Cloud::of(input.kind)?;
    if let Some(row) = ROWS.iter().find(|row| row.path == input.path && row.holds_for(input.kind)) {
        if row.takes_other_arns && supplier.and_then(Entity::of) != row.entity {
            return None;
        }
        return Some(Wanted { form: row.form, entity: row.entity, is_settled: cloud == Cloud::Aws });
    }
    match cloud {
        Cloud::Aws => by_aws_name(input),
        Cloud::Azure => by_azure_name(input, supplier),
        Cloud::Google => None,
    }
}

fn by_aws_name(input: &Input) -> Option<Wanted> {
    let name = last_name(input.path);
    if let Some(stem) = without_suffix(name, "Arn") {
        let entity = Entity::named_by(Cloud::Aws, stem);
        // The bridged provider checks ARNs itself, where the service may take a name too.
        let is_settled = entity.is_some() && input.kind.starts_with("aws:");
        return Some(Wanted { form: Some(Form::Arn), entity, is_settled });
    }

    // Many an input that is named for an id takes an ARN too, but none for the ids of EC2.
    let entity = Entity::named_by(Cloud::Aws, without_suffix(name, "Id")?)?;
    entity.id_prefix?;
    Some(Wanted { form: Some(Form::Id), entity: Some(entity), is_settled: true })
}

fn by_azure_name(input: &Input, supplier: Option<&str>) -> Option<Wanted> {
    /// Where an input such as `apiId` takes a name.
    const NAMES_AS_IDS: [&str; 4] = ["azure-native:", "azure:apimanagement:", "azure:management:", "azure:cosmosdb:"];

    let name = last_name(input.path);
    let names_supplier = |stem: &str| {
        supplier.map(token::name).is_some_and(|own| ends_with_words(own, stem) || ends_with_words(stem, own))
    };
    if without_suffix(name, "Name").is_some_and(names_supplier) {
        return Some(Wanted { form: Some(Form::Name), entity: None, is_settled: false });
    }

    // `subnet: {id: ...}` says what `subnetId` does.
    let stem = input.path.strip_suffix(".id").map(last_name).or_else(|| without_suffix(name, "Id"))?;
    let entity = Entity::named_by(Cloud::Azure, stem);
    let may_take_name = NAMES_AS_IDS.iter().any(|start| input.kind.starts_with(start));
    if entity.is_none() && (may_take_name || !names_supplier(stem)) {
        return None;
    }
    Some(Wanted { form: Some(Form::Id), entity, is_settled: false })
}

fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// What stands before a suffix or its plural.
fn without_suffix<'a>(name: &'a str, suffix: &str) -> Option<&'a str> {
    name.strip_suffix('s').unwrap_or(name).strip_suffix(suffix)
}

struct Row {
    form: Option<Form>,
    entity: Option<&'static Entity>,
    path: &'static str,
    /// Short tokens. One that ends in `:` stands for a whole module or package.
    kinds: &'static [&'static str],
    /// Whether the ARN of something else will do, so that only what is read from the entity itself is judged.
    takes_other_arns: bool,
}

impl Row {
    fn holds_for(&self, kind: &str) -> bool {
        self.kinds.iter().any(|own| *own == kind || (own.ends_with(':') && kind.starts_with(own)))
    }
}

const fn row(form: Form, entity: &'static Entity, path: &'static str, kinds: &'static [&'static str]) -> Row {
    Row { form: Some(form), entity: Some(entity), ..anything(path, kinds) }
}

const fn any_arn(path: &'static str, kinds: &'static [&'static str]) -> Row {
    Row { form: Some(Form::Arn), ..anything(path, kinds) }
}

const fn any_form(entity: &'static Entity, path: &'static str, kinds: &'static [&'static str]) -> Row {
    Row { entity: Some(entity), ..anything(path, kinds) }
}

const fn anything(path: &'static str, kinds: &'static [&'static str]) -> Row {
    Row { form: None, entity: None, path, kinds, takes_other_arns: false }
}

/// The inputs whose names do not say what they take. The first row that holds counts.
static ROWS: [Row; 64] = [
    anything("taskArn", &["aws:ssm:MaintenanceWindowTask", "aws-native:ssm:MaintenanceWindowTask"]),
    any_form(&entities::ROLE, "taskRoleArn", &["aws-native:ecs:TaskDefinition"]),
    row(
        Form::Arn,
        &entities::ROLE,
        "role",
        &["aws:lambda:Function", "aws-native:lambda:Function", "aws:s3:BucketReplicationConfig"],
    ),
    row(Form::Arn, &entities::ROLE, "serviceRole", &["aws:codebuild:Project", "aws:batch:ComputeEnvironment"]),
    row(Form::Arn, &entities::POLICY, "permissionsBoundary", &["aws:iam:Role", "aws:iam:User", "aws-native:iam:Role"]),
    row(Form::Arn, &entities::TOPIC, "topic", &["aws:sns:TopicSubscription"]),
    row(Form::Arn, &entities::BUCKET, "rules.destination.bucket", &["aws:s3:BucketReplicationConfig"]),
    row(
        Form::Arn,
        &entities::KMS_KEY,
        "kmsKeyId",
        &["aws:rds:Instance", "aws:rds:Cluster", "aws:ebs:Volume", "aws:efs:FileSystem", "aws:cloudwatch:LogGroup"],
    ),
    any_arn("endpoint", &["aws:sns:TopicSubscription", "aws-native:sns:Subscription"]),
    any_arn("arn", &["aws:cloudwatch:EventTarget", "aws:sns:TopicPolicy"]),
    any_arn("target.arn", &["aws:scheduler:Schedule"]),
    any_arn("layers", &["aws:lambda:Function", "aws-native:lambda:Function"]),
    any_arn("logDestination", &["aws:ec2:FlowLog"]),
    any_arn("alarmActions", &["aws:cloudwatch:MetricAlarm", "aws-native:cloudwatch:Alarm"]),
    any_arn("okActions", &["aws:cloudwatch:MetricAlarm", "aws-native:cloudwatch:Alarm"]),
    any_arn("insufficientDataActions", &["aws:cloudwatch:MetricAlarm", "aws-native:cloudwatch:Alarm"]),
    row(Form::InvokeArn, &entities::FUNCTION, "uri", &["aws:apigateway:Integration"]),
    row(
        Form::InvokeArn,
        &entities::FUNCTION,
        "authorizerUri",
        &["aws:apigateway:Authorizer", "aws:apigatewayv2:Authorizer"],
    ),
    row(
        Form::Name,
        &entities::ROLE,
        "role",
        &["aws:iam:RolePolicyAttachment", "aws:iam:RolePolicy", "aws:iam:InstanceProfile"],
    ),
    row(
        Form::Name,
        &entities::ROLE,
        "roles",
        &["aws:iam:PolicyAttachment", "aws-native:iam:InstanceProfile", "aws-native:iam:ManagedPolicy"],
    ),
    row(
        Form::Name,
        &entities::ROLE,
        "roleName",
        &["aws:iam:RolePoliciesExclusive", "aws:iam:RolePolicyAttachmentsExclusive", "aws-native:iam:RolePolicy"],
    ),
    row(
        Form::Name,
        &entities::USER,
        "user",
        &[
            "aws:iam:UserPolicyAttachment",
            "aws:iam:UserPolicy",
            "aws:iam:AccessKey",
            "aws:iam:UserGroupMembership",
            "aws:iam:UserLoginProfile",
        ],
    ),
    row(Form::Name, &entities::USER, "users", &["aws:iam:PolicyAttachment", "aws:iam:GroupMembership"]),
    row(
        Form::Name,
        &entities::GROUP,
        "group",
        &["aws:iam:GroupPolicyAttachment", "aws:iam:GroupPolicy", "aws:iam:GroupMembership"],
    ),
    row(Form::Name, &entities::GROUP, "groups", &["aws:iam:PolicyAttachment", "aws:iam:UserGroupMembership"]),
    row(
        Form::Name,
        &entities::INSTANCE_PROFILE,
        "iamInstanceProfile",
        &["aws:ec2:Instance", "aws-native:ec2:Instance"],
    ),
    row(Form::Name, &entities::INSTANCE_PROFILE, "iamInstanceProfile.name", &["aws:ec2:LaunchTemplate"]),
    row(Form::Arn, &entities::INSTANCE_PROFILE, "iamInstanceProfile.arn", &["aws:ec2:LaunchTemplate"]),
    row(Form::Arn, &entities::BUCKET, "bucket", &["aws:s3:FilesFileSystem"]),
    // These also take an access point, or a bucket on Outposts.
    Row {
        takes_other_arns: true,
        ..row(
            Form::Name,
            &entities::BUCKET,
            "bucket",
            &["aws:s3:AccessPoint", "aws:s3:BucketObject", "aws:s3:BucketObjectv2"],
        )
    },
    row(Form::Name, &entities::BUCKET, "bucket", &["aws:s3:", "aws-native:s3:BucketPolicy"]),
    row(Form::Name, &entities::BUCKET, "targetBucket", &["aws:s3:"]),
    row(Form::Name, &entities::BUCKET, "s3Bucket", &["aws:lambda:Function", "aws:lambda:LayerVersion"]),
    row(Form::Name, &entities::BUCKET, "code.s3Bucket", &["aws-native:lambda:Function"]),
    row(Form::Name, &entities::BUCKET, "s3BucketName", &["aws:cloudtrail:Trail", "aws:cfg:DeliveryChannel"]),
    row(Form::Name, &entities::BUCKET, "accessLogs.bucket", &["aws:lb:LoadBalancer", "aws:alb:LoadBalancer"]),
    row(
        Form::Name,
        &entities::LOG_GROUP,
        "logGroupName",
        &["aws:cloudwatch:LogStream", "aws:cloudwatch:LogMetricFilter"],
    ),
    row(Form::Name, &entities::LOG_GROUP, "loggingConfig.logGroup", &["aws:lambda:Function"]),
    row(Form::Name, &entities::EVENT_RULE, "rule", &["aws:cloudwatch:EventTarget"]),
    row(Form::Name, &entities::KEY_PAIR, "keyName", &["aws:ec2:Instance", "aws:ec2:LaunchTemplate"]),
    row(Form::Name, &entities::EKS_CLUSTER, "clusterName", &["aws:eks:", "aws-native:eks:"]),
    row(Form::Name, &entities::DB_SUBNET_GROUP, "dbSubnetGroupName", &["aws:rds:"]),
    row(Form::Url, &entities::QUEUE, "queueUrl", &["aws:sqs:"]),
    row(Form::Id, &entities::SUBNET, "subnets", &["aws:", "aws-native:"]),
    row(Form::Id, &entities::SUBNET, "networkConfiguration.subnets", &["aws:ecs:Service"]),
    row(Form::Id, &entities::SUBNET, "vpcZoneIdentifiers", &["aws:autoscaling:Group"]),
    row(
        Form::Id,
        &entities::SECURITY_GROUP,
        "securityGroups",
        &["aws:lb:LoadBalancer", "aws:alb:LoadBalancer", "aws:efs:MountTarget", "aws:ec2:NetworkInterface"],
    ),
    row(Form::Id, &entities::SECURITY_GROUP, "networkConfiguration.securityGroups", &["aws:ecs:Service"]),
    row(
        Form::Id,
        &entities::LAUNCH_TEMPLATE,
        "launchTemplate.id",
        &["aws:autoscaling:Group", "aws:eks:NodeGroup", "aws:ec2:Instance"],
    ),
    row(Form::Id, &entities::INSTANCE, "instance", &["aws:ec2:Eip"]),
    row(Form::Id, &entities::IMAGE, "ami", &["aws:ec2:Instance"]),
    row(Form::Id, &entities::IMAGE, "imageId", &["aws:ec2:LaunchTemplate", "aws-native:ec2:Instance"]),
    row(Form::Id, &entities::FILE_SYSTEM, "fileSystemId", &["aws:efs:MountTarget"]),
    any_form(&entities::SECURITY_GROUP, "securityGroups", &["aws:ec2:Instance"]),
    any_form(&entities::SECURITY_GROUP, "ingress.securityGroups", &["aws:ec2:SecurityGroup"]),
    any_form(&entities::SECURITY_GROUP, "egress.securityGroups", &["aws:ec2:SecurityGroup"]),
    row(Form::Name, &entities::RESOURCE_GROUP, "resourceGroupName", &["azure:", "azure-native:"]),
    any_form(
        &entities::GOOGLE_NETWORK,
        "network",
        &["gcp:compute:", "gcp:container:Cluster", "gcp:servicenetworking:Connection"],
    ),
    any_form(&entities::GOOGLE_SUBNET, "subnetwork", &["gcp:compute:", "gcp:container:Cluster"]),
    any_form(&entities::GOOGLE_NETWORK, "networkInterfaces.network", &["gcp:compute:"]),
    any_form(&entities::GOOGLE_SUBNET, "networkInterfaces.subnetwork", &["gcp:compute:"]),
    any_form(&entities::GOOGLE_NETWORK, "settings.ipConfiguration.privateNetwork", &["gcp:sql:DatabaseInstance"]),
    any_form(&entities::GOOGLE_TOPIC, "topic", &["gcp:pubsub:"]),
    any_form(&entities::GOOGLE_SUBSCRIPTION, "subscription", &["gcp:pubsub:"]),
];
