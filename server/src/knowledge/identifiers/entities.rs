//! The kinds of resource that inputs refer to. A type that is not here is never held to be the wrong one.

use super::{Cloud, Form, ends_with_words};

/// One kind of resource, in whichever package.
#[derive(PartialEq)]
pub struct Entity {
    pub cloud: Cloud,
    pub noun: &'static str,
    /// What its `id` attribute holds.
    pub id_form: Form,
    pub(super) id_prefix: Option<&'static str>,
    /// What all its ARNs contain.
    arn_marks: Words,
    /// What inputs call it before `Id` or `Arn`.
    stems: Words,
    kinds: Words,
}

type Words = &'static [&'static str];

impl Entity {
    pub fn of(kind: &str) -> Option<&'static Self> {
        ENTITIES.into_iter().find(|entity| entity.kinds.contains(&kind))
    }

    /// The one that a name such as `sourceSecurityGroup` ends with.
    pub(super) fn named_by(cloud: Cloud, name: &str) -> Option<&'static Self> {
        let is_named = |entity: &&Self| entity.stems.iter().any(|stem| ends_with_words(name, stem));
        ENTITIES.into_iter().filter(|entity| entity.cloud == cloud).find(is_named)
    }

    pub(super) fn has_arn(&self, arn: &str) -> bool {
        !self.arn_marks.is_empty() && self.arn_marks.iter().all(|mark| arn.contains(mark))
    }
}

const fn entity(cloud: Cloud, noun: &'static str, stems: Words, kinds: Words) -> Entity {
    Entity { cloud, noun, id_form: Form::Id, id_prefix: None, arn_marks: &[], stems, kinds }
}

const fn ec2(noun: &'static str, id_prefix: &'static str, stems: Words, kinds: Words) -> Entity {
    Entity { id_prefix: Some(id_prefix), ..entity(Cloud::Aws, noun, stems, kinds) }
}

const fn aws(noun: &'static str, id_form: Form, arn_marks: Words, stems: Words, kinds: Words) -> Entity {
    Entity { id_form, arn_marks, ..entity(Cloud::Aws, noun, stems, kinds) }
}

pub(super) static ENTITIES: [&Entity; 48] = [
    &VPC,
    &SUBNET,
    &SECURITY_GROUP,
    &ROUTE_TABLE,
    &INTERNET_GATEWAY,
    &NAT_GATEWAY,
    &TRANSIT_GATEWAY,
    &ELASTIC_IP,
    &NETWORK_INTERFACE,
    &NETWORK_ACL,
    &INSTANCE,
    &VOLUME,
    &IMAGE,
    &LAUNCH_TEMPLATE,
    &FILE_SYSTEM,
    &ROLE,
    &USER,
    &GROUP,
    &POLICY,
    &INSTANCE_PROFILE,
    &BUCKET,
    &QUEUE,
    &TOPIC,
    &FUNCTION,
    &TABLE,
    &LOG_GROUP,
    &EVENT_RULE,
    &KMS_KEY,
    &KEY_PAIR,
    &EKS_CLUSTER,
    &DB_SUBNET_GROUP,
    &LOAD_BALANCER,
    &TARGET_GROUP,
    &LISTENER,
    &RESOURCE_GROUP,
    &VIRTUAL_NETWORK,
    &AZURE_SUBNET,
    &AZURE_SECURITY_GROUP,
    &AZURE_INTERFACE,
    &AZURE_ROUTE_TABLE,
    &PUBLIC_IP,
    &STORAGE_ACCOUNT,
    &KEY_VAULT,
    &SERVICE_PLAN,
    &GOOGLE_NETWORK,
    &GOOGLE_SUBNET,
    &GOOGLE_TOPIC,
    &GOOGLE_SUBSCRIPTION,
];

static VPC: Entity = ec2("a VPC", "vpc-", &["vpc"], &["aws:ec2:Vpc", "aws-native:ec2:Vpc", "aws:ec2:DefaultVpc"]);
pub(super) static SUBNET: Entity =
    ec2("a subnet", "subnet-", &["subnet"], &["aws:ec2:Subnet", "aws-native:ec2:Subnet", "aws:ec2:DefaultSubnet"]);
pub(super) static SECURITY_GROUP: Entity = ec2(
    "a security group",
    "sg-",
    &["securityGroup"],
    &["aws:ec2:SecurityGroup", "aws-native:ec2:SecurityGroup", "aws:ec2:DefaultSecurityGroup"],
);
static ROUTE_TABLE: Entity =
    ec2("a route table", "rtb-", &["routeTable"], &["aws:ec2:RouteTable", "aws-native:ec2:RouteTable"]);
static INTERNET_GATEWAY: Entity = ec2(
    "an internet gateway",
    "igw-",
    &["internetGateway"],
    &["aws:ec2:InternetGateway", "aws-native:ec2:InternetGateway"],
);
static NAT_GATEWAY: Entity =
    ec2("a NAT gateway", "nat-", &["natGateway"], &["aws:ec2:NatGateway", "aws-native:ec2:NatGateway"]);
static TRANSIT_GATEWAY: Entity = ec2(
    "a transit gateway",
    "tgw-",
    &["transitGateway"],
    &["aws:ec2transitgateway:TransitGateway", "aws-native:ec2:TransitGateway"],
);
static ELASTIC_IP: Entity = ec2("an Elastic IP address", "eipalloc-", &["allocation"], &["aws:ec2:Eip"]);
static NETWORK_INTERFACE: Entity = ec2(
    "a network interface",
    "eni-",
    &["networkInterface"],
    &["aws:ec2:NetworkInterface", "aws-native:ec2:NetworkInterface"],
);
static NETWORK_ACL: Entity =
    ec2("a network ACL", "acl-", &["networkAcl"], &["aws:ec2:NetworkAcl", "aws-native:ec2:NetworkAcl"]);
pub(super) static INSTANCE: Entity =
    ec2("an instance", "i-", &["instance"], &["aws:ec2:Instance", "aws-native:ec2:Instance"]);
static VOLUME: Entity = ec2("a volume", "vol-", &["volume"], &["aws:ebs:Volume", "aws-native:ec2:Volume"]);
pub(super) static IMAGE: Entity = ec2("a machine image", "ami-", &["ami"], &["aws:ec2:Ami"]);
pub(super) static LAUNCH_TEMPLATE: Entity =
    ec2("a launch template", "lt-", &["launchTemplate"], &["aws:ec2:LaunchTemplate", "aws-native:ec2:LaunchTemplate"]);
pub(super) static FILE_SYSTEM: Entity =
    ec2("an EFS file system", "fs-", &[], &["aws:efs:FileSystem", "aws-native:efs:FileSystem"]);
pub(super) static ROLE: Entity =
    aws("a role", Form::Name, &[":iam:", ":role/"], &["role"], &["aws:iam:Role", "aws-native:iam:Role"]);
pub(super) static USER: Entity =
    aws("a user", Form::Name, &[":iam:", ":user/"], &[], &["aws:iam:User", "aws-native:iam:User"]);
pub(super) static GROUP: Entity =
    aws("a group", Form::Name, &[":iam:", ":group/"], &[], &["aws:iam:Group", "aws-native:iam:Group"]);
pub(super) static POLICY: Entity = aws(
    "a policy",
    Form::Arn,
    &[":iam:", ":policy/"],
    &["policy"],
    &["aws:iam:Policy", "aws-native:iam:ManagedPolicy"],
);
pub(super) static INSTANCE_PROFILE: Entity = aws(
    "an instance profile",
    Form::Name,
    &[":iam:", ":instance-profile/"],
    &["instanceProfile"],
    &["aws:iam:InstanceProfile", "aws-native:iam:InstanceProfile"],
);
pub(super) static BUCKET: Entity = aws(
    "a bucket",
    Form::Name,
    &[":s3:::"],
    &["bucket"],
    &["aws:s3:Bucket", "aws-native:s3:Bucket", "aws:s3:BucketV2"],
);
pub(super) static QUEUE: Entity =
    aws("a queue", Form::Url, &[":sqs:"], &["queue"], &["aws:sqs:Queue", "aws-native:sqs:Queue"]);
pub(super) static TOPIC: Entity =
    aws("a topic", Form::Arn, &[":sns:"], &["topic"], &["aws:sns:Topic", "aws-native:sns:Topic"]);
pub(super) static FUNCTION: Entity = aws(
    "a function",
    Form::Name,
    &[":lambda:", ":function:"],
    &["function", "lambda"],
    &["aws:lambda:Function", "aws-native:lambda:Function"],
);
static TABLE: Entity =
    aws("a table", Form::Name, &[":dynamodb:", ":table/"], &[], &["aws:dynamodb:Table", "aws-native:dynamodb:Table"]);
pub(super) static LOG_GROUP: Entity = aws(
    "a log group",
    Form::Name,
    &[":logs:", ":log-group:"],
    &["logGroup"],
    &["aws:cloudwatch:LogGroup", "aws-native:logs:LogGroup"],
);
pub(super) static EVENT_RULE: Entity =
    aws("an event rule", Form::Name, &[":events:", ":rule/"], &[], &["aws:cloudwatch:EventRule"]);
pub(super) static KMS_KEY: Entity =
    aws("a KMS key", Form::Id, &[":kms:", ":key/"], &[], &["aws:kms:Key", "aws-native:kms:Key"]);
pub(super) static KEY_PAIR: Entity = aws("a key pair", Form::Name, &[":ec2:", ":key-pair/"], &[], &["aws:ec2:KeyPair"]);
pub(super) static EKS_CLUSTER: Entity =
    aws("an EKS cluster", Form::Name, &[":eks:", ":cluster/"], &[], &["aws:eks:Cluster", "aws-native:eks:Cluster"]);
pub(super) static DB_SUBNET_GROUP: Entity =
    aws("a subnet group", Form::Name, &[":rds:", ":subgrp:"], &[], &["aws:rds:SubnetGroup"]);
static LOAD_BALANCER: Entity = aws(
    "a load balancer",
    Form::Arn,
    &[":loadbalancer/"],
    &["loadBalancer"],
    &["aws:lb:LoadBalancer", "aws:alb:LoadBalancer", "aws-native:elasticloadbalancingv2:LoadBalancer"],
);
static TARGET_GROUP: Entity = aws(
    "a target group",
    Form::Arn,
    &[":targetgroup/"],
    &["targetGroup"],
    &["aws:lb:TargetGroup", "aws:alb:TargetGroup", "aws-native:elasticloadbalancingv2:TargetGroup"],
);
static LISTENER: Entity = aws(
    "a listener",
    Form::Arn,
    &[":elasticloadbalancing:", ":listener/"],
    &["listener"],
    &["aws:lb:Listener", "aws:alb:Listener", "aws-native:elasticloadbalancingv2:Listener"],
);
pub(super) static RESOURCE_GROUP: Entity = entity(
    Cloud::Azure,
    "a resource group",
    &["resourceGroup"],
    &["azure:core:ResourceGroup", "azure-native:resources:ResourceGroup"],
);
static VIRTUAL_NETWORK: Entity = entity(
    Cloud::Azure,
    "a virtual network",
    &["virtualNetwork"],
    &["azure:network:VirtualNetwork", "azure-native:network:VirtualNetwork"],
);
static AZURE_SUBNET: Entity =
    entity(Cloud::Azure, "a subnet", &["subnet"], &["azure:network:Subnet", "azure-native:network:Subnet"]);
static AZURE_SECURITY_GROUP: Entity = entity(
    Cloud::Azure,
    "a network security group",
    &["networkSecurityGroup"],
    &["azure:network:NetworkSecurityGroup", "azure-native:network:NetworkSecurityGroup"],
);
static AZURE_INTERFACE: Entity = entity(
    Cloud::Azure,
    "a network interface",
    &["networkInterface", "networkInterfaces"],
    &["azure:network:NetworkInterface", "azure-native:network:NetworkInterface"],
);
static AZURE_ROUTE_TABLE: Entity = entity(
    Cloud::Azure,
    "a route table",
    &["routeTable"],
    &["azure:network:RouteTable", "azure-native:network:RouteTable"],
);
static PUBLIC_IP: Entity = entity(
    Cloud::Azure,
    "a public IP address",
    &["publicIpAddress"],
    &["azure:network:PublicIp", "azure-native:network:PublicIPAddress"],
);
static STORAGE_ACCOUNT: Entity = entity(
    Cloud::Azure,
    "a storage account",
    &["storageAccount"],
    &["azure:storage:Account", "azure-native:storage:StorageAccount"],
);
static KEY_VAULT: Entity =
    entity(Cloud::Azure, "a key vault", &["keyVault"], &["azure:keyvault:KeyVault", "azure-native:keyvault:Vault"]);
static SERVICE_PLAN: Entity = entity(
    Cloud::Azure,
    "an App Service plan",
    &["servicePlan", "serverFarm"],
    &["azure:appservice:ServicePlan", "azure-native:web:AppServicePlan"],
);
pub(super) static GOOGLE_NETWORK: Entity = entity(Cloud::Google, "a network", &[], &["gcp:compute:Network"]);
pub(super) static GOOGLE_SUBNET: Entity = entity(Cloud::Google, "a subnetwork", &[], &["gcp:compute:Subnetwork"]);
pub(super) static GOOGLE_TOPIC: Entity = entity(Cloud::Google, "a topic", &[], &["gcp:pubsub:Topic"]);
pub(super) static GOOGLE_SUBSCRIPTION: Entity =
    entity(Cloud::Google, "a subscription", &[], &["gcp:pubsub:Subscription"]);
