schema: 2
component:
  id: acme-lib
  exports:
    - adapter: zig
      name: acme_lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
