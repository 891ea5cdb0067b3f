schema: 2
component:
  id: clock
  surface: docs
agent:
  name: keeper-1
  card: agent.json
