schemas: [../website/schemas]
