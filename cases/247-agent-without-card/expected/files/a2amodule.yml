schema: 2
component:
  id: app
agent:
  name: keeper
