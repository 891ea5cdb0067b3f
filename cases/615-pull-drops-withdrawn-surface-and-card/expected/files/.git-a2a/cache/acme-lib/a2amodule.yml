schema: 2
component:
  id: acme-lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
