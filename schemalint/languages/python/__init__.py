"""A project's Python as a graph: what an expression can be, and who calls a function. It knows nothing of models.

It shares the parser and the finding of files with `ModuleIndex`, but binds names itself: the index parses whole files
and gives a name one meaning, while a trace needs every value that may reach a use, in the few functions that it opens.
"""
