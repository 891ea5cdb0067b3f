schema: 1
module:
  id: app
