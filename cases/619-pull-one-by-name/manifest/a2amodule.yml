# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: gamma
    git: file://<ROOT>/upstream.git
    ref: next
    bindings:
      - adapter: submodule
        variant: git
        export: gamma
        path: deps/gamma
  - name: alpha
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: alpha
        path: deps/alpha
  - name: beta
    git: file://<ROOT>/upstream.git
    ref: v1
    bindings:
      - adapter: submodule
        variant: git
        export: beta
        path: deps/beta
