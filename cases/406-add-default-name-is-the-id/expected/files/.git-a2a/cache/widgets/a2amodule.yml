schema: 2
component:
  id: widgets
  surface: docs
agent:
  name: keeper
  card: agent.json
