"""The processes of a run: starting them, joining them and watching them."""
