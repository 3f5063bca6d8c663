"""Pure functions from core's results to Plotly figures and to the scenes of the live chart."""
