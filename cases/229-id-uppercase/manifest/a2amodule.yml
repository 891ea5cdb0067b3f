schema: 2
component:
  id: myApp
