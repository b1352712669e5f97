config:
  website:domain: dev.example.com
