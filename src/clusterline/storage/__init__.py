"""The results folder, for the workflow and for `study().save`."""
