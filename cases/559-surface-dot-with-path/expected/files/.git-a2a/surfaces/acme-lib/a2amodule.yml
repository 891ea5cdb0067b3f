schema: 2
component:
  id: acme-lib
  surface: .
agent:
  name: keeper
  card: https://agents.example/keeper.json
