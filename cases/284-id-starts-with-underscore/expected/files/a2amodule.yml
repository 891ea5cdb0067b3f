schema: 2
component:
  id: _app
