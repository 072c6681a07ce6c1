//! Sites, grants and approval. Nothing here does I/O on a script's behalf.
