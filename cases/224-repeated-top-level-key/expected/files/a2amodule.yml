schema: 2
component:
  id: app
schema: 2
