# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: a-lib
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: a-lib
        path: deps/a-lib
  - name: lib
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: lib
        path: deps/lib
  - name: lib-extra
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: lib-extra
        path: deps/lib-extra
