"""The operator's web page, and what it shows. The node in `ispace.nodes.console` feeds it."""
