"""Actions and pages: parsing, comparing and drawing, with no device or model."""
