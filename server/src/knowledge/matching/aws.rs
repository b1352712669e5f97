use super::{ITSELF, Link, Matches, Names, Place, Reference, Siblings, Target, at, root};

pub static MATCHES: Matches = Matches { references: REFERENCES, links: LINKS, siblings: SIBLINGS };

const TABLE: &[Place] = &[root("aws:dynamodb:Table")];
const NATIVE_TABLES: &[Place] = &[root("aws-native:dynamodb:Table"), root("aws-native:dynamodb:GlobalTable")];
const TASKS: &[Place] = &[root("aws:ecs:TaskDefinition"), root("aws-native:ecs:TaskDefinition")];
const DISTRIBUTION: &[Place] = &[root("aws:cloudfront:Distribution")];
const NATIVE_DISTRIBUTION: &[Place] = &[at("aws-native:cloudfront:Distribution", "distributionConfig")];

const KEY: Option<&str> = Some("key of the table or of an index");

const REFERENCES: &[Reference] = &[
    Reference::at(
        TABLE,
        Names {
            required_user: KEY,
            ..Names::refused(
                "attribute",
                &[
                    "hashKey",
                    "rangeKey",
                    "globalSecondaryIndexes.hashKey",
                    "globalSecondaryIndexes.rangeKey",
                    "globalSecondaryIndexes.keySchemas.attributeName",
                    "localSecondaryIndexes.rangeKey",
                ],
                &["attributes.name"],
            )
        },
    ),
    Reference::at(
        NATIVE_TABLES,
        Names {
            required_user: KEY,
            ..Names::refused(
                "attribute",
                &[
                    "keySchema.attributeName",
                    "globalSecondaryIndexes.keySchema.attributeName",
                    "localSecondaryIndexes.keySchema.attributeName",
                ],
                &["attributeDefinitions.attributeName"],
            )
        },
    ),
    Reference::at(
        TASKS,
        Names {
            needs_declarations: true,
            ..Names::refused("volume", &["containerDefinitions.mountPoints.sourceVolume"], &["volumes.name"])
        },
    ),
    Reference::at(
        TASKS,
        Names::refused(
            "container",
            &["containerDefinitions.dependsOn.containerName", "containerDefinitions.volumesFrom.sourceContainer"],
            &["containerDefinitions.name"],
        ),
    ),
    Reference::at(
        DISTRIBUTION,
        Names::refused(
            "origin",
            &["defaultCacheBehavior.targetOriginId", "orderedCacheBehaviors.targetOriginId"],
            &["origins.originId", "originGroups.originId"],
        ),
    ),
    Reference::at(DISTRIBUTION, Names::refused("origin", &["originGroups.members.originId"], &["origins.originId"])),
    Reference::at(
        NATIVE_DISTRIBUTION,
        Names::refused(
            "origin",
            &["defaultCacheBehavior.targetOriginId", "cacheBehaviors.targetOriginId"],
            &["origins.id", "originGroups.items.id"],
        ),
    ),
    Reference::at(
        &[root("aws:codepipeline:Pipeline")],
        Names::refused(
            "output artifact",
            &["stages.actions.inputArtifacts"],
            &["stages.actions.outputArtifacts", "stages.actions.outputArtifactsForComputeActions.name"],
        ),
    ),
    Reference::at(
        &[root("aws-native:codepipeline:Pipeline")],
        Names {
            unless: &["stages.actions.commands"],
            ..Names::refused(
                "output artifact",
                &["stages.actions.inputArtifacts.name"],
                &["stages.actions.outputArtifacts.name"],
            )
        },
    ),
];

const LINKS: &[Link] = &[Link {
    places: &[root("aws:ecs:Service"), root("aws-native:ecs:Service")],
    holders: ITSELF,
    by: "taskDefinition",
    target: Target { kinds: &["aws:ecs:TaskDefinition", "aws-native:ecs:TaskDefinition"], address: None },
    names: &[
        Names::refused(
            "container",
            &["loadBalancers.containerName", "serviceRegistries.containerName"],
            &["containerDefinitions.name"],
        ),
        Names {
            unless: &["containerDefinitions.portMappings.containerPortRange"],
            needs_declarations: true,
            ..Names::refused(
                "container port",
                &["loadBalancers.containerPort"],
                &["containerDefinitions.portMappings.containerPort"],
            )
        },
        Names::refused(
            "port mapping",
            &["serviceConnectConfiguration.services.portName"],
            &["containerDefinitions.portMappings.name"],
        ),
    ],
}];

const INDEXES: &[&str] = &["globalSecondaryIndexes", "localSecondaryIndexes"];

const SIBLINGS: &[Siblings] = &[
    Siblings::named("index", TABLE, INDEXES),
    Siblings { key: "indexName", ..Siblings::named("index", NATIVE_TABLES, INDEXES) },
    Siblings { key: "attributeName", ..Siblings::named("attribute", NATIVE_TABLES, &["attributeDefinitions"]) },
    Siblings::named("container", TASKS, &["containerDefinitions"]),
    Siblings { key: "originId", ..Siblings::named("origin", DISTRIBUTION, &["origins"]) },
    Siblings { key: "id", ..Siblings::named("origin", NATIVE_DISTRIBUTION, &["origins"]) },
    Siblings::named("stage", &[root("aws:codepipeline:Pipeline")], &["stages"]),
];
