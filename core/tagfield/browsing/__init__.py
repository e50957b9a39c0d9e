"""Looking at a collection: its counts, thumbnails and previews, and what has changed."""
