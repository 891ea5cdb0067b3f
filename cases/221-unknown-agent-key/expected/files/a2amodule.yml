schema: 2
component:
  id: app
agent:
  card: agent.json
  role: owner
