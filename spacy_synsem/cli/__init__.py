"""The command line. Commands import spaCy only when they run, so that help is quick."""
