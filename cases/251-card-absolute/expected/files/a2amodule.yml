schema: 2
component:
  id: app
agent:
  card: /cards/a.json
