"""The published clocks: what each is for, and where its weights come from."""
