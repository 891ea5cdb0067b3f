schema: 2
component:
  id: app
  exports:
    - adapter: npm
      name: app
    - adapter: npm
      name: app-cli
    - adapter: Homegrown Tool
      name: app
dependencies:
  - name: lib
    git: https://git.example/acme-lib.git
