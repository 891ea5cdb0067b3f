schema: 2
component:
  id: acme-lib
  surface: docs
agent:
  name: keeper
  card: agent.json
dependencies:
  - name: inner
    git: https://git.example/acme-lib.git
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: inner
        path: deps/inner
