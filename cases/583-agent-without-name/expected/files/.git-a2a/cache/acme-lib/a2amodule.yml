schema: 2
component:
  id: acme-lib
  surface: docs
agent:
  card: agent.json
