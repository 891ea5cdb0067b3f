schema: 1
component:
  id: app
