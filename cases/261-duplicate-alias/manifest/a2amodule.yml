schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: other
    git: https://git.example/acme-lib.git
    ref: main
  - name: lib
    git: https://git.example/fork.git
    ref: main
