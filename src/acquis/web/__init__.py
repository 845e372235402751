"""The local page: HTML made on the server, with no script, that changes nothing but through the facade."""
