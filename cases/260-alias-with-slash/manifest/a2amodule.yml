schema: 2
component:
  id: app
dependencies:
  - name: a/../b
    git: https://git.example/acme-lib.git
    ref: main
