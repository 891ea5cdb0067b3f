schema: 2
