schema: 2
component:
  id: app
agent:
  card: https://agents.example/keeper.json
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
