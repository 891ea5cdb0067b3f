schema: 2
component:
  id: App
