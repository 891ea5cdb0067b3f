schema: 2
component:
  id: App
  surface: /docs
  exports:
    - adapter: npm
agent:
  name: keeper
dependencies:
  - name: lib
