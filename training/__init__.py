"""Scripts that make the models that ship in the package."""
