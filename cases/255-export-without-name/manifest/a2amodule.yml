schema: 2
component:
  id: app
  exports:
    - adapter: npm
