"""What the notebook "Your own data" stands on: one object that holds a whole analysis."""
