schema: 2
component:
  id: app
  surface: a/../docs
  exports:
    - adapter: npm
      name: app
      path: ..js
agent:
  card: ./cards/../agent.json
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    path: a/../b
