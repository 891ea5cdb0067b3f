schema: 2
component:
  description: Nameless
