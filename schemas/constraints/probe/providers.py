"""The providers, and what has to be known of them by hand."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Provider:
    terraform_name: str
    # Pulumi's `module:Type` to Terraform's name less its prefix, where the two are too unlike. None: there is none.
    types: dict[str, str | None] = field(default_factory=dict)
    # Terraform's `resource.path` to Pulumi's name.
    inputs: dict[str, str] = field(default_factory=dict)
    # Top-level inputs, by Terraform's name, that Pulumi may fill in though its schema shows no default.
    filled_in: frozenset[str] = frozenset({"name"})
    # Resources whose validators crash the provider, or take many seconds for each probe.
    skipped: frozenset[str] = frozenset()


AWS = Provider(
    "aws",
    types={
        "alb:LoadBalancer": "alb",
        "amp:WorkspaceConfiguration": "prometheus_workspace_configuration",
        "directconnect:HostedTransitVirtualInterfaceAcceptor": "dx_hosted_transit_virtual_interface_accepter",
        "directconnect:LinkAggregationGroup": "dx_lag",
        "elb:LoadBalancer": "elb",
        "iam:OutboundWebIdentityFederation": "iam_outbound_web_identity_federation",
        "lb:LoadBalancer": "lb",
        "ram:SharingWithOrganization": "ram_sharing_with_organization",
        "rds:InstanceDesiredState": "rds_instance_state",
        "s3:BucketAccelerateConfigurationV2": "s3_bucket_accelerate_configuration",
        "s3:BucketAclV2": "s3_bucket_acl",
        "s3:BucketCorsConfigurationV2": "s3_bucket_cors_configuration",
        "s3:BucketLifecycleConfigurationV2": "s3_bucket_lifecycle_configuration",
        "s3:BucketLoggingV2": "s3_bucket_logging",
        "s3:BucketObjectLockConfigurationV2": "s3_bucket_object_lock_configuration",
        "s3:BucketRequestPaymentConfigurationV2": "s3_bucket_request_payment_configuration",
        "s3:BucketServerSideEncryptionConfigurationV2": "s3_bucket_server_side_encryption_configuration",
        "s3:BucketV2": "s3_bucket",
        "s3:BucketVersioningV2": "s3_bucket_versioning",
        "s3:BucketWebsiteConfigurationV2": "s3_bucket_website_configuration",
    },
    inputs={
        "api_gateway_authorizer.rest_api_id": "restApi",
        "api_gateway_base_path_mapping.api_id": "restApi",
        "api_gateway_deployment.rest_api_id": "restApi",
        "api_gateway_integration.rest_api_id": "restApi",
        "api_gateway_integration_response.rest_api_id": "restApi",
        "api_gateway_method.rest_api_id": "restApi",
        "api_gateway_method_response.rest_api_id": "restApi",
        "api_gateway_method_settings.rest_api_id": "restApi",
        "api_gateway_model.rest_api_id": "restApi",
        "api_gateway_request_validator.rest_api_id": "restApi",
        "api_gateway_resource.rest_api_id": "restApi",
        "api_gateway_stage.deployment_id": "deployment",
        "api_gateway_stage.rest_api_id": "restApi",
        "cloudwatch_log_subscription_filter.log_group_name": "logGroup",
        "cloudwatch_metric_alarm.alarm_name": "name",
        "elastic_beanstalk_environment.version_label": "version",
        "iot_topic_rule.kinesis": "kineses",
        "lambda_function.filename": "code",
        "lambda_function.function_name": "name",
        "lambda_layer_version.filename": "code",
        "lambda_permission.function_name": "function",
        "s3_bucket_website_configuration.routing_rule": "routingRules",
        "s3_bucket_website_configuration.routing_rules": "routingRuleDetails",
        "sns_topic_subscription.topic_arn": "topic",
    },
    filled_in=frozenset({"name", "bucket", "key", "identifier", "statement_id"}),
    skipped=frozenset({"dynamodb_global_secondary_index", "wafv2_web_acl_rule"}),
)

AZURE = Provider(
    "azurerm",
    types={
        "containerservice:RegistryWebook": "container_registry_webhook",
        "eventhub:EventHubNamespace": "eventhub_namespace",
        "eventhub:EventHubNamespaceAuthorizationRule": "eventhub_namespace_authorization_rule",
        "eventhub:Namespace": "servicebus_namespace",
        "eventhub:NamespaceAuthorizationRule": "servicebus_namespace_authorization_rule",
        "iot:Certificate": "iothub_certificate",
        "iot:IotHubCertificate": "iothub_dps_certificate",
        "keyvault:Certifiate": "key_vault_certificate",
        "lb:LoadBalancer": "lb",
        "managementresource:ManangementLock": "management_lock",
        "sentinel:AuthomationRule": "sentinel_automation_rule",
        "storage:ZipBlob": None,
    },
    inputs={
        "storage_account_network_rules.private_link_access": "privateLinkAccessRules",
    },
    filled_in=frozenset({"name", "location"}),
)

GCP = Provider(
    "google",
    types={
        "compute:MangedSslCertificate": "compute_managed_ssl_certificate",
        "iap:AgentRegistryIamBinding": None,
        "iap:AgentRegistryIamMember": None,
    },
    inputs={
        "bigquery_dataset_access.dataset": "authorizedDataset",
        "chronicle_retrohunt.retrohunt": "RetrohuntId",
        "compute_vpn_tunnel.cipher_suite.phase1.prf": "prves",
    },
)

PROVIDERS = {"aws": AWS, "azure": AZURE, "gcp": GCP}
