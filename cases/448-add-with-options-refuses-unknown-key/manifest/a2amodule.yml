# Comments survive only while nothing rewrites this file.
schema: 2
component:
  id: app
