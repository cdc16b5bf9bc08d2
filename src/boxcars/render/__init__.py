"""The painters, which show a roll's view or the view of some odds as text, HTML, JSON, CSV or a chart."""
