name: azure-native
resources:
  azure-native:appplatform:Certificate:
    properties:
      properties:
        oneOf:
          - $ref: "#/types/azure-native:appplatform:ContentCertificatePropertiesResponse"
          - $ref: "#/types/azure-native:appplatform:KeyVaultCertificatePropertiesResponse"
    required: [properties]
types:
  azure-native:appplatform:ContentCertificatePropertiesResponse:
    type: object
    properties:
      issuer: {type: string}
  azure-native:appplatform:KeyVaultCertificatePropertiesResponse:
    type: object
    properties:
      issuer: {type: string}
      vaultUri: {type: string}
