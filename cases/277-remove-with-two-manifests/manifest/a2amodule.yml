# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: lib
    git: {{GIT_URL}}
    ref: main
