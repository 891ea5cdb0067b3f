schema: 2
component:
  id: app
agent:
  card: ../a.json
