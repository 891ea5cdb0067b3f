# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: alpha
    git: {{GIT_URL}}
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: alpha
        path: deps/alpha
  - name: broken
    git: file://<ROOT>/nowhere.git
    ref: main
    bindings:
      - adapter: submodule
        variant: git
        export: broken
        path: deps/broken
  - name: clock
    git: file://<ROOT>/upstream.git
    ref: trunk
    bindings:
      - adapter: submodule
        variant: git
        export: clock
        path: deps/clock
