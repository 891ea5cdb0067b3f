schema: 2
component:
  id: acme-lib
