schema: 2
component:
  id: app
  exports:
    - adapter: npm
      name: app
      version: 1.0.0
