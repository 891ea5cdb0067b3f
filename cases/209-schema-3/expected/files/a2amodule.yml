schema: 3
component:
  id: app
