"""The walk over two versions of a schema, which names each thing that differs. See `walk.Walk`."""
