schema: 2
component:
  id: acme-lib
agent:
  name: keeper
  card: agent.json
