"""One module for each format. Each has `holds(path)` and `read(path, problems)`."""
