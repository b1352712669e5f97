name: kubernetes
resources:
  kubernetes:apps/v1:Deployment:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:apps/v1:DeploymentSpec"}
  kubernetes:apps/v1:StatefulSet:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:apps/v1:StatefulSetSpec"}
  kubernetes:batch/v1:CronJob:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:batch/v1:CronJobSpec"}
  kubernetes:batch/v1:Job:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:batch/v1:JobSpec"}
  kubernetes:core/v1:ConfigMap:
    inputProperties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
      data: {type: object, additionalProperties: {type: string}}
    properties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
  kubernetes:core/v1:PersistentVolume:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:core/v1:PersistentVolumeSpec"}
  kubernetes:core/v1:Pod:
    inputProperties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
      spec: {$ref: "#/types/kubernetes:core/v1:PodSpec"}
  kubernetes:core/v1:Secret:
    inputProperties:
      data: {type: object, additionalProperties: {type: string}}
  kubernetes:core/v1:Service:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:core/v1:ServiceSpec"}
    properties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
  kubernetes:networking.k8s.io/v1:Ingress:
    inputProperties:
      spec: {$ref: "#/types/kubernetes:networking.k8s.io/v1:IngressSpec"}
types:
  kubernetes:apps/v1:DeploymentSpec:
    type: object
    properties:
      selector: {$ref: "#/types/kubernetes:meta/v1:LabelSelector"}
      template: {$ref: "#/types/kubernetes:core/v1:PodTemplateSpec"}
  kubernetes:apps/v1:StatefulSetSpec:
    type: object
    properties:
      selector: {$ref: "#/types/kubernetes:meta/v1:LabelSelector"}
      template: {$ref: "#/types/kubernetes:core/v1:PodTemplateSpec"}
      volumeClaimTemplates: {type: array, items: {$ref: "#/types/kubernetes:core/v1:PersistentVolumeClaim"}}
  kubernetes:batch/v1:CronJobSpec:
    type: object
    properties:
      schedule: {type: string}
      jobTemplate: {$ref: "#/types/kubernetes:batch/v1:JobTemplateSpec"}
  kubernetes:batch/v1:JobSpec:
    type: object
    properties:
      template: {$ref: "#/types/kubernetes:core/v1:PodTemplateSpec"}
  kubernetes:batch/v1:JobTemplateSpec:
    type: object
    properties:
      spec: {$ref: "#/types/kubernetes:batch/v1:JobSpec"}
  kubernetes:core/v1:ConfigMapKeySelector:
    type: object
    properties:
      name: {type: string}
      key: {type: string}
      optional: {type: boolean}
  kubernetes:core/v1:ConfigMapVolumeSource:
    type: object
    properties:
      name: {type: string}
  kubernetes:core/v1:Container:
    type: object
    properties:
      name: {type: string}
      image: {type: string}
      restartPolicy: {type: string}
      imagePullPolicy: {type: string}
      ports: {type: array, items: {$ref: "#/types/kubernetes:core/v1:ContainerPort"}}
      resources: {$ref: "#/types/kubernetes:core/v1:ResourceRequirements"}
      env: {type: array, items: {$ref: "#/types/kubernetes:core/v1:EnvVar"}}
      livenessProbe: {$ref: "#/types/kubernetes:core/v1:Probe"}
      volumeMounts: {type: array, items: {$ref: "#/types/kubernetes:core/v1:VolumeMount"}}
  kubernetes:core/v1:ContainerPort:
    type: object
    properties:
      containerPort: {type: integer}
      name: {type: string}
      protocol: {type: string}
  kubernetes:core/v1:EmptyDirVolumeSource:
    type: object
  kubernetes:core/v1:EnvVar:
    type: object
    properties:
      name: {type: string}
      value: {type: string}
      valueFrom: {$ref: "#/types/kubernetes:core/v1:EnvVarSource"}
  kubernetes:core/v1:EnvVarSource:
    type: object
    properties:
      fieldRef: {$ref: "#/types/kubernetes:core/v1:ObjectFieldSelector"}
      configMapKeyRef: {$ref: "#/types/kubernetes:core/v1:ConfigMapKeySelector"}
  kubernetes:core/v1:HTTPGetAction:
    type: object
    properties:
      port: {oneOf: [{type: integer}, {type: string}]}
  kubernetes:core/v1:ObjectFieldSelector:
    type: object
    properties:
      fieldPath: {type: string}
  kubernetes:core/v1:PersistentVolumeClaim:
    type: object
    properties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
  kubernetes:core/v1:PersistentVolumeSpec:
    type: object
    properties:
      accessModes: {type: array, items: {type: string}}
      capacity: {type: object, additionalProperties: {type: string}}
      csi: {type: object}
      hostPath: {type: object}
      local: {type: object}
      nfs: {type: object}
      awsElasticBlockStore: {type: object}
      azureDisk: {type: object}
      azureFile: {type: object}
      cephfs: {type: object}
      cinder: {type: object}
      fc: {type: object}
      flexVolume: {type: object}
      flocker: {type: object}
      gcePersistentDisk: {type: object}
      glusterfs: {type: object}
      iscsi: {type: object}
      photonPersistentDisk: {type: object}
      portworxVolume: {type: object}
      quobyte: {type: object}
      rbd: {type: object}
      scaleIO: {type: object}
      storageos: {type: object}
      vsphereVolume: {type: object}
  kubernetes:core/v1:PodSpec:
    type: object
    properties:
      containers: {type: array, items: {$ref: "#/types/kubernetes:core/v1:Container"}}
      initContainers: {type: array, items: {$ref: "#/types/kubernetes:core/v1:Container"}}
      volumes: {type: array, items: {$ref: "#/types/kubernetes:core/v1:Volume"}}
      restartPolicy: {type: string}
  kubernetes:core/v1:PodTemplateSpec:
    type: object
    properties:
      metadata: {$ref: "#/types/kubernetes:meta/v1:ObjectMeta"}
      spec: {$ref: "#/types/kubernetes:core/v1:PodSpec"}
  kubernetes:core/v1:Probe:
    type: object
    properties:
      httpGet: {$ref: "#/types/kubernetes:core/v1:HTTPGetAction"}
      tcpSocket: {$ref: "#/types/kubernetes:core/v1:TCPSocketAction"}
  kubernetes:core/v1:ResourceRequirements:
    type: object
    properties:
      limits: {type: object, additionalProperties: {type: string}}
      requests: {type: object, additionalProperties: {type: string}}
  kubernetes:core/v1:ServicePort:
    type: object
    properties:
      port: {type: integer}
      nodePort: {type: integer}
      name: {type: string}
      targetPort: {oneOf: [{type: integer}, {type: string}]}
  kubernetes:core/v1:ServiceSpec:
    type: object
    properties:
      ports: {type: array, items: {$ref: "#/types/kubernetes:core/v1:ServicePort"}}
      type: {oneOf: [{type: string}, {$ref: "#/types/kubernetes:core/v1:ServiceSpecType"}]}
      clusterIP: {type: string}
      selector: {type: object, additionalProperties: {type: string}}
  kubernetes:core/v1:TCPSocketAction:
    type: object
    properties:
      port: {oneOf: [{type: integer}, {type: string}]}
  kubernetes:core/v1:Volume:
    type: object
    properties:
      name: {type: string}
      emptyDir: {$ref: "#/types/kubernetes:core/v1:EmptyDirVolumeSource"}
      configMap: {$ref: "#/types/kubernetes:core/v1:ConfigMapVolumeSource"}
  kubernetes:core/v1:VolumeMount:
    type: object
    properties:
      name: {type: string}
      mountPath: {type: string}
  kubernetes:meta/v1:LabelSelector:
    type: object
    properties:
      matchLabels: {type: object, additionalProperties: {type: string}}
  kubernetes:meta/v1:ObjectMeta:
    type: object
    properties:
      labels: {type: object, additionalProperties: {type: string}}
      name: {type: string}
  kubernetes:networking.k8s.io/v1:IngressBackend:
    type: object
    properties:
      service: {$ref: "#/types/kubernetes:networking.k8s.io/v1:IngressServiceBackend"}
  kubernetes:networking.k8s.io/v1:IngressServiceBackend:
    type: object
    properties:
      name: {type: string}
      port: {$ref: "#/types/kubernetes:networking.k8s.io/v1:ServiceBackendPort"}
  kubernetes:networking.k8s.io/v1:IngressSpec:
    type: object
    properties:
      defaultBackend: {$ref: "#/types/kubernetes:networking.k8s.io/v1:IngressBackend"}
  kubernetes:networking.k8s.io/v1:ServiceBackendPort:
    type: object
    properties:
      name: {type: string}
      number: {type: integer}
