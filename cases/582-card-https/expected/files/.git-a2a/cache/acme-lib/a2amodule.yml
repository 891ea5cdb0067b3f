schema: 2
component:
  id: acme-lib
  surface: docs
agent:
  name: keeper
  card: https://agents.example/keeper.json?v=2
