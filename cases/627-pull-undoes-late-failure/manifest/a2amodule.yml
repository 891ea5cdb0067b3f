# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: acme-lib
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: acme-lib
        path: deps/acme-lib
