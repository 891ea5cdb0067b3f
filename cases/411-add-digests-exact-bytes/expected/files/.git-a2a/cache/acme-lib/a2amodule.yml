# The digest covers this comment and the blank line.

schema: 2
component:
  id: acme-lib
  surface: docs
agent:
  name: keeper
  card: agent.json
