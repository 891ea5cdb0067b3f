schema: 4
component:
  id: app
