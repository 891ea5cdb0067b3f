# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: acme-lib
        path: deps/lib
