//! The names for which the CLI does not ask the registry.

/// Whether the CLI downloads it from the Pulumiverse organisation.
pub fn is_from_pulumiverse(name: &str) -> bool {
    PULUMIVERSE.split(' ').any(|known| known == name)
}

/// Whether the CLI downloads it from Pulumi's organisation, whatever the registry lists under that name.
pub fn is_older_than_registry(name: &str) -> bool {
    OLDER_THAN_REGISTRY.split(' ').any(|known| known == name)
}

const PULUMIVERSE: &str = "\
    acme aquasec astra aws-eksa buildkite clickhouse cockroach concourse configcat cpln doppler dynatrace \
    esxi-native exoscale fortios gandi github-credentials googleworkspace grafana harbor hcp heroku ibm matchbox \
    mssql ngrok purrl redpanda scaleway sentry statuscake talos time unifi vercel vra zitadel";

const OLDER_THAN_REGISTRY: &str = "\
    aiven akamai alicloud archive artifactory auth0 auto-deploy aws aws-apigateway aws-iam aws-miniflux aws-native \
    aws-quickstart-aurora-postgres aws-quickstart-redshift aws-quickstart-vpc aws-s3-replicated-bucket \
    aws-static-website awsx azure azure-justrun azure-native azure-native-sdk azure-quickstart-acr-geo-replication \
    azure-quickstart-compute azure-static-website azuread azuredevops civo cloud cloudamqp cloudflare cloudinit \
    cloudngfwaws command confluent confluentcloud consul databricks datadog dbtcloud digitalocean dnsimple docker \
    docker-build ec eks epsagon equinix-metal external f5bigip fastly gcp gcp-global-cloudrun github gitlab \
    google-cloud-static-website google-native harness hcloud http hubspot hyperv import-google-cloud-account-scraper \
    ise junipermist kafka keycloak kong kubernetes kubernetes-cert-manager kubernetes-coredns kubernetes-crds \
    kubernetes-ingress-nginx kubernetesx libvirt linode local mailgun meraki metabase minio mongodbatlas mysql \
    newrelic nomad ns1 null oci okta onelogin openfaas openstack opsgenie package packet pagerduty pascal postgresql \
    pulumiservice rabbitmq rancher2 random rke run-my-darn-container scm sdwan signalfx slack snowflake splunk \
    spotinst std str sumologic synced-folder tailscale terraform terraform-module terraform-provider \
    terraform-template tls tls-self-signed-cert ucloud vault venafi vsphere wavefront xyz yandex";
