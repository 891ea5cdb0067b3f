schema: 2
component:
  id: app
  surface: .
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
