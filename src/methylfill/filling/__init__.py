"""The imputers, and the stage that applies them."""
