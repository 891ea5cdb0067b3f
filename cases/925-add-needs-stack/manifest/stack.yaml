packages:
  - .
