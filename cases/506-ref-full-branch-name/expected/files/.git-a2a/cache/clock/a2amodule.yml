schema: 2
component:
  id: clock
  surface: docs
agent:
  name: keeper-3
  card: agent.json
