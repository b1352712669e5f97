name: aws-native
resources:
  aws-native:ecr:Repository:
    inputProperties:
      encryptionConfiguration: {$ref: "#/types/aws-native:ecr:RepositoryEncryptionConfiguration"}
      imageScanningConfiguration: {$ref: "#/types/aws-native:ecr:RepositoryImageScanningConfiguration"}
      imageTagMutability: {$ref: "#/types/aws-native:ecr:RepositoryImageTagMutability"}
    properties:
      encryptionConfiguration: {$ref: "#/types/aws-native:ecr:RepositoryEncryptionConfiguration"}
      imageTagMutability: {$ref: "#/types/aws-native:ecr:RepositoryImageTagMutability"}
types:
  aws-native:ecr:RepositoryEncryptionConfiguration:
    type: object
    properties:
      encryptionType: {$ref: "#/types/aws-native:ecr:RepositoryEncryptionType"}
    required: [encryptionType]
  aws-native:ecr:RepositoryEncryptionType:
    type: string
    enum: [{value: AES256}, {value: KMS}]
  aws-native:ecr:RepositoryImageScanningConfiguration:
    type: object
    properties:
      scanOnPush: {type: boolean}
  aws-native:ecr:RepositoryImageTagMutability:
    type: string
    enum: [{value: MUTABLE}, {value: IMMUTABLE}]
