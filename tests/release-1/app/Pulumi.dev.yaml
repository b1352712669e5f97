config:
  app:domain: dev.example.com
  app:dbPassword: {secure: "v1:placeholder"}
