name: store
runtime: yaml

components:
  Store:
    inputs:
      purpose:
        type: string
    resources:
      bucket:
        type: sky:files:Bucket
        properties:
          bucketName: shop-${purpose}
          keepDays: 7
    outputs:
      bucketName: ${bucket.bucketName}
