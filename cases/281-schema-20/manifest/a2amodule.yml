schema: 20
component:
  id: app
