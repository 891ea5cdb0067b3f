schema: 2
component:
  id: acme-lib
  exports:
    - adapter: golang
      name: git.example/acme-lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
