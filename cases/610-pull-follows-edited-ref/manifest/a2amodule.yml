# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: clock
    git: file://<ROOT>/upstream.git
    ref: next
    bindings:
      - adapter: submodule
        variant: git
        export: clock
        path: deps/clock
