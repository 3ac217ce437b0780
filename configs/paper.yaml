# The loop as the BacktrackAgent paper has it: the judger sees both screenshots, a step has at most three reflections
# and then keeps its last action, and nothing is rewound. Give --model a folder trained with an adapter for each role.
judger:
  outcome: paired
reflector:
  max_reflections: 3
rewind:
  enabled: false
