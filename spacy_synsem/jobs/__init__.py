"""Large jobs: files in, shards out, on local cores or on Dask. Only the workers import spaCy."""
