# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: clock
    git: file://<ROOT>/upstream.git
    ref: 29d7d6fedb1ce1b2989cb88ec2cebc5d3a289778
    bindings:
      - adapter: submodule
        variant: git
        export: clock
        path: deps/clock
