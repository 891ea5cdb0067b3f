schema: 2
component:
  id: app
agent:
  card: https://agents.example/keeper.json
