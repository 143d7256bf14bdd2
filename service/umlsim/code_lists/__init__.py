"""Code lists: what is under some concepts, and which categories they are under."""
