# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: alpha
    git: {{GIT_URL}}
    ref: nope
    bindings:
      - adapter: submodule
        variant: git
        export: alpha
        path: deps/alpha
  - name: beta
    git: file://<ROOT>/nowhere.git
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: beta
        path: deps/beta
