schema: 2
component:
  id: acme-lib
  exports:
    - adapter: maven
      name: com.acme:lib
agent:
  name: keeper
  card: https://agents.example/keeper.json
