"""Whether any of the project's code can see the order of two fields. See `hazards.OrderHazards`.

Everything here follows names as they are spelt, and errs towards finding a use: that only costs a fix its safe status.
"""
