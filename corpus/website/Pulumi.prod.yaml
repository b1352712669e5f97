config:
  website:domain: example.com
