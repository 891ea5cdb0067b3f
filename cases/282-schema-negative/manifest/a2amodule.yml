schema: -2
component:
  id: app
