schema: 2
component:
  id: cafés
