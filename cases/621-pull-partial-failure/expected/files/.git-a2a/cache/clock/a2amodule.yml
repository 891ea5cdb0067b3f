schema: 2
component:
  id: clock
  surface: docs
agent:
  name: keeper-2
  card: agent.json
