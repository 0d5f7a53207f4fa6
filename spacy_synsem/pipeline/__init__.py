"""The components, each with its default config, and the architectures."""
