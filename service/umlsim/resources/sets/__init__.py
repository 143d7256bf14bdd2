"""Collections of sets of concepts, such as patients, diseases or genes."""
