schema: [2
