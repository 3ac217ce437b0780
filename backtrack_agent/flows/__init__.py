"""Steps and checks that need no model: exporting a run as a flow, and replaying it. Task files share the steps."""
