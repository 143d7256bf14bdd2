"""The files that users type or export, and the tables that umlsim writes."""
