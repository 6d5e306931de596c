"""What the Nextflow pipeline and the Galaxy tools leave to Python, so that they hold no logic themselves."""
