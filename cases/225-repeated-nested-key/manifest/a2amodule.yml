schema: 2
component:
  id: app
  id: other
