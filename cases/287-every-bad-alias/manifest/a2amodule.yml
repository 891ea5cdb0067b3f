schema: 2
component:
  id: app
dependencies:
  - name: .lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: _lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: -lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: lib.
    git: https://git.example/acme-lib.git
    ref: main
  - name: lib_
    git: https://git.example/acme-lib.git
    ref: main
  - name: lib-
    git: https://git.example/acme-lib.git
    ref: main
  - name: my lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: myLib
    git: https://git.example/acme-lib.git
    ref: main
  - name: lïb
    git: https://git.example/acme-lib.git
    ref: main
  - name: my@lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: my+lib
    git: https://git.example/acme-lib.git
    ref: main
  - name: _
    git: https://git.example/acme-lib.git
    ref: main
