schema: 2
component:
  id: app
  description: The application
  repository: https://git.example/app.git
  surface: public
  exports:
    - adapter: zig
      name: app
      path: zig
      checksum: app-1.0.0-abc
agent:
  name: app-owner
  card: cards/app.json
dependencies:
  - name: lib
    git: {{GIT_URL}}
    ref: main
