# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
dependencies:
  - name: gamma
    git: https://git.example/gamma.git
    ref: main
  - name: alpha
    git: https://git.example/alpha.git
    ref: main
  - name: beta
    git: https://git.example/beta.git
    ref: main
