schema: 2
component:
  id: app
  surface: ..
  exports:
    - adapter: npm
      name: app
      path: ..
agent:
  card: ..
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    path: ..
    bindings:
      - adapter: submodule
        variant: git
        export: lib
        path: ..
