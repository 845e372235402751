"""The local page: HTML made on the server, with no script, that calls nothing but the facade."""
