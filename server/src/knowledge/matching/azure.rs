use super::{Matches, Names, Place, Reference, Siblings, root};

pub static MATCHES: Matches = Matches { references: REFERENCES, links: &[], siblings: SIBLINGS };

const GATEWAY: &[Place] = &[root("azure:network:ApplicationGateway")];
const APP: &[Place] = &[root("azure:containerapp:App")];

const fn in_gateway(noun: &'static str, uses: &'static [&'static str], among: &'static [&'static str]) -> Reference {
    Reference::at(GATEWAY, Names::refused(noun, uses, among))
}

const REFERENCES: &[Reference] = &[
    in_gateway("frontend port", &["httpListeners.frontendPortName"], &["frontendPorts.name"]),
    in_gateway(
        "frontend IP configuration",
        &["httpListeners.frontendIpConfigurationName"],
        &["frontendIpConfigurations.name"],
    ),
    in_gateway("certificate", &["httpListeners.sslCertificateName"], &["sslCertificates.name"]),
    in_gateway(
        "listener",
        &["requestRoutingRules.httpListenerName", "redirectConfigurations.targetListenerName"],
        &["httpListeners.name"],
    ),
    in_gateway(
        "backend pool",
        &[
            "requestRoutingRules.backendAddressPoolName",
            "urlPathMaps.defaultBackendAddressPoolName",
            "urlPathMaps.pathRules.backendAddressPoolName",
        ],
        &["backendAddressPools.name"],
    ),
    in_gateway(
        "backend setting",
        &[
            "requestRoutingRules.backendHttpSettingsName",
            "urlPathMaps.defaultBackendHttpSettingsName",
            "urlPathMaps.pathRules.backendHttpSettingsName",
        ],
        &["backendHttpSettings.name"],
    ),
    in_gateway("redirect", &["requestRoutingRules.redirectConfigurationName"], &["redirectConfigurations.name"]),
    in_gateway("path map", &["requestRoutingRules.urlPathMapName"], &["urlPathMaps.name"]),
    in_gateway("rewrite rule set", &["requestRoutingRules.rewriteRuleSetName"], &["rewriteRuleSets.name"]),
    in_gateway("probe", &["backendHttpSettings.probeName"], &["probes.name"]),
    Reference::at(
        APP,
        Names::refused(
            "secret",
            &["template.containers.envs.secretName", "registries.passwordSecretName"],
            &["secrets.name"],
        ),
    ),
    Reference::at(
        APP,
        Names::refused("volume", &["template.containers.volumeMounts.name"], &["template.volumes.name"]),
    ),
];

const SIBLINGS: &[Siblings] = &[
    Siblings::named("listener", GATEWAY, &["httpListeners"]),
    Siblings::named("routing rule", GATEWAY, &["requestRoutingRules"]),
    Siblings::named("container", APP, &["template.containers"]),
    Siblings::named("rule", &[root("azure:network:NetworkSecurityGroup")], &["securityRules"]),
];
