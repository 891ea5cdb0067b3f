schema: 2
component:
  id: acme-lib
  exports:
    - adapter: npm
      name: acme-lib
    - adapter: cmake
      name: acme::lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
