schema: 2
component:
  id: acme-lib
  surface: docs
agent:
  name: keeper
  card: agent.json
