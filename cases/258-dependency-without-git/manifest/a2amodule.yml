schema: 2
component:
  id: app
dependencies:
  - name: lib
    ref: main
