# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: later
    git: {{GIT_URL}}
    ref: v9
    path: pkg
