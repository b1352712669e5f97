config:
  aws:region: eu-west-1
  aws:maxRetries: 3
  shop:token:
    secure: AAAA
