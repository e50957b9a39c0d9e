"""Training the model, and keeping its scores up with the project."""
