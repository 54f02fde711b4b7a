"""Where bytes come from: folders, archives, decoding, download. Imports `reading` and `limits`."""
