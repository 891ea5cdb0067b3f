schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
    ref: main
    bindings:
      - adapter: npm
        variant: npm
        export: a
      - adapter: npm
        variant: npm
        export: b
      - adapter: npm
        variant: pnpm
        export: a
      - adapter: pypi
        variant: npm
        export: a
