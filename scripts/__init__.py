"""The steps of project.yml that are not commands of the library. Run each as `python -m scripts.NAME`."""
