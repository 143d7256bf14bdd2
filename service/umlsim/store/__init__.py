"""Everything that changes the database. Each change takes effect whole or not at all."""
