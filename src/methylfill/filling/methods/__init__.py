"""The published and the standard imputers."""
