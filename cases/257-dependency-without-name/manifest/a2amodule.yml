schema: 2
component:
  id: app
dependencies:
  - git: https://git.example/acme-lib.git
