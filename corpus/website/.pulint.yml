schemas: [schemas]
