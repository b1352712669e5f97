resources:
  random:index/randomPet:RandomPet:
    properties:
      prefix: {type: string}
