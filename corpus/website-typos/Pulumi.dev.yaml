config:
  website-typos:domain: dev.example.com
