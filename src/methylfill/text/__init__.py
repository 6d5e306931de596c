"""From bytes to rows and numbers."""
