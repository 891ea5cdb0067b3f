schema: 2
component:
  id: app
agent:
  card: file:///cards/a.json
