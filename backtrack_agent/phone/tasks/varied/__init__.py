"""Tasks that cannot be solved by habit: of several kinds, in many wordings, on phones whose labels vary."""
