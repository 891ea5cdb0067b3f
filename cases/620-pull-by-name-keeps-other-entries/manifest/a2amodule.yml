# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: file://<ROOT>/upstream.git
    ref: trunk
    bindings:
      - adapter: submodule
        variant: git
        export: lib
        path: deps/lib
  - name: lib-extra
    git: file://<ROOT>/upstream.git
    ref: trunk
    bindings:
      - adapter: submodule
        variant: git
        export: lib-extra
        path: deps/lib-extra
