"""Views and lessons as HTML that needs no server, with everything that it can show computed ahead."""
