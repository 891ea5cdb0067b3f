# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: alpha
    git: https://git.example/acme-lib.git
    ref: main
  - name: beta
    git: https://git.example/acme-lib.git
    ref: main
