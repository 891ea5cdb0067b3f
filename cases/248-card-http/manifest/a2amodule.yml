schema: 2
component:
  id: app
agent:
  card: http://agents.example/a.json
