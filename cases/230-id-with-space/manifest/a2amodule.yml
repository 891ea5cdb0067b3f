schema: 2
component:
  id: my app
