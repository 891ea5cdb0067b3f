schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
