"""An app's screens and the ways between them: exploring, storing, routing and travelling."""
