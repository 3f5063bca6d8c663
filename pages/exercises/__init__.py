"""The two exercise sheets, worked. Questions are in our own words, and every answer is computed."""
