schema: 2
component:
  id: app
agent:
  card: https:///a.json
