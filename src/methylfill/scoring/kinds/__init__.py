"""The forms that clocks take. Each predicts for itself."""
