schema: 2
component:
  id: acme-lib
  exports:
    - adapter: nuget
      name: Acme.Lib
      path: Lib.csproj
agent:
  name: keeper
  card: https://agents.example/keeper.json
