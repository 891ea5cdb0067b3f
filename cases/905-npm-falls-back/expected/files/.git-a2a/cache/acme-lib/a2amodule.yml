schema: 2
component:
  id: acme-lib
  exports:
    - adapter: npm
      name: acme-lib
      path: js
agent:
  name: keeper
  card: https://agents.example/keeper.json
