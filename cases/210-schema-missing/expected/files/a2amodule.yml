component:
  id: app
