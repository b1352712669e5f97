name: app
runtime: yaml

packages:
  store: ../../components/store

config:
  replicas:
    type: integer
    default: 1

resources:
  network:
    type: pulumi:pulumi:StackReference
    properties:
      name: shop/network/${pulumi.stack}
  uploads:
    type: store:Store
    properties:
      purpose: uploads-${pulumi.stack}
  web:
    type: sky:run:Service
    properties:
      subnetId: ${network.outputs["subnetId"]}
      image: shop/web:1.4
      replicas: ${replicas}
      env:
        UPLOADS: ${uploads.bucketName}

outputs:
  url: ${web.url}
