"""The live chart: its Streamlit component, the bytes that it is sent, and its JavaScript."""
