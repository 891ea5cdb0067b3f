schema: 2
component:
  id: acme-lib
  exports:
    - adapter: meson
      name: acme_lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
