schema: 2
component:
  id: app
dependencies:
  lib:
    git: https://git.example/acme-lib.git
