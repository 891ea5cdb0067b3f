schema: 2
component:
  id: app
  surface: /docs
