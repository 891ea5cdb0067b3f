schema: 2
component:
  id: app
  surface: ..a/../b..c
  exports:
    - adapter: npm
      name: app
      path: ..a/../b..c
agent:
  card: ..a/../b..c
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    path: ..a/../b..c
    bindings:
      - adapter: submodule
        variant: git
        export: lib
        path: ..a/../b..c
