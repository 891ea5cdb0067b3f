schema: 2
component:
  id: a
dependencies:
  - name: x
    git: https://git.example/acme-lib.git
    ref: main
  - name: 3d.lib_v2--b
    git: https://git.example/acme-lib.git
    ref: main
  - name: long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-long-name
    git: https://git.example/acme-lib.git
    ref: main
