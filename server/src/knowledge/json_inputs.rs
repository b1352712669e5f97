//! Well-known inputs that hold JSON, besides access policies. Not every provider checks them before it calls its cloud.

/// The paths to them in a resource, by its short token.
pub fn of(kind: &str) -> impl Iterator<Item = &'static str> {
    INPUTS.iter().filter(move |(listed, _)| *listed == kind).map(|(_, path)| *path)
}

static INPUTS: &[(&str, &str)] = &[
    ("aws:apigateway:Model", "schema"),
    ("aws:batch:JobDefinition", "containerProperties"),
    ("aws:cfg:Rule", "inputParameters"),
    ("aws:cloudwatch:Dashboard", "dashboardBody"),
    ("aws:cloudwatch:EventArchive", "eventPattern"),
    ("aws:cloudwatch:EventRule", "eventPattern"),
    ("aws:cloudwatch:EventTarget", "input"),
    ("aws:cloudwatch:LogDataProtectionPolicy", "policyDocument"),
    ("aws:ecr:LifecyclePolicy", "policy"),
    ("aws:ecs:TaskDefinition", "containerDefinitions"),
    ("aws:emr:Cluster", "configurationsJson"),
    ("aws:lambda:EventSourceMapping", "filterCriteria.filters.pattern"),
    ("aws:lambda:Invocation", "input"),
    ("aws:opensearch:ServerlessAccessPolicy", "policy"),
    ("aws:opensearch:ServerlessSecurityPolicy", "policy"),
    ("aws:organizations:Policy", "content"),
    ("aws:sfn:StateMachine", "definition"),
    ("aws:sns:Topic", "deliveryPolicy"),
    ("aws:sns:TopicSubscription", "deliveryPolicy"),
    ("aws:sns:TopicSubscription", "filterPolicy"),
    ("aws:sns:TopicSubscription", "redrivePolicy"),
    ("aws:sqs:Queue", "redriveAllowPolicy"),
    ("aws:sqs:Queue", "redrivePolicy"),
    ("aws:sqs:RedriveAllowPolicy", "redriveAllowPolicy"),
    ("aws:sqs:RedrivePolicy", "redrivePolicy"),
    ("aws-native:cloudwatch:Dashboard", "dashboardBody"),
    ("aws-native:ecr:Repository", "lifecyclePolicy.lifecyclePolicyText"),
    ("aws-native:events:Rule", "eventPattern"),
    ("aws-native:events:Rule", "targets.input"),
    ("aws-native:lambda:EventSourceMapping", "filterCriteria.filters.pattern"),
    ("aws-native:sns:Subscription", "filterPolicy"),
    ("aws-native:sqs:Queue", "redrivePolicy"),
    ("azure:compute:Extension", "settings"),
    ("azure:core:ResourceGroupTemplateDeployment", "parametersContent"),
    ("azure:policy:Definition", "parameters"),
    ("azure:policy:Definition", "policyRule"),
    ("gcp:bigquery:Table", "schema"),
    ("gcp:monitoring:Dashboard", "dashboardJson"),
    ("gcp:projects:IAMPolicy", "policyData"),
    ("gcp:storage:BucketIAMPolicy", "policyData"),
];
