schema: 2
component:
  id: app
  surface: a\b
  exports:
    - adapter: npm
      name: app
      path: a\b
agent:
  card: a\b
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    path: a\b
    bindings:
      - adapter: submodule
        variant: git
        export: lib
        path: a\b
