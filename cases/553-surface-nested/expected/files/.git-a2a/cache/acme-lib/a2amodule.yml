schema: 2
component:
  id: acme-lib
  surface: docs/public
agent:
  name: keeper
  card: agent.json
