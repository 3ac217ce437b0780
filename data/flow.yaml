# A flow for `backtrack replay sample --device virtual`. See docs/replay.md.
version: 1
name: Add a contact
parameters:
  name: Ada Lovelace
steps:
  - restart: Contacts
  - tap: Create contact
  - page: Create contact
  - type: "{{name}}"
    into: Name
  - type: 555 0100
    into: Phone
  - tap: Save
  - tap: "{{name}}"
checks:
  - shows: "{{name}}"
  - contains: "0100"
  - lacks: Remove from favorites
