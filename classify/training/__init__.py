"""From labelled sites to a model."""
