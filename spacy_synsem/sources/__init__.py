"""Where the tagger gets arcs, constituents and semantic roles from."""
