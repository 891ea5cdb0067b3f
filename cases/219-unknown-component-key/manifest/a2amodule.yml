schema: 2
component:
  id: app
  version: 1.0.0
