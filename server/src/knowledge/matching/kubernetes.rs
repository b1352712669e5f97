use super::{
    Address, Ceiling, ITSELF, Link, Matches, Names, Place, Reference, Selector, Siblings, Target, Templated, at, root,
};

pub static MATCHES: Matches = Matches { references: REFERENCES, links: LINKS, siblings: SIBLINGS };

const DEPLOYMENT: &str = "kubernetes:apps/v1:Deployment";
const STATEFUL_SET: &str = "kubernetes:apps/v1:StatefulSet";
const DAEMON_SET: &str = "kubernetes:apps/v1:DaemonSet";
const REPLICA_SET: &str = "kubernetes:apps/v1:ReplicaSet";
const REPLICATION_CONTROLLER: &str = "kubernetes:core/v1:ReplicationController";
const SERVICE: &str = "kubernetes:core/v1:Service";

pub const POD_TEMPLATES: &[Place] = &[
    root("kubernetes:core/v1:Pod"),
    at(DEPLOYMENT, "spec.template"),
    at(STATEFUL_SET, "spec.template"),
    at(DAEMON_SET, "spec.template"),
    at(REPLICA_SET, "spec.template"),
    at(REPLICATION_CONTROLLER, "spec.template"),
    at("kubernetes:batch/v1:Job", "spec.template"),
    at("kubernetes:batch/v1:CronJob", "spec.jobTemplate.spec.template"),
    at("kubernetes:batch/v1beta1:CronJob", "spec.jobTemplate.spec.template"),
];

/// From a pod's template.
pub const POD_LABELS: &str = "metadata.labels";
pub const POD_NAMESPACE: &str = "/metadata.namespace";
pub const POD_PORT_NAMES: Names = Names {
    needs_declarations: true,
    takes_numbers: true,
    ..Names::doubted(
        "port of the selected pods",
        &[],
        &["spec.containers.ports.name", "spec.initContainers.ports.name"],
    )
};

/// How the tokens start of the resources that make pods which the program does not spell out.
pub const POD_MAKERS: &[&str] = &["kubernetes:helm.sh/", "kubernetes:yaml", "kubernetes:kustomize", "kubernetes-"];

pub const TEMPLATED: &[Templated] = &[
    Templated {
        kinds: &[DEPLOYMENT, STATEFUL_SET, DAEMON_SET, REPLICA_SET],
        selector: "spec.selector.matchLabels",
        labels: "spec.template.metadata.labels",
    },
    Templated { kinds: &[REPLICATION_CONTROLLER], selector: "spec.selector", labels: "spec.template.metadata.labels" },
];

pub const SELECTORS: &[Selector] = &[
    Selector { kind: SERVICE, labels: "spec.selector", ports: Some("spec.ports.targetPort") },
    Selector { kind: "kubernetes:policy/v1:PodDisruptionBudget", labels: "spec.selector.matchLabels", ports: None },
    Selector {
        kind: "kubernetes:networking.k8s.io/v1:NetworkPolicy",
        labels: "spec.podSelector.matchLabels",
        ports: None,
    },
];

const CONTAINERS: &[&str] = &["spec.containers", "spec.initContainers"];

const LIMIT_RANGE: &[Place] = &[at("kubernetes:core/v1:LimitRange", "spec.limits")];

pub const CEILINGS: &[Ceiling] = &[
    Ceiling { places: POD_TEMPLATES, holders: CONTAINERS, lower: "resources.requests", upper: "resources.limits" },
    Ceiling { places: LIMIT_RANGE, holders: ITSELF, lower: "min", upper: "max" },
    Ceiling { places: LIMIT_RANGE, holders: ITSELF, lower: "default", upper: "max" },
    Ceiling { places: LIMIT_RANGE, holders: ITSELF, lower: "defaultRequest", upper: "default" },
];

const REFERENCES: &[Reference] = &[
    Reference::at(
        POD_TEMPLATES,
        Names {
            needs_declarations: true,
            ..Names::refused(
                "volume",
                &[
                    "spec.containers.volumeMounts.name",
                    "spec.containers.volumeDevices.name",
                    "spec.initContainers.volumeMounts.name",
                ],
                &["spec.volumes.name", "/spec.volumeClaimTemplates.metadata.name"],
            )
        },
    ),
    Reference {
        places: POD_TEMPLATES,
        holders: CONTAINERS,
        names: Names {
            needs_declarations: true,
            takes_numbers: true,
            ..Names::doubted(
                "port of its container",
                &[
                    "livenessProbe.httpGet.port",
                    "livenessProbe.tcpSocket.port",
                    "readinessProbe.httpGet.port",
                    "readinessProbe.tcpSocket.port",
                    "startupProbe.httpGet.port",
                    "startupProbe.tcpSocket.port",
                    "lifecycle.postStart.httpGet.port",
                    "lifecycle.preStop.httpGet.port",
                ],
                &["ports.name"],
            )
        },
    },
];

const fn named(kinds: &'static [&'static str]) -> Target {
    Target { kinds, address: Some(Address { name: "/metadata.name", space: POD_NAMESPACE }) }
}

const CONFIG_MAP: Target = named(&["kubernetes:core/v1:ConfigMap"]);
const SECRET: Target = named(&["kubernetes:core/v1:Secret"]);
const CONFIG_MAP_KEYS: &[Names] = &[Names::doubted("key", &["key", "items.key"], &["data.#", "binaryData.#"])];
const SECRET_KEYS: &[Names] = &[Names::doubted("key", &["key", "items.key"], &["data.#", "stringData.#"])];
const INGRESS: &[Place] = &[at("kubernetes:networking.k8s.io/v1:Ingress", "spec")];

const LINKS: &[Link] = &[
    Link {
        places: POD_TEMPLATES,
        holders: &[
            "spec.containers.env.valueFrom.configMapKeyRef",
            "spec.containers.envFrom.configMapRef",
            "spec.initContainers.env.valueFrom.configMapKeyRef",
            "spec.initContainers.envFrom.configMapRef",
            "spec.volumes.configMap",
            "spec.volumes.projected.sources.configMap",
        ],
        by: "name",
        target: CONFIG_MAP,
        names: CONFIG_MAP_KEYS,
    },
    Link {
        places: POD_TEMPLATES,
        holders: &[
            "spec.containers.env.valueFrom.secretKeyRef",
            "spec.containers.envFrom.secretRef",
            "spec.initContainers.env.valueFrom.secretKeyRef",
            "spec.initContainers.envFrom.secretRef",
            "spec.volumes.projected.sources.secret",
            "spec.imagePullSecrets",
        ],
        by: "name",
        target: SECRET,
        names: SECRET_KEYS,
    },
    Link {
        places: POD_TEMPLATES,
        holders: &["spec.volumes.secret"],
        by: "secretName",
        target: SECRET,
        names: SECRET_KEYS,
    },
    Link {
        places: POD_TEMPLATES,
        holders: &["spec.volumes.persistentVolumeClaim"],
        by: "claimName",
        target: named(&["kubernetes:core/v1:PersistentVolumeClaim"]),
        names: &[],
    },
    Link {
        places: POD_TEMPLATES,
        holders: &["spec"],
        by: "serviceAccountName",
        target: named(&["kubernetes:core/v1:ServiceAccount"]),
        names: &[],
    },
    Link {
        places: INGRESS,
        holders: &["rules.http.paths.backend.service", "defaultBackend.service"],
        by: "name",
        target: named(&[SERVICE]),
        names: &[
            Names { unless: &["spec.externalName"], ..Names::doubted("port", &["port.number"], &["spec.ports.port"]) },
            Names {
                unless: &["spec.externalName"],
                needs_declarations: true,
                // The AWS Load Balancer Controller then takes the backend from an annotation.
                reserved: &["use-annotation"],
                ..Names::doubted("port", &["port.name"], &["spec.ports.name"])
            },
        ],
    },
    Link { places: INGRESS, holders: &["tls"], by: "secretName", target: SECRET, names: &[] },
    Link {
        places: &[at(STATEFUL_SET, "spec")],
        holders: ITSELF,
        by: "serviceName",
        target: named(&[SERVICE]),
        names: &[],
    },
    Link {
        places: &[
            at("kubernetes:autoscaling/v1:HorizontalPodAutoscaler", "spec.scaleTargetRef"),
            at("kubernetes:autoscaling/v2:HorizontalPodAutoscaler", "spec.scaleTargetRef"),
        ],
        holders: ITSELF,
        by: "name",
        target: named(&[DEPLOYMENT, STATEFUL_SET, REPLICA_SET]),
        names: &[],
    },
    Link {
        places: &[at("kubernetes:rbac.authorization.k8s.io/v1:RoleBinding", "roleRef")],
        holders: ITSELF,
        by: "name",
        target: named(&["kubernetes:rbac.authorization.k8s.io/v1:Role"]),
        names: &[],
    },
];

/// A holder with this set to `true` does without what it refers to.
pub const OPTIONAL: &str = "optional";

const SIBLINGS: &[Siblings] = &[
    Siblings::named("container", POD_TEMPLATES, CONTAINERS),
    Siblings::named("volume", POD_TEMPLATES, &["spec.volumes"]),
    Siblings { holders: CONTAINERS, ..Siblings::named("port", POD_TEMPLATES, &["ports"]) },
    Siblings { holders: CONTAINERS, key: "mountPath", ..Siblings::named("mount", POD_TEMPLATES, &["volumeMounts"]) },
    Siblings { holders: CONTAINERS, is_refused: false, ..Siblings::named("variable", POD_TEMPLATES, &["env"]) },
    Siblings { several_need_keys: true, ..Siblings::named("port", &[root(SERVICE)], &["spec.ports"]) },
];

/// From a pod's template.
pub const POD_PORTS: &str = "spec.containers.ports";
