schema: 2
component:
  id: app
  exports:
    - name: app
