"""From text to trees, and from trees to verbs and ports. Imports `reading` and `limits`, and no format."""
