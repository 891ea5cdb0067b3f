schema: 2
component:
  id: app
x-owner: me
