schema: 2
component:
  id: acme-lib
agent:
  name: keeper
  card: meta/cards/keeper.json
