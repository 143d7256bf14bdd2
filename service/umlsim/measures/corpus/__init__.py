"""The measures of Trieschnigg et al. 2008, which rest on the documents that have each concept."""
